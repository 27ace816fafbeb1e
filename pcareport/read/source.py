"""Stream a table as numeric chunks, under a plan that the whole table has confirmed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.prepare.batch import Batch
from pcareport.read import rows
from pcareport.read.cells import PART_BITS, Cells, read_cells
from pcareport.read.roles import Plan, make_plan
from pcareport.read.rows import Tally
from pcareport.read.survey import Survey, take_survey
from pcareport.read.table import Part, Table
from pcareport.read.totals import Totals

_MOST_PASSES = 6


class Mergeable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


T = TypeVar("T", bound=Mergeable)


@dataclass(frozen=True)
class Pass(Generic[T]):
    """What one pass over some blocks found. `digest` is the caller's summary of the chunks."""

    survey: Survey
    tally: Tally
    digest: T | None

    def __add__(self, other: "Pass[T]") -> "Pass[T]":
        ours, theirs = self.digest, other.digest
        digest = theirs if ours is None else ours if theirs is None else ours + theirs
        return Pass(self.survey + other.survey, self.tally + other.tally, digest)

    def continued(self, below: "Pass[T]") -> "Pass[T]":
        """The sum with the next block of the same file."""
        if self.tally.heading and below.survey.rows:
            raise rows.second_table(self.tally.heading)
        return self + below


@dataclass(frozen=True)
class Sieve:
    """Turns a block into a chunk. It holds no data, so it travels cheaply to other machines."""

    names: tuple[str, ...]
    decimal: str
    options: Options
    where: dict[int, list[str]]
    logged: tuple[int, ...]
    plan: Plan

    def cells(self, block: pd.DataFrame, part: Part) -> Cells:
        first_row = (part.number << PART_BITS) - part.start
        decimal = part.decimal or self.decimal
        return read_cells(block, first_row, decimal, self.plan.marks, self.options.na)

    def select(self, cells: Cells) -> tuple[Cells, Tally]:
        """The data rows: not blank, notes, filtered out or totals."""
        plan, options = self.plan, self.options
        numberless = np.asarray(np.isnan(cells.numbers).all(axis=1))
        empty = numberless.copy()
        for words in cells.words.values():
            empty &= (words.texts == "")[words.codes]
        heading = rows.second_header(cells, numberless, self.names, plan.variables)
        elsewhere = np.zeros(len(cells), bool)
        for column, wanted in self.where.items():
            elsewhere |= ~rows.matching(cells, column, wanted)
        numbered = all(plan.kinds[column] == "text" for column in plan.label)
        named = {
            name: rows.named(cells, name, plan.label, numbered)
            for name in options.keep_row + options.drop_row
        }

        def any_of(names: tuple[str, ...]) -> rows.Mask:
            return reduce(np.logical_or, (named[name] for name in names), np.zeros_like(empty))

        remaining = np.ones(len(cells), bool)
        tally = Tally((), frozenset(name for name in named if named[name].any()), heading)
        for reason, chosen in {
            "empty": empty,
            "no_numbers": numberless | rows.repeats_of_header(cells, self.names, plan.variables),
            "where": elsewhere,
            "dropped": any_of(options.drop_row),
            "total": plan.totals.among(cells) & ~any_of(options.keep_row),
        }.items():
            tally += rows.tally(reason, cells, chosen & remaining, plan.label)
            remaining &= ~chosen
        return cells.only(remaining), tally

    def chunk(self, cells: Cells) -> tuple[Batch, Tally]:
        plan = self.plan
        every_column = plan.variables == tuple(range(len(self.names)))
        values = cells.numbers if every_column else cells.numbers[:, plan.variables]
        gaps = np.isnan(values)
        fills = self.options.missing == "impute"
        lost = np.asarray(gaps.all(axis=1) if fills else gaps.any(axis=1))
        lost &= not plan.keeps_gaps
        tally = rows.tally("missing", cells, lost, plan.label)
        if lost.any():
            cells, values = cells.only(~lost), values[~lost]
        return Batch(
            cells.rows,
            self._with_logs(values, plan.variables, cells),
            values if self.logged else None,
            None,
            self._with_logs(cells.numbers[:, plan.supplementary], plan.supplementary, cells),
            rows.labels(cells, plan.label) if plan.label else None,
            np.empty((len(cells), 0), object)
            if plan.group is None
            else cells.text(plan.group)[:, None],
            np.empty((len(cells), 0)),
        ), tally

    def _with_logs(self, values: Any, columns: tuple[int, ...], cells: Cells) -> Any:
        logged = np.isin(columns, self.logged)
        for at, place in np.argwhere(values[:, logged] <= 0)[:1]:
            raise PcaReportError(
                f"--log needs values above 0, but {self.names[np.array(columns)[logged][place]]} "
                f"is {values[:, logged][at, place]:g} on line {cells.lines[at]}. "
                "Leave that column out of --log, or that row out with --drop-row."
            )
        return np.log(values, where=logged, out=values.copy()) if logged.any() else values

    def scan(
        self,
        digest: Callable[[Batch], T] | None,
        part: Part,
        blocks: Iterable[pd.DataFrame] | None = None,
    ) -> Pass[T]:
        """`blocks` are the part's own, where the caller has begun to read them."""
        passes = (self.scan_block(digest, block, part) for block in blocks or part.blocks())
        first = next(passes, None)
        if first is None:
            return self.scan_block(None, pd.DataFrame(np.empty((0, len(self.names)))), part)
        return reduce(Pass.continued, passes, first)

    def scan_block(
        self, digest: Callable[[Batch], T] | None, block: pd.DataFrame, part: Part
    ) -> Pass[T]:
        cells, tally = self.select(self.cells(block, part))
        if not self.plan.variables:
            return Pass(take_survey(cells), tally, None)
        chunk, lost = self.chunk(cells)
        summary = digest(chunk) if digest and len(chunk.rows) else None
        return Pass(take_survey(cells), tally + lost, summary)


