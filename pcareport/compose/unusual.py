"""The part of the trust section on unusual rows."""

from pcareport.analysis.parts import Dominant, Unusual, UnusualRow
from pcareport.compose.document import Block, Caution, Figure, Paragraph, Table
from pcareport.compose.view import View, row_name
from pcareport.figures.checks import Distances
from pcareport.stats.outliers import ALPHA, flagged_rows
from pcareport.text import Component, Number, Phrase, Reference, Text, names, say, some

_MORE_NAMED = 8  # beyond those in the table
_REMOVAL = {
    "harmless": "unusual.harmless",
    "resizes": "caution.outliers",
    "turns": "caution.outliers_turn",
}


def part(view: View) -> tuple[list[Block], list[Caution]]:
    analysis, found = view.analysis, view.analysis.unusual
    cautions = [
        Caution(8 if each.component == 0 else 6, dominance("caution.dominant", each))
        for each in analysis.dominant
    ]
    if found is None:
        return [Paragraph([say("unusual.skipped"), *(each.text for each in cautions)])], cautions
    count, removal = len(found.labels), analysis.checks.removal
    if found.together:
        cautions.append(
            Caution(5, say("caution.segment", count=count, share=count / found.screened))
        )
    sentences = [*_count(view, found), *(caution.text for caution in cautions)]
    if removal and (effect := effect_of_removal(view)):
        sentences.append(effect)
        if removal.effect != "harmless" and not analysis.dominant:
            cautions.append(Caution(7, effect))
    if analysis.checks.many_unusual and not found.together:
        sentences.append(say("unusual.many"))
    if analysis.screen and analysis.screen.curves:
        sentences.append(say("unusual.curved"))
    blocks: list[Block] = [Paragraph(sentences)]
    if count:
        blocks.append(_table(view, found))
    if count or view.is_thorough:
        blocks += _figure(view, found)
    return blocks, cautions


def dominance(key: str, row: Dominant) -> Phrase:
    return say(key, row=row_name(row.label), share=row.share, component=Component(row.component))


def effect_of_removal(view: View) -> Phrase | None:
    found, removal = view.analysis.unusual, view.analysis.checks.removal
    if found is None or removal is None or not found.labels:  # an attachment may name none
        return None
    return say(
        _REMOVAL[removal.effect],
        count=len(found.labels),
        rows=_first_rows(found.labels),
        component=Component(removal.component),
        before=removal.before,
        after=removal.after,
        congruence=removal.congruence,
    )


def _first_rows(labels: tuple[str | int, ...]) -> object:
    if len(labels) == 1 or isinstance(labels[0], str):
        return some([row_name(label) for label in labels], 2)
    return say("unusual.numbered", rows=some(list(map(str, labels)), 2))


def _count(view: View, found: Unusual) -> list[Phrase]:
    count, expected = len(found.labels), 2 * ALPHA * found.screened
    sentences = [
        say(
            "unusual.found" if count else "unusual.none",
            count=count,
            screened=view.counted(found.screened),
            expected=Number(expected, "f1" if expected < 3 else "int"),
            table=Reference("unusual"),
        )
    ]
    if found.screened < view.analysis.n:
        sentences.append(say("unusual.sampled", n=view.analysis.n))
    return sentences


def _figure(view: View, found: Unusual) -> list[Block]:
    rows = view.analysis.rows
    if found.excess is None or found.names is None:
        return []
    named = flagged_rows(found.excess)[: 10 if rows and rows.labelled else 0]
    plot = Distances(found.excess, [(int(at), str(found.names[at])) for at in named])
    notes = [say("note.distances")]
    return [
        Figure("distances", say("caption.distances"), plot, 160, note=notes, single_column=True)
    ]


def _table(view: View, found: Unusual) -> Table:
    rows: list[list[Text]] = [
        [row_name(row.label), Number(row.within, "f1"), Number(row.off, "f1"), _culprits(row)]
        for row in found.details
    ]
    notes = [say("note.culprits")]
    if rest := found.labels[len(rows) :]:
        most = 2_000 if view.complete else _MORE_NAMED
        key = "note.other_rows" if isinstance(rest[0], str) else "note.other_numbers"
        notes.append(say(key, rows=some([str(label) for label in rest], most)))
    header = [say(f"term.{name}") for name in ("row", "within", "off", "culprits")]
    return Table(
        "unusual", say("caption.unusual"), header, rows, notes, widths=(0.2, 0.13, 0.13, 0.54)
    )


def _culprits(row: UnusualRow) -> Phrase:
    key = "both" if row.above and row.below else "above" if row.above else "below"
    return say(f"unusual.{key}", above=names(row.above), below=names(row.below))
