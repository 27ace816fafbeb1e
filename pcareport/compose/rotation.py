"""What a rotation adds to the loadings: intervals, reliability and, if oblique, two tables."""

from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from pcareport.compose.document import Table
from pcareport.compose.view import View, common_style
from pcareport.stats.rotation import Rotation
from pcareport.text import Number, Phrase, Reference, Text, say

Column = tuple[Text, dict[int, Text]]  # a heading, and cells by variable


@dataclass
class Extras:
    """For the table of loadings."""

    limits: list[Column] = field(default_factory=list)  # beside the loadings
    columns: list[Column] = field(default_factory=list)  # at the far right
    totals: list[list[Text]] = field(default_factory=list)  # rows under the components
    notes: list[Phrase] = field(default_factory=list)

    @classmethod
    def of(cls, view: View, listed: list[int]) -> "Extras":
        extras = cls()
        if rotation := view.analysis.rotation:
            extras._add_variance(view, rotation)
            extras._add_intervals(view, rotation, listed)
        if view.analysis.reliability:
            extras._add_reliability(view)
        return extras

    def _add_variance(self, view: View, rotation: Rotation) -> None:
        count, squares = view.component_count(), rotation.sums_of_squares
        style = common_style(squares) if view.unscaled else view.decimals
        self.totals += [
            [say("term.squares"), *(Number(value, style) for value in squares[:count])],
            [say("term.ratio"), *(Number(one, view.percent) for one in view.final.shares[:count])],
        ]

    def _add_intervals(self, view: View, rotation: Rotation, listed: list[int]) -> None:
        stability = view.analysis.stability
        # A paper has a table of every interval.
        if stability is None or stability.rotated is None or view.style == "paper":
            return
        homes = np.abs(rotation.loadings).argmax(axis=1)
        for end, limits in zip(("low", "high"), stability.rotated, strict=True):
            cells: dict[int, Text] = {
                at: Number(limits[at, homes[at]], view.loading_style) for at in listed
            }
            self.limits.append((say(f"term.{end}"), cells))
        self.notes.append(say("note.rotated_intervals", count=stability.resamples))

    def _add_reliability(self, view: View) -> None:
        scales, variables = view.analysis.reliability, view.analysis.variables
        alphas = {scale.component: Number(scale.alpha, view.decimals) for scale in scales}
        shown = range(view.component_count())
        self.totals.append([say("term.cronbach"), *(alphas.get(at, "") for at in shown)])
        without: dict[int, Text] = {
            variables.index(name): Number(alpha, view.decimals)
            for scale in scales
            for name, alpha in zip(scale.variables, scale.alpha_without, strict=False)
        }
        if without:
            self.columns.append((say("term.alpha_without"), without))
        self.notes.append(say("note.cronbach"))
        if any(scale.reversed for scale in scales):
            self.notes.append(say("note.reversed"))


def marked(view: View, variable: int, title: Text) -> Text:
    name = view.analysis.variables[variable]
    is_reversed = any(name in scale.reversed for scale in view.analysis.reliability)
    written = [name, *view.analysis.labels.get(name, {}).values()]
    is_marked = any(each.endswith(("(R)", "（R）")) for each in written)
    return say("loadings.reversed", name=title) if is_reversed and not is_marked else title


def guide(view: View) -> list[Phrase]:
    rotation = view.analysis.rotation
    if rotation is None:
        return []
    done = say("rotation.done", k=view.analysis.k, method=say(f"term.{rotation.method}"))
    if rotation.is_oblique:
        references = {name: Reference(name) for name in ("rotated", "rotated_r", "structure")}
        return [done, say("rotation.oblique", **references)]
    return [done, say("rotation.orthogonal", table=Reference("rotated"))]


def consistency(view: View) -> list[Phrase]:
    alphas = [scale.alpha for scale in view.analysis.reliability]
    if len(alphas) < 2:
        return [say("rotation.alpha", alpha=alpha) for alpha in alphas]
    return [say("rotation.alphas", count=len(alphas), low=min(alphas), high=max(alphas))]


def tables(view: View) -> list[Table]:
    rotation = view.analysis.rotation
    if rotation is None or not rotation.is_oblique:
        return []
    count = view.component_count()
    components = [view.final.component(at) for at in range(count)]
    between: list[list[Text]] = [
        [component, *(Number(value, view.decimals) for value in values[:count])]
        for component, values in zip(components, rotation.correlations, strict=False)
    ]
    blocks = view.blocks(view.final)
    structure: list[list[Text]] = [
        [view.name(at), *map(view.correlation, view.final.correlations[at, :count])]
        for block in blocks
        for at in block
    ]
    return [
        Table("rotated_r", say("caption.rotated_r"), [say("term.component"), *components], between),
        Table(
            "structure",
            say("caption.structure"),
            [say("term.variable"), *components],
            structure,
            [say("note.structure"), *view.omitted(len(structure), count)],
            divided=list(accumulate(map(len, blocks))),
            sortable=True,
        ),
    ]
