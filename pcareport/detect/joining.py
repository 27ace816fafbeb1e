"""Find the columns on which the table of --join matches."""

import pandas as pd

from pcareport.detect.header import made_unique
from pcareport.detect.opening import open_as_it_is
from pcareport.detect.settle import begin
from pcareport.errors import PcaReportError, examples
from pcareport.formats.cell import cell_texts
from pcareport.options import Options
from pcareport.prepare.cells import Cells, read_cells
from pcareport.prepare.grid import Grid
from pcareport.prepare.join import joined
from pcareport.prepare.recipe import Notation
from pcareport.text import say
from pcareport.words import as_key

_MOST_JOINED_CELLS = 20_000_000


def with_attributes(grid: Grid, options: Options) -> Grid:
    if grid.on_cluster:
        raise PcaReportError(say("error.join_on_cluster"))
    other = open_as_it_is(options.join, Options())
    table = _as_text(other)
    own = read_cells(begin(grid, Notation(options.na))[0][0], grid, Notation(options.na))
    label = grid.find(options.id) if options.id else grid.key
    columns = [label] if label is not None else range(min(len(grid.names), 30))
    keys = {name: table[name].map(as_key) for name in table.columns[:30]}
    distinct = {name: set(each) for name, each in keys.items()}
    columns = [at for at in columns if at in own.words or not _has_fractions(own, at)] or [0]
    ours = {at: {*map(as_key, own.as_words(at).texts)} - {""} for at in columns}

    def matches(column: int, name: str) -> tuple[float, bool]:
        """Numbers meet by chance, so they count only under one name or in the first columns."""
        is_same, are_first = grid.find(name) == column, column == table.columns.get_loc(name) == 0
        if all(map(str.isdecimal, ours[column])) and not (is_same or are_first):
            return 0, False
        return len(ours[column] & distinct[name]), is_same

    column, name = max(((at, n) for at in columns for n in keys), key=lambda pair: matches(*pair))
    if not matches(column, name)[0]:
        shown = examples(dict.fromkeys(own.text(column)), 3)
        theirs = examples(table.iloc[:, 0], 3)
        raise PcaReportError(say("error.no_match", file=other.name, ours=shown, theirs=theirs))
    table = table.drop(columns=name).set_axis(keys[name])[(keys[name] != "").to_numpy()]
    table = table[~table.reset_index(names="").duplicated().to_numpy()]
    if table.index.has_duplicates:
        twice = examples(table.index[table.index.duplicated()].unique(), 3)
        raise PcaReportError(say("error.repeated_keys", file=other.name, column=name, keys=twice))
    table.columns = made_unique([*grid.names, *table.columns])[len(grid.names) :]
    return joined(grid, column, table, other.name)


def _has_fractions(cells: Cells, column: int) -> bool:
    return bool((cells.numbers[:, column] % 1 > 0).any())


def _as_text(grid: Grid) -> pd.DataFrame:
    frames, cells = [pd.DataFrame(columns=range(len(grid.names)))], 0
    for block in grid.blocks():
        frames.append(block.frame.astype(object).apply(lambda own: cell_texts(own.tolist())))
        if (cells := cells + block.frame.size) > _MOST_JOINED_CELLS:
            raise PcaReportError(
                say("error.too_many_values", file=grid.name, most=_MOST_JOINED_CELLS)
            )
    return pd.concat(frames, ignore_index=True).set_axis(grid.names, axis=1)
