"""Open new rows for a finished analysis, and notice columns that are not what they were."""

from dataclasses import dataclass
from typing import Any

from pcareport.analysis.columns import changed_units, renamed
from pcareport.analysis.model import Model
from pcareport.detect.replay import AbsentColumns, replay
from pcareport.errors import PcaReportError, examples
from pcareport.options import Options
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.reading import Reading
from pcareport.text import Name, Number, Phrase, names, say


@dataclass(frozen=True)
class NewRows:
    dataset: Dataset
    reading: Reading
    doubts: list[Phrase]


def open_new_rows(model: Model, data: Any, options: Options) -> NewRows:
    try:
        dataset, reading = replay(model.recipe, data, options)
    except AbsentColumns as error:
        gone = [name for name in error.absent if name in model.variables]
        pairs = renamed(model, gone, error.others).items()
        hints = (say("change.renamed", old=Name(old), new=Name(new)) for old, new in pairs)
        raise PcaReportError(*error.args, *hints) from None
    first = next(batch for batch in dataset.batches() if len(batch))
    units = changed_units(model, first.values)
    doubts = unit_doubts(units, len(model.variables))
    return NewRows(dataset, reading, doubts + _odd_categories(model, dataset, reading))


def _odd_categories(model: Model, dataset: Dataset, reading: Reading) -> list[Phrase]:
    grid, doubts = dataset.grid, []
    if not grid.ledger_lines:
        return []
    if absent := [name for name, gaps in reading.gaps.items() if gaps == reading.rows]:
        doubts.append(say("ledger.absent", names=examples(absent, 5)))
    known = set(map(grid.find, model.recipe.needed))
    was_selective = model.settings.given.keys() & {"top", "columns", "exclude"}
    if (new := sorted(grid.measured - known)) and (absent or not was_selective):
        doubts.append(say("ledger.new", names=examples((grid.names[at] for at in new), 5)))
    return doubts


def unit_doubts(factors: dict[str, float], variables: int) -> list[Phrase]:
    """A sentence for each of the first few factors."""
    doubts, every = [], say("change.every_variable", count=variables)
    for factor in list(dict.fromkeys(factors.values()))[:3]:
        changed = [name for name in factors if factors[name] == factor]
        key, times = ("change.unit", factor) if factor > 1 else ("change.unit_smaller", 1 / factor)
        name = every if len(changed) == variables else names(changed, 3)
        doubts.append(say(key, name=name, times=Number(times, "int")))
    return doubts
