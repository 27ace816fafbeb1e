"""What a recipe is decided from, and the record of each guess."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.detect.profile import Profile
from pcareport.options import Options
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Recipe
from pcareport.words import pattern


@dataclass(frozen=True)
class Guess:
    role: str
    rule: str | None = None  # the catalogue gives its reason as because.RULE


@dataclass(frozen=True)
class Evidence:
    grid: Grid
    options: Options
    earlier: Recipe | None  # last period's, or the whole table's in a split job
    opening: Profile  # of the first block, before any row is left out
    profile: Profile  # of the data rows, under the recipe so far
    known: Recipe  # that recipe
    incomplete: int = 0  # rows with a gap in its variables
    flat: frozenset[str] = frozenset()  # variables that vary only in rows left out
    top: frozenset[str] | None = None  # those that --top keeps

    def is_called(self, column: int, words: str) -> bool:
        name = unicodedata.normalize("NFKC", self.grid.names[column][:300])
        return bool(pattern(f"columns.{words}").search(name))

    @cached_property
    def counters(self) -> dict[int, float]:
        """Columns that count the rows, and from what: judged before --where can leave gaps."""
        opening, measured = self.opening, self.grid.measured
        columns = [at for at in np.flatnonzero(opening.whole).tolist() if at not in measured]
        values = opening.first[~np.isnan(opening.first).all(axis=1)][:, columns]
        steps = np.diff(values, axis=0)
        by_one = np.maximum((steps == 1).sum(axis=0), (steps == -1).sum(axis=0))
        taken = np.isfinite(steps).sum(axis=0)
        counting = np.flatnonzero((by_one >= 0.85 * taken) & (taken >= 5))
        return {columns[at]: float(np.nanmin(values[:, at])) for at in counting}

    def chosen(self, name: str | None) -> int | None:
        """The column that an option names, unless it says none."""
        if name is None or (name.lower() in ("none", "", "false") and self.grid.find(name) is None):
            return None
        return self.grid.column(name)

    @cached_property
    def groups(self) -> tuple[int, ...]:
        """Those that the user asked for."""
        entries = self.options.group
        if len(entries) == 1 and entries[0].lower() in ("none", "", "false"):
            return () if self.chosen(entries[0]) is None else (self.grid.column(entries[0]),)
        return self.grid.columns(entries)
