"""The record of how a table was read. It is stored with the analysis."""

from dataclasses import dataclass
from typing import Literal

from pcareport.formats.source import Origin

Reason = Literal[
    "empty", "no_numbers", "where", "dropped", "total", "missing",
    "no_key", "no_weight", "transform", "unmatched",
]  # fmt: skip
USED = ("variable", "supplementary", "label", "group", "weight", "divisor", "dummies")
MOST_LINES = 10_000
MOST_LABELS = 30


@dataclass(frozen=True)
class LeftOut:
    reason: Reason
    count: int
    lines: tuple[int, ...] = ()  # the first 10,000
    labels: tuple[str, ...] = ()  # up to 30, or else the first 5; blank where a row has none

    def __add__(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(
            self.reason,
            self.count + other.count,
            (self.lines + other.lines)[:MOST_LINES],
            (self.labels + other.labels)[:MOST_LABELS],
        )


def by_reason(*entries: LeftOut) -> tuple[LeftOut, ...]:
    """One entry a reason."""
    merged: dict[Reason, LeftOut] = {}
    for entry in entries:
        merged[entry.reason] = merged[entry.reason] + entry if entry.reason in merged else entry
    return tuple(merged.values())


@dataclass(frozen=True)
class Stray:
    """A cell of a variable that held neither a number nor a missing-value marker."""

    file: str
    line: int | None  # None in a table that was reshaped
    text: str


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    role: str  # one of USED, or the reason that it was left out
    missing: int = 0
    forms: tuple[str, ...] = ()  # conversions that its numbers needed
    stray_count: int = 0
    strays: tuple[Stray, ...] = ()  # the first 20
    rule: str | None = None  # that decided its role
    below_limit: int = 0  # cells such as <0.01


@dataclass(frozen=True)
class Reading:
    origins: tuple[Origin, ...]
    checksums: tuple[str, ...]  # SHA-256 of each file
    decimal: str
    header_lines: tuple[int, ...]
    skipped_lines: tuple[int, ...]
    repeated_names: tuple[str, ...]
    rows: int  # that were analysed
    columns: tuple[Column, ...]
    left_out: tuple[LeftOut, ...]
    ledger_lines: int | None = None  # that --pivot gathered
    joined: str | None = None  # the table that --join named
    unmatched: LeftOut | None = None  # rows that it lacks, which stay in the analysis
    matrix: Literal["correlation", "covariance"] | None = None
    is_survey: bool = False  # most variables are answers on a shared scale
    seems_turned: bool = False  # the samples look like columns

    def named(self, *roles: str) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]

    def lost(self, reason: Reason) -> int:
        return sum(entry.count for entry in self.left_out if entry.reason == reason)

    @property
    def gaps(self) -> dict[str, int]:
        """Missing cells by variable, most first."""
        found = [c for c in self.columns if c.role == "variable" and c.missing]
        return {c.name: c.missing for c in sorted(found, key=lambda c: -c.missing)}
