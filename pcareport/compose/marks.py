"""Words and numbers for what sets a type or a group apart."""

import math
from collections.abc import Sequence

from pcareport.analysis.portraits import Mark, Marks, Portrait
from pcareport.compose.document import Table
from pcareport.compose.view import View
from pcareport.shortening import display_width
from pcareport.text import Name, Number, Phrase, Text, format_number, say

MARK_HEADER = (say("marks.variable"), say("marks.mean"), say("marks.overall"), say("marks.gap"))
_WIDE_GAP = 1.5  # SDs
_LONGEST_WHOLE = 50  # half-width places


def worded(view: View, mark: Mark) -> Phrase:
    """ "high in sales"."""
    variable = view.rated([Name(mark.variable)])
    return say("marks.high" if mark.gap > 0 else "marks.low", variable=variable)


def marked_rows(
    heads: Sequence[list[Text]], marks: Sequence[Marks | None]
) -> tuple[list[list[Text]], list[int]]:
    """A row for each mark, the first after its set's head; and the row at which each set starts.

    A set whose marks are None has them withheld.
    """
    rows: list[list[Text]] = []
    starts = []
    for head, own in zip(heads, marks, strict=True):
        lines = [[_with_unit(mark), *_in_units(mark), _gap(mark)] for mark in own or ()]
        first, *rest = lines or [["–" if own is None else say("marks.none"), "", "", ""]]
        starts.append(len(rows))
        rows += [[*head, *first], *([*[""] * len(head), *line] for line in rest)]
    return rows, starts


def _gap(mark: Mark) -> Number:
    return Number(mark.gap, "s1", bar=max(-1, min(mark.gap / _WIDE_GAP, 1)))


def _with_unit(mark: Mark) -> Text:
    """The whole name, which may say the unit, unless it is as long as a question."""
    name = Name(mark.variable)
    return name if display_width(name.text) <= _LONGEST_WHOLE else say("list.plain", items=name)


def _in_units(mark: Mark) -> tuple[Text, Text]:
    """The mean and the overall mean, to three digits, or as many as tell them apart."""
    if mark.mean is None:
        return "–", Number(mark.overall, "num")
    largest = max(abs(mark.mean), abs(mark.overall))
    decimals = max(0, 2 - math.floor(math.log10(largest or 1)))
    while decimals <= 9 and _print_alike(mark.mean, mark.overall, decimals):
        decimals += 1
    style = f"f{decimals}" if decimals <= 9 else "num"
    return Number(mark.mean, style, strong=True), Number(mark.overall, style)


def _print_alike(first: float, second: float, decimals: int) -> bool:
    style = f"f{decimals}"
    return first != second and format_number(first, style) == format_number(second, style)


def means_table(
    view: View, name: str, caption: Text, sets: Sequence[Text], portrait: Portrait
) -> Table:
    """Every variable, for a spreadsheet."""

    def cell(value: float) -> Text:
        return "" if math.isnan(value) else Number(value, "num")

    rows = [
        [view.name(at), *map(cell, portrait.means[:, at]), cell(overall)]
        for at, overall in enumerate(portrait.overall)
    ]
    return Table(name, caption, [say("term.variable"), *sets, say("marks.overall")], rows)
