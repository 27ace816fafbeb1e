"""The record of how a table was read. It is stored with the analysis."""

from dataclasses import dataclass

from pcareport.read.grid import Origin


@dataclass(frozen=True)
class LeftOut:
    reason: str  # empty, no_numbers, where, dropped, total or missing
    count: int
    lines: tuple[int, ...]  # the first 10,000
    labels: tuple[str, ...]  # up to 30, or else the first 5; blank where a row has none


@dataclass(frozen=True)
class Stray:
    """A cell of a variable that held neither a number nor a missing-value marker."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Column:
    name: str
    role: str  # variable, supplementary, label, group, or the reason that it was left out
    missing: int = 0
    forms: tuple[str, ...] = ()  # conversions that its numbers needed
    stray_count: int = 0
    strays: tuple[Stray, ...] = ()  # the first 20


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

    def named(self, *roles: str) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]

    def lost(self, reason: str) -> int:
        return sum(entry.count for entry in self.left_out if entry.reason == reason)

    @property
    def gaps(self) -> dict[str, int]:
        """Missing cells by variable, most first."""
        found = [c for c in self.columns if c.role == "variable" and c.missing]
        return {c.name: c.missing for c in sorted(found, key=lambda c: -c.missing)}
