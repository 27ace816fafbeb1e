"""Open new rows for a finished analysis, and notice columns that are not what they were."""

from dataclasses import dataclass
from typing import Any

from pcareport.analysis.columns import changed_units, renamed
from pcareport.analysis.model import Model
from pcareport.detect.replay import AbsentColumns, replay
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.reading import Reading
from pcareport.text import Name, Number, Phrase, say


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
    return NewRows(dataset, reading, [new_unit(*entry) for entry in units.items()])


def new_unit(name: str, factor: float) -> Phrase:
    key, times = ("change.unit", factor) if factor > 1 else ("change.unit_smaller", 1 / factor)
    return say(key, name=Name(name), times=Number(times, "int"))
