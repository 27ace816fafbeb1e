"""The appendix: definitions, references, and what is needed to repeat the analysis."""

import platform
from importlib.metadata import version

import numpy as np
import pandas as pd

from pcareport.compose import methods
from pcareport.compose.document import Block, Bullets, Heading, Section, Table
from pcareport.compose.references import cited
from pcareport.compose.view import View
from pcareport.options import flag
from pcareport.shortening import shortened
from pcareport.stats import SEED
from pcareport.text import Component, Text, say
from pcareport.version import __version__

_MOST_FILES = 12


def section(view: View) -> Section:
    blocks: list[Block] = [
        _formulas(view),
        provenance(view),
        Heading(say("section.references")),
        Bullets(cited(methods.sentences(view)), "references"),
    ]
    return Section("appendix", blocks)


def _formulas(view: View) -> Table:
    scale = view.analysis.settings.scale
    rows: list[list[Text]] = [[say("formula.data_name"), say(f"formula.data_{scale}")]]
    rows += [
        [say(f"formula.{name}_name"), say(f"formula.{name}")]
        for name in ("eigen", "ratio", "score", "loading", "communality")
    ]
    header = [say("term.term"), say("term.definition")]
    return Table("formulas", say("caption.formulas"), header, rows, widths=(0.24, 0.76))


def provenance(view: View) -> Table:
    reading = view.analysis.reading
    files: list[list[Text]] = [
        [shortened(origin.name, 60), f"SHA-256 {checksum}"]
        for origin, checksum in zip(reading.origins, reading.checksums, strict=False)
    ]
    libraries = (
        f"numpy {np.__version__}, pandas {pd.__version__}, matplotlib {version('matplotlib')}"
    )
    software = f"pcareport {__version__}, Python {platform.python_version()}, {libraries}"
    rows: list[list[Text]] = [
        *(files if view.complete else files[:_MOST_FILES]),
        _settings(view),
        [say("term.seed"), str(SEED)],
        [say("term.software"), software],
    ]
    header = [say("term.item"), say("term.detail")]
    return Table("provenance", say("caption.provenance"), header, rows, widths=(0.18, 0.82))


def _settings(view: View) -> list[Text]:
    """As the command takes them; in a paper, as names and values."""
    settings, ranking = view.analysis.settings, view.analysis.ranking
    options = {
        "scale": settings.scale,
        "k": settings.k,
        "threshold": f"{settings.threshold:g}",
        "missing": settings.missing,
        "correlation": None if settings.correlation == "pearson" else settings.correlation,
        "rotate": settings.rotate,
        "positive": ",".join(settings.positive) or None,
        "types": None if settings.types == "auto" else settings.types,
        "rank": Component(ranking.index, ranking.prefix).code if ranking else None,
        **settings.given,
    }
    given = {
        name: shortened(str(value), 200) for name, value in options.items() if value is not None
    }
    if view.style == "paper":
        return [say("term.settings"), "; ".join(f"{name} = {given[name]}" for name in given)]
    return [say("term.options"), " ".join(f"{flag(name)} {given[name]}".strip() for name in given)]
