"""An open table: named columns of raw cells, which arrive in blocks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import chain
from typing import Any, TypeVar

import pandas as pd

from pcareport.errors import unknown
from pcareport.formats.files import InputFile
from pcareport.formats.frames import frame_rows
from pcareport.formats.source import Bounds, Origin
from pcareport.prepare.reading import LeftOut
from pcareport.prepare.recipe import Recipe
from pcareport.text import say
from pcareport.words import folded

SOURCE_BITS = 40  # a row's number holds its source's place above these bits
T = TypeVar("T")


@dataclass(frozen=True)
class Block:
    """Some rows of one source, with columns numbered from 0 and the line numbers as index."""

    frame: pd.DataFrame
    offset: int = -1  # added to a line's number, it gives the row's
    decimal: str = "."
    memo: dict[str, Any] = field(default_factory=dict)  # how its cells were last read


Part = Callable[[], Iterator[Block]]  # one source's blocks


@dataclass(frozen=True)
class Layout:
    """Where the names and the data stand in a source."""

    names: tuple[str, ...]
    bounds: Bounds
    header_lines: tuple[int, ...] = ()
    skipped_lines: tuple[int, ...] = ()  # titles, units and codes
    repeated_names: tuple[str, ...] = ()
    unnamed: frozenset[int] = frozenset()  # columns with a blank header cell


@dataclass(frozen=True)
class Grid:
    origins: tuple[Origin, ...]
    layout: Layout
    first: Part  # readable in this process
    parts: tuple[Any, ...]  # each a Part, or a Dask task that gives one
    files: tuple[InputFile, ...] = ()
    checksums: tuple[str, ...] = ()  # where they are known already
    index: pd.Index | None = None  # a DataFrame's own
    on_cluster: bool = False
    scheduler: str | None = None

    # What is known of columns without guessing.
    categories: frozenset[int] = frozenset()
    measured: frozenset[int] = frozenset()
    attached: frozenset[int] = frozenset()  # by --join
    key: int | None = None  # by which a reshaped table has its rows
    captions: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[float, str]] = field(default_factory=dict)

    # How it was made.
    recipe: Recipe = field(default_factory=Recipe)  # so far
    earlier: Recipe | None = None  # of the table that it was split from
    applied: tuple[str, ...] = ()  # conditions of --where
    left_out: tuple[LeftOut, ...] = ()
    ledger_lines: int | None = None
    joined: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    @property
    def name(self) -> str:
        return self.origins[0].name

    @property
    def is_reshaped(self) -> bool:
        return bool(self.recipe.pivot or self.recipe.transposed)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def _loose_places(self) -> dict[str, int]:
        return {folded(name): column for column, name in enumerate(self.names)}

    def find(self, name: str) -> int | None:
        return self.places[name] if name in self.places else self._loose_places.get(folded(name))

    def column(self, name: str) -> int:
        if (column := self.find(name)) is None:
            raise unknown(say("kind.column"), name, self.names)
        return column

    def columns(self, entries: Iterable[str]) -> tuple[int, ...]:
        """The columns that a list names. An entry may hold several, and patterns such as Q1*."""
        return tuple(dict.fromkeys(at for entry in entries for at in self._listed(entry)))

    def _listed(self, entry: str) -> Iterator[int]:
        """A name may itself hold a comma, so the longest run of pieces that is one is taken."""
        pieces = re.split("([,、，])", entry)
        start = 0
        while start < len(pieces):
            ends = range(min(len(pieces), start + 41), start, -2)
            end = next((e for e in ends if self.find("".join(pieces[start:e])) is not None), None)
            if name := "".join(pieces[start : end or start + 1]).strip():
                yield from [self.column(name)] if end else self._matching(name)
            start = (end or start + 1) + 1

    def _matching(self, wildcards: str) -> list[int]:
        parts = re.escape(folded(wildcards)).replace(r"\*", ".*").replace(r"\?", ".")
        form = re.compile(parts)
        found = [at for at, name in enumerate(self.names) if form.fullmatch(folded(name))]
        return found or [self.column(wildcards)]

    def blocks(self) -> Iterator[Block]:
        for part in self.parts:
            if self.on_cluster:
                from pcareport.formats.cluster import fetch

                part = fetch(part, self.scheduler)
            yield from part()

    def fold(
        self,
        work: Callable[[Iterable[Block]], T],
        merge: Callable[[T, T], T],
        begun: Iterable[Block] | None = None,
    ) -> T:
        """Work through every block. `begun` has the first part's, so that none is parsed twice."""
        if self.on_cluster and self.parts:
            from pcareport.formats.cluster import fold

            return fold(partial(_work_on, work), merge, self.parts, self.scheduler)
        later = (block for part in self.parts[1:] for block in part())
        return work(chain(begun or self.first(), later))

    def without_data(self) -> "Grid":
        """Small enough to send to every worker."""
        return replace(self, first=partial(iter, ()), parts=(), files=(), index=None)

    def reshaped(self, frame: pd.DataFrame, names: Sequence[str], **facts: Any) -> "Grid":
        """A table made from this one. The first of the frame's columns names its rows."""
        layout = replace(self.layout, names=tuple(names), unnamed=frozenset())
        part = frame_part(frame)
        facts = {"files": self.files, "checksums": self.checksums, "earlier": self.earlier} | facts
        return Grid(self.origins, layout, part, (part,), key=0, **facts)


def _work_on(work: Callable[[Iterable[Block]], T], part: Part) -> T:
    return work(part())


def total(items: Iterable[T | None]) -> T | None:
    """The sum of mergeable summaries, of which some may be absent."""
    return reduce(plus, items, None)


def plus(ours: Any, theirs: Any) -> Any:
    return theirs if ours is None else ours if theirs is None else ours + theirs


def frame_part(frame: pd.DataFrame, rows_before: int = 0) -> Part:
    return partial(_frame_blocks, frame, rows_before)


def _frame_blocks(frame: pd.DataFrame, rows_before: int) -> Iterator[Block]:
    return map(Block, frame_rows(frame, rows_before, Bounds(1, frame.shape[1])))


class Kept:
    """A part that fits in one block is parsed once, however often it is read."""

    def __init__(self, part: Part) -> None:
        self.part = part

    def __call__(self) -> Iterator[Block]:
        count, last = 0, None
        for last in self.part():
            count += 1
            yield last
        if count == 1:
            self.part = partial(iter, [last])
