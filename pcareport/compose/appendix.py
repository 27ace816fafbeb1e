"""The appendix: the method, text for a paper, and what is needed to repeat the analysis."""

import platform
from importlib.metadata import version

import numpy as np
import pandas as pd

from pcareport.compose import manuscript
from pcareport.compose.document import Block, Bullets, Heading, Paragraph, Section, Table
from pcareport.compose.references import cited
from pcareport.compose.view import View
from pcareport.options import flag
from pcareport.stats import SEED
from pcareport.text import Text, say, shortened
from pcareport.version import __version__


def section(view: View) -> Section:
    scale = view.analysis.settings.scale
    formulas: list[list[Text]] = [
        [say(f"formula.{name}_name"), say(f"formula.{name}{suffix}")]
        for name, suffix in (
            ("data", f"_{scale}"),
            ("eigen", ""),
            ("ratio", ""),
            ("score", ""),
            ("loading", ""),
            ("communality", ""),
        )
    ]
    header = [say("term.term"), say("term.definition")]
    blocks: list[Block] = [
        Table("formulas", say("caption.formulas"), header, formulas, widths=(0.24, 0.76)),
        Heading(say("appendix.methods")),
        Paragraph(manuscript.methods(view), "manuscript"),
        Heading(say("appendix.results")),
        Paragraph(manuscript.results(view), "manuscript"),
        Heading(say("section.references")),
        Bullets(cited(view), "references"),
        provenance(view),
    ]
    return Section("appendix", blocks)


def provenance(view: View) -> Table:
    analysis, settings = view.analysis, view.analysis.settings
    reading = analysis.reading
    rows: list[list[Text]] = [
        [shortened(origin.name, 60), f"SHA-256 {checksum}"]
        for origin, checksum in zip(reading.origins, reading.checksums, strict=False)
    ]
    rows = rows if view.complete else rows[:12]
    options = {
        "scale": settings.scale,
        "k": settings.k,
        "threshold": f"{settings.threshold:g}",
        "missing": settings.missing,
        "rotate": settings.rotate,
        **settings.given,
    }
    words = (f"{flag(name)} {value}" for name, value in options.items() if value is not None)
    rows.append([say("term.options"), " ".join(shortened(word, 200) for word in words)])
    rows.append([say("term.seed"), str(SEED)])
    libraries = (
        f"numpy {np.__version__}, pandas {pd.__version__}, matplotlib {version('matplotlib')}"
    )
    software = f"pcareport {__version__}, Python {platform.python_version()}, {libraries}"
    rows.append([say("term.software"), software])
    header = [say("term.item"), say("term.detail")]
    return Table("provenance", say("caption.provenance"), header, rows, widths=(0.18, 0.82))
