"""Every option, declared once for Python, the command line and job files.

Its help is the catalogue's line `option.NAME`.
"""

# ruff: noqa: RUF009 (option and choice return fields, as dataclasses.field does)

import datetime
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from pcareport import values
from pcareport.errors import PcaReportError, unknown
from pcareport.text import say
from pcareport.values import many, path

LOOK, COLUMNS, RESHAPING, METHOD = "look", "columns", "reshaping", "method"
READING, BRANDING = "reading", "branding"


def option(
    group: str, metavar: str, parse: Callable[[Any], object] = values.text, default: object = None
) -> Any:
    """With a default of () it is repeatable; with False, a switch that takes no value."""
    return field(default=default, metadata={"group": group, "metavar": metavar, "parse": parse})


def choice(group: str, choices: str, default: str | None = None) -> Any:
    def parse(value: object) -> str:
        if values.typed(value) not in choices.split("|"):
            raise PcaReportError(say("wanted.choice", choices=choices.replace("|", ", ")))
        return values.typed(value)

    return option(group, choices, parse, default)


@dataclass(frozen=True)
class Options:
    lang: str = choice(LOOK, "ja|en|both", "both")
    style: str = choice(LOOK, "business|brief|paper", "business")
    labels: Any = option(LOOK, "FILE", values.path_or_object)
    title: str | None = option(LOOK, "TEXT")
    author: str | None = option(LOOK, "TEXT")
    highlight: tuple[str, ...] = option(LOOK, "NAME", many, ())
    date: datetime.date | None = option(LOOK, "YYYY-MM-DD", values.date)
    paper: str = choice(LOOK, "a4|letter", "a4")
    figures: Path | None = option(LOOK, "DIR", path)
    figure_format: str = choice(LOOK, "pdf|svg|png", "pdf")

    id: str | None = option(COLUMNS, "COLUMN")
    group: tuple[str, ...] = option(COLUMNS, "COLUMN", many, ())
    columns: tuple[str, ...] = option(COLUMNS, "A,B,...", many, ())
    exclude: tuple[str, ...] = option(COLUMNS, "A,B,...", many, ())
    supplementary: tuple[str, ...] = option(COLUMNS, "A,B,...", many, ())
    where: tuple[str, ...] = option(COLUMNS, "COLUMN=VALUE", values.conditions, ())
    keep_row: tuple[str, ...] = option(COLUMNS, "LABEL", many, ())
    drop_row: tuple[str, ...] = option(COLUMNS, "LABEL", many, ())

    pivot: tuple[str, ...] = option(RESHAPING, "ROW,COLUMN,VALUE", many, ())
    aggregate: str = choice(RESHAPING, "sum|mean", "sum")
    transpose: bool = option(RESHAPING, "", values.switch, False)
    join: Any = option(RESHAPING, "FILE", values.path_or_object)
    n: int | None = option(RESHAPING, "N", values.count)
    levels: tuple[tuple[str, ...], ...] = option(RESHAPING, "A,B,C", values.scales, ())
    dummies: tuple[str, ...] = option(RESHAPING, "A,B,...", many, ())
    missing: str = choice(RESHAPING, "auto|drop|drop-columns|impute|zero", "auto")
    weight: str | None = option(RESHAPING, "COLUMN")
    per: str | None = option(RESHAPING, "COLUMN")
    log: tuple[str, ...] = option(RESHAPING, "A,B,...", many, ())
    transform: str | None = choice(RESHAPING, "log|log1p|share|hellinger|clr|snv|diff")
    top: int | None = option(RESHAPING, "N", values.count)

    scale: str = choice(METHOD, "standard|none|sklearn", "standard")
    correlation: str = choice(METHOD, "pearson|spearman|polychoric", "pearson")
    k: int | str = option(METHOD, "K", values.component_count, "auto")
    threshold: float = option(METHOD, "SHARE", values.fraction, 0.8)
    rotate: str | None = choice(METHOD, "varimax|promax|oblimin")
    positive: tuple[str, ...] = option(METHOD, "PC1=VARIABLE", values.directions, ())
    types: int | str = option(METHOD, "auto|N|none", values.type_count, "auto")
    rank: str | None = option(METHOD, "PC1", values.component)
    baseline: Any = option(METHOD, "FILE", values.path_or_object)

    encoding: str | None = option(READING, "NAME", values.encoding)
    sep: str | None = option(READING, "CHAR", values.separator)
    decimal: str | None = choice(READING, ".|,")
    sheet: str | None = option(READING, "NAME")
    header: tuple[int, ...] | None = option(READING, "LINES", values.lines)
    last_line: int | None = option(READING, "N", values.count)
    na: tuple[str, ...] = option(READING, "TEXT", many, ())
    scheduler: str | None = option(READING, "ADDRESS")

    logo: Path | None = option(BRANDING, "FILE", path)
    accent: str = option(BRANDING, "COLOUR", values.colour, "#1f5f8b")
    footer: str | None = option(BRANDING, "TEXT")
    note: str | None = option(BRANDING, "TEXT")
    css: Path | None = option(BRANDING, "FILE", path)
    templates: Path | None = option(BRANDING, "DIR", path)

    subject: str | None = None  # the branch, in a split job whose title does not name it
    command: str = "report"  # that a message repeats, with the option that it lacked
    progress: bool = False  # only the command draws progress bars

    @classmethod
    def declared(cls) -> dict[str, Field[Any]]:
        return {entry.name: entry for entry in fields(cls) if entry.metadata}

    def updated(self, given: Mapping[str, object], source: object = None) -> Self:
        """These options with the user's values, checked. `source` is the file that gave them."""
        declared = self.declared()
        parsed = {}
        for name, value in given.items():
            if name not in declared:
                raise unknown(say("kind.option"), name, declared)
            if value is None:
                continue
            try:
                parsed[name] = declared[name].metadata["parse"](value)
            except PcaReportError as error:
                called = say("error.key_in", key=name, file=str(source)) if source else flag(name)
                shown = ", ".join(many(value))
                raise PcaReportError(
                    say("error.bad_value", option=called, value=shown, wanted=error.args[0])
                ) from None
        return replace(self, **parsed)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
