"""An earlier period under the present names of its variables and rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from pcareport.analysis.model import Model
from pcareport.analysis.result import Analysis
from pcareport.words import as_key

T = TypeVar("T")


def respelt(earlier: Analysis, present: Model, renamed: dict[str, str]) -> Analysis:
    """Besides what was `renamed`, a spreadsheet may have dropped or kept the zeros of 007."""
    variables = _respellings(earlier.variables, present.variables) | renamed
    positions = present.positions if isinstance(present, Analysis) else {}
    labels, memory = _respellings(earlier.positions, positions), earlier.memory
    if not variables and not labels:
        return earlier

    def by_label(values: dict[str, T]) -> dict[str, T]:
        return {labels.get(label, label): each for label, each in values.items()}

    logged = tuple(variables.get(name, name) for name in earlier.recipe.logged)
    return replace(
        earlier,
        variables=[variables.get(name, name) for name in earlier.variables],
        recipe=replace(earlier.recipe, logged=logged),
        positions=by_label(earlier.positions),
        memory=memory
        and replace(memory, rows=by_label(memory.rows), filled=by_label(memory.filled)),
    )


def _respellings(old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    gone, come = set(old).difference(new), set(new).difference(old)
    unused = {as_key(name): name for name in sorted(come)}
    return {name: unused.pop(as_key(name)) for name in sorted(gone) if as_key(name) in unused}