@dataclass(frozen=True)
class Source:
    table: Table
    sieve: Sieve

    @classmethod
    def of(cls, table: Table, options: Options) -> Self:
        where: dict[int, list[str]] = {}
        for condition in options.where:
            # A column's name may itself hold "=".
            cuts = [at for at, letter in enumerate(condition) if letter == "="]
            cut = next((at for at in cuts if table.find(condition[:at]) is not None), cuts[0])
            where.setdefault(table.column(condition[:cut].strip()), []).append(condition[cut + 1 :])
        options = replace(options, baseline=None, labels=None)
        decimal, logged = table.layout.shape.decimal, table.columns(options.log)
        return cls(table, Sieve(table.names, decimal, options, where, logged, Plan()))

    def without_constants(self, columns: list[int]) -> Self:
        return self.with_plan(
            replace(self.sieve.plan, constants=self.sieve.plan.constants | {*columns})
        )

    def settle(self, digest: Callable[[Batch], T] | None) -> tuple[Self, Pass[T]]:
        """Plan from the first block, then scan until the whole table agrees with the plan.

        A tidy table takes one pass. A total in the last row of a huge file takes a second.
        """
        source, part, totals = self, self.table.first, self._totals_before_dropping()
        blocks = part.blocks()
        for block in blocks:
            source = self._replanned(self.sieve.scan_block(None, block, part).survey)
            # Only the whole table can tell a total: it may add up in the first block by chance.
            source = source.with_plan(replace(source.sieve.plan, totals=totals))
            blocks = chain([block], blocks)
            break
        result = source.scan(digest, blocks)
        for _ in range(_MOST_PASSES):
            better = source._replanned(result.survey)
            if better.sieve.plan == source.sieve.plan:
                return better, result
            source, result = better, better.scan(digest)
        return source, result

    def _totals_before_dropping(self) -> Totals:
        """Without a row that the user drops, its total would no longer add up."""
        sieve = self.sieve
        if not sieve.options.drop_row:
            return sieve.plan.totals
        whole = replace(sieve, options=replace(sieve.options, drop_row=()), logged=())
        return replace(self, sieve=whole).settle(None)[0].sieve.plan.totals

    def _replanned(self, survey: Survey) -> Self:
        return self.with_plan(make_plan(self.table, survey, self.sieve.options, self.sieve.plan))

    def with_plan(self, plan: Plan) -> Self:
        return replace(self, sieve=replace(self.sieve, plan=plan))

    def scan(
        self, digest: Callable[[Batch], T] | None, begun: Iterator[pd.DataFrame] | None = None
    ) -> Pass[T]:
        """`begun` holds the first part's blocks, so that none need be parsed twice."""
        work = partial(self.sieve.scan, digest)
        if self.table.on_cluster:
            from pcareport.read.cluster import fold

            return fold(work, Pass.__add__, self.table, self.sieve.options.scheduler)
        first, *others = self.table.parts
        return reduce(Pass.__add__, map(work, others), work(first, begun))

    def blocks(self) -> Iterator[tuple[pd.DataFrame, Part]]:
        for part in self.table.parts:
            if not isinstance(part, Part):
                from pcareport.read.cluster import fetch

                part = fetch(part, self.sieve.options.scheduler)
            for block in part.blocks():
                yield block, part

    def chunks(self) -> Iterator[Batch]:
        for block, part in self.blocks():
            yield self.sieve.chunk(self.sieve.select(self.sieve.cells(block, part))[0])[0]

    def row_names(self, chunk: Batch) -> NDArray[np.object_]:
        """Each row's label, or else its number from 1 (with its file, among several)."""
        origins = self.table.origins
        names = chunk.rows.astype(object) if chunk.labels is None else chunk.labels.copy()
        if chunk.labels is not None or len(origins) > 1:
            for at in np.flatnonzero((chunk.labels is None) | (names == "")):
                part, row = divmod(int(chunk.rows[at]), 1 << PART_BITS)
                names[at] = f"{origins[part].name}:{row}" if len(origins) > 1 else str(row)
        return names

    def row_index(self, chunk: Batch) -> pd.Index:
        """For a table of scores: the labels, or else a DataFrame's own index."""
        table, label = self.table, self.sieve.plan.label
        own = table.index
        if own is not None and (not label or not pd.api.types.is_integer_dtype(own.dtype)):
            is_chosen = self.sieve.options.id is not None and label
            if not is_chosen:
                return own[chunk.rows + table.first.start - 2]
        name = " ".join(table.names[column] for column in label) or "row"
        return pd.Index(self.row_names(chunk).tolist(), name=name)
