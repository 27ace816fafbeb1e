"""Every option, declared once for Python, the command line and job files."""

# ruff: noqa: RUF009 (option and choice return fields, as dataclasses.field does)

import codecs
import datetime
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from pcareport.errors import PcaReportError, unknown

CRITERIA = ("elbow", "cumulative", "kaiser", "parallel")
READING, COLUMNS, METHOD = "reading the file", "choosing columns and rows", "method"
LOOK, BRANDING = "the report", "branding"


def text(value: Any) -> str:
    if isinstance(value, list | dict | set):
        raise ValueError("give one value, not several")
    return str(value)


def many(value: Any) -> tuple[str, ...]:
    is_collection = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(str, value if is_collection else [value]))


def conditions(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [f"{name}={one}" for name, wanted in value.items() for one in many(wanted)]
    if not all("=" in condition for condition in many(value)):
        raise ValueError("write COLUMN=VALUE")
    return many(value)


def _typed(value: Any) -> str:
    """A keyword or number, whatever the case, the width and the spaces around it."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def _component_count(value: Any) -> int | str:
    typed = _typed(value)
    if typed in ("auto", *CRITERIA):
        return typed
    if not typed.isdecimal() or int(typed) < 1:
        raise ValueError(f"give a whole number from 1, auto, {', '.join(CRITERIA)}")
    return int(typed)


def _fraction(value: Any) -> float:
    typed = _typed(value)
    if re.fullmatch(r"(\d+\.?\d*|\.\d+) ?%?", typed):
        number = float(typed.rstrip("%"))
        share = number / 100 if number > 1 or typed.endswith("%") else number
        if 0 < share <= 1:
            return share
    raise ValueError("give a share such as 0.8 or 80%")


def _lines(value: Any) -> tuple[int, ...]:
    typed = _typed("-".join(many(value)))
    if typed in ("none", "0", "false", ""):
        return ()
    if not re.fullmatch(r"[1-9]\d{0,3}([-,][1-9]\d{0,3})*", typed):
        raise ValueError("give a line number, a range such as 4-5, or none")
    numbers = [int(number) for number in re.split("[-,]", typed)]
    return tuple(range(min(numbers), max(numbers) + 1))


def _separator(value: Any) -> str:
    named = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
    separator = named.get(value, str(value))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise ValueError("give one ASCII character, tab or space")
    return separator


def _encoding(value: Any) -> str:
    try:
        "".encode(str(value))
    except LookupError:
        raise ValueError("give a name such as utf-8, cp932 or cp1252") from None
    name = codecs.lookup(str(value)).name
    return "cp932" if name == "shift_jis" else name  # what Windows means by Shift_JIS


def _date(value: Any) -> datetime.date:
    parts = re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)", _typed(value))
    if not parts:
        raise ValueError("write it as 2027-01-31")
    return datetime.date(*map(int, parts.groups()))


def _colour(value: Any) -> str:
    digits = str(value).removeprefix("#")
    if not re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", digits):
        raise ValueError("give a hex colour such as '#1f5f8b'")
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def path(value: Any) -> Path:
    # Unlike Path.expanduser, this leaves a name such as ~draft.csv alone instead of failing.
    return Path(os.path.expanduser(value))  # noqa: PTH111


def path_or_object(value: Any) -> Any:
    return path(value) if isinstance(value, str | os.PathLike) else value


def option(
    group: str,
    metavar: str,
    help: str,
    parse: Callable[[Any], Any] = text,
    default: Any = None,
) -> Any:
    return field(
        default=default, metadata={"group": group, "metavar": metavar, "help": help, "parse": parse}
    )


def choice(group: str, choices: str, help: str, default: str | None = None) -> Any:
    def parse(value: Any) -> str:
        if _typed(value) not in choices.split("|"):
            raise ValueError(f"choose from {choices.replace('|', ', ')}")
        return _typed(value)

    return option(group, choices, help, parse, default)


# fmt: off
@dataclass(frozen=True)
class Options:
    lang: str = choice(LOOK, "ja|en|both", "language (default: both)", "both")
    style: str = choice(
        LOOK, "business|paper", "explained report, or sober supplement for a paper", "business")
    labels: Any = option(
        LOOK, "FILE", "display names: a CSV file with the columns name, ja, en", path_or_object)
    title: str | None = option(LOOK, "TEXT", "title on page 1")
    author: str | None = option(LOOK, "TEXT", "author on page 1")
    date: datetime.date | None = option(LOOK, "YYYY-MM-DD", "date (default: today)", _date)
    paper: str = choice(LOOK, "a4|letter", "page size (default: a4)", "a4")
    figures: Path | None = option(LOOK, "DIR", "also write each figure alone, here", path)
    figure_format: str = choice(LOOK, "pdf|svg|png", "format of those (default: pdf)", "pdf")

    id: str | None = option(COLUMNS, "COLUMN", "column that labels the rows, or none")
    group: str | None = option(COLUMNS, "COLUMN", "column that colours the rows, or none")
    columns: tuple[str, ...] = option(COLUMNS, "A,B,...", "use just these variables", many, ())
    exclude: tuple[str, ...] = option(COLUMNS, "A,B,...", "leave these columns out", many, ())
    supplementary: tuple[str, ...] = option(
        COLUMNS, "A,B,...", "show these on the components without letting them shape any", many, ())
    where: tuple[str, ...] = option(
        COLUMNS, "COLUMN=VALUE", "use only matching rows; repeatable", conditions, ())
    keep_row: tuple[str, ...] = option(
        COLUMNS, "LABEL", "keep a row that was taken for a total; repeatable", many, ())
    drop_row: tuple[str, ...] = option(
        COLUMNS, "LABEL", "leave a row out, by label or number; repeatable", many, ())

    scale: str = choice(
        METHOD, "standard|none|sklearn",
        "correlation matrix (default), covariance matrix, or as scikit-learn", "standard")
    k: int | str = option(
        METHOD, "K", "components to keep: a number, elbow, cumulative, kaiser, parallel or "
        "auto (default)", _component_count, "auto")
    threshold: float = option(
        METHOD, "SHARE", "variance for the cumulative criterion (default: 0.8)", _fraction, 0.8)
    missing: str = choice(
        METHOD, "drop|drop-columns|impute",
        "keep complete rows (default), keep complete columns, or fill the gaps", "drop")
    log: tuple[str, ...] = option(METHOD, "A,B,...", "take the logarithm of these", many, ())
    rotate: str | None = choice(METHOD, "varimax|promax", "also rotate the kept components")
    baseline: Any = option(
        METHOD, "FILE", "an earlier .json output to compare with", path_or_object)

    encoding: str | None = option(READING, "NAME", "such as utf-8, cp932 or cp1252", _encoding)
    sep: str | None = option(READING, "CHAR", "separator: a character, tab or space", _separator)
    decimal: str | None = choice(READING, ".|,", "decimal mark")
    sheet: str | None = option(READING, "NAME", "sheet of a workbook, by name or number")
    header: tuple[int, ...] | None = option(
        READING, "LINES", "header line (2), lines (4-5), or none", _lines)
    na: tuple[str, ...] = option(
        READING, "TEXT", "one more marker of a missing value; repeatable", many, ())
    scheduler: str | None = option(READING, "ADDRESS", "read the files on this Dask cluster")

    logo: Path | None = option(BRANDING, "FILE", "PNG, JPEG or SVG picture for page 1", path)
    accent: str = option(BRANDING, "COLOUR", "accent colour, as '#1f5f8b'", _colour, "#1f5f8b")
    footer: str | None = option(BRANDING, "TEXT", "text at the foot of each page")
    note: str | None = option(BRANDING, "TEXT", "the analyst's note, shown on page 1")
    css: Path | None = option(BRANDING, "FILE", "extra style sheet", path)
    templates: Path | None = option(BRANDING, "DIR", "folder of template overrides", path)
    # fmt: on

    subject: str | None = None  # the branch, in a split job whose title does not name it
    progress: bool = False  # only the command draws progress bars

    @classmethod
    def declared(cls) -> dict[str, Field[Any]]:
        return {entry.name: entry for entry in fields(cls) if entry.metadata}

    def updated(self, given: Mapping[str, Any], source: object = None) -> Self:
        """These options with the user's values, checked. `source` is the file that gave them."""
        declared = self.declared()
        parsed = {}
        for name, value in given.items():
            if name not in declared:
                raise unknown("option", name, declared)
            if value is None:
                continue
            try:
                parsed[name] = declared[name].metadata["parse"](value)
            except (ValueError, TypeError) as error:
                called = f"In {source}, {name}" if source else flag(name)
                raise PcaReportError(f"{called} cannot be '{value}': {error}.") from None
        return replace(self, **parsed)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
