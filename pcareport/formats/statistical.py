"""SPSS and Stata files, with their labels. Codes declared as missing arrive as gaps."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from pcareport.errors import PcaReportError
from pcareport.formats.cell import cell_text
from pcareport.formats.frames import open_frame
from pcareport.formats.source import Origin, Source, damaged
from pcareport.text import say

MAX_CELLS = 100_000_000


def package_of(signature: bytes) -> Literal["spss", "stata"] | None:
    if signature.startswith((b"$FL2", b"$FL3")):
        return "spss"
    # Before release 13, Stata began with its format's number, the byte order and a 1.
    is_old_stata = signature[:1] in b"hilnopqrs" and signature[1:3] in (b"\1\1", b"\2\1")
    return "stata" if signature.startswith(b"<stata_dta>") or is_old_stata else None


def open_statistical(path: Path, name: str, package: Literal["spss", "stata"]) -> Source:
    try:
        import pyreadstat
    except ImportError:
        raise PcaReportError(
            say("error.needs", form="SPSS / Stata", library="pyreadstat")
        ) from None
    read = pyreadstat.read_sav if package == "spss" else pyreadstat.read_dta
    try:
        size = read(str(path), metadataonly=True)[1]
        if (size.number_rows or 0) * (size.number_columns or 0) > MAX_CELLS:
            raise PcaReportError(say("error.too_many_values", file=name, most=MAX_CELLS))
        frame, about = read(str(path))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError):
        raise damaged(name) from None
    return replace(
        open_frame(frame, Origin(name, package)),
        captions={
            column: cell_text(caption)
            for column, caption in about.column_names_to_labels.items()
            if caption
        },
        value_labels={
            column: {
                float(code): cell_text(label)
                for code, label in labels.items()
                if not isinstance(code, str)
            }
            for column, labels in about.variable_value_labels.items()
        },
    )
