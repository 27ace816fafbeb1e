"""The section on rotated components."""

from pcareport.compose.document import Block, Paragraph, Section, Table
from pcareport.compose.loadings import readings
from pcareport.compose.scores import biplot_figure
from pcareport.compose.view import SALIENT, View, common_style
from pcareport.stats.rotation import Rotation
from pcareport.text import Number, Reference, Text, say


def section(view: View) -> Section | None:
    analysis, rotation = view.analysis, view.analysis.rotation
    if rotation is None:
        return None
    lead = say("rotation.lead", k=analysis.k, method=say(f"term.{rotation.method}"), kept=view.kept)
    terms = say(f"rotation.{rotation.method}", table=Reference("rotated"))
    blocks: list[Block] = [Paragraph([lead], "lead"), Paragraph([terms]), _table(view, rotation)]
    if rotation.method == "promax":
        blocks.append(_correlations(view, rotation))
    blocks += readings(view, view.final)
    if view.final.scores is not None:
        blocks.append(biplot_figure(view, view.final, (0, 1)))
    return Section("rotation", blocks)


def _table(view: View, rotation: Rotation) -> Table:
    axes, shown = view.final, range(view.component_count())
    rows: list[list[Text]] = [
        [view.name(variable), *(view.loading(axes, variable, at) for at in shown)]
        for variable in view.listed
    ]
    squares = rotation.sums_of_squares
    style = common_style(squares) if view.unscaled else view.decimals
    rows.append([say("term.squares"), *(Number(squares[at], style) for at in shown)])
    rows.append([say("term.ratio"), *(Number(axes.shares[at], view.percent) for at in shown)])
    notes = [say(f"note.{rotation.method}"), say("note.salient_rotated", cut=SALIENT)]
    notes += view.omitted(len(view.listed), len(shown))
    caption = say("caption.rotated", method=say(f"term.{rotation.method}"))
    return Table(
        "rotated", caption, [say("term.variable"), *map(axes.component, shown)], rows, notes
    )


def _correlations(view: View, rotation: Rotation) -> Table:
    components = [view.final.component(at) for at in range(view.component_count())]
    matrix = rotation.correlations[:, : len(components)]
    rows: list[list[Text]] = [[each, *map(Number, matrix[each.index])] for each in components]
    return Table("rotated_r", say("caption.rotated_r"), [say("term.component"), *components], rows)
