"""Every decision on how a table becomes numbers. It names columns, so it fits other files too."""

from dataclasses import dataclass, field
from typing import Literal

from pcareport.prepare.conditions import Condition

# What a column holds, if it is no measurement.
AnswerKind = Literal["numbered", "worded", "levels", "ticks"]
Kind = Literal[
    "text", "private", "category", "attribute", "design",
    "identifier", "index", "year", "date", "rank", "flag",
]  # fmt: skip


@dataclass(frozen=True)
class Answers:
    """The number that each answer stands for, in the columns that share a scale."""

    kind: AnswerKind
    columns: tuple[str, ...]
    values: dict[str, float | None]  # None for an answer such as "don't know"


@dataclass(frozen=True)
class Dummies:
    """A column that becomes a 0/1 variable for each of its answers."""

    column: str
    answers: tuple[str, ...]
    separator: str | None = None  # where a cell may hold several

    @property
    def names(self) -> list[str]:
        return [f"{self.column} [{answer}]" for answer in self.answers]


@dataclass(frozen=True)
class Notation:
    """How cells are read as numbers."""

    na: tuple[str, ...] = ()
    answers: tuple[Answers, ...] = ()
    durations: tuple[str, ...] = ()  # columns of hours and minutes
    marks: dict[str, str] = field(default_factory=dict)  # decimal marks that are not the file's


@dataclass(frozen=True)
class Selection:
    """Which rows are data. This holds for one table only, so it is not stored."""

    conditions: tuple[Condition, ...] = ()
    total_labels: frozenset[tuple[str, str]] = frozenset()  # column and text
    total_rows: frozenset[int] = frozenset()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    every_row: bool = False  # when scoring: a row for each row given, gaps and all


@dataclass(frozen=True)
class Recipe:
    """In the order of replay."""

    skips_under_header: bool = False  # lines of units or codes stand there
    pivot: tuple[str, ...] = ()  # the ledger's row, column and value
    aggregate: str = "sum"
    transposed: bool = False

    notation: Notation = field(default_factory=Notation)
    selection: Selection = field(default_factory=Selection)

    kinds: dict[str, Kind] = field(default_factory=dict)
    label: tuple[str, ...] = ()  # in a panel, two columns label a row together
    dated: bool = False  # the labels are dates, in order
    groups: tuple[str, ...] = ()
    scales: tuple[str, ...] = ()  # numeric groups
    supplementary: tuple[str, ...] = ()
    weight: str | None = None
    dummies: tuple[Dummies, ...] = ()

    candidates: tuple[str, ...] = ()  # under --top, the variables that it chose from
    missing: str = "drop"  # drop, drop-columns, impute or zero
    per: str | None = None
    logged: tuple[str, ...] = ()
    transform: str | None = None
    variables: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        """The variables that the transform works on."""
        return self.candidates or self.variables

    @property
    def adds_up(self) -> bool:
        """Whether the variables, with logarithms undone, are the parts of one amount."""
        is_whole = not self.per and self.transform in (None, "log", "log1p")
        return bool(self.pivot) and self.aggregate == "sum" and is_whole

    @property
    def needed(self) -> list[str]:
        """The columns without which a row cannot be scored."""
        source = {name: each.column for each in self.dummies for name in each.names}
        columns = [source.get(name, name) for name in self.inputs]
        return list(dict.fromkeys([*columns, *filter(None, [self.per])]))
