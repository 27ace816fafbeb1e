"""The part of the trust section on unusual rows."""

import numpy as np

from pcareport.analysis.parts import Dominant, Unusual, UnusualRow
from pcareport.compose.document import Block, Caution, Figure, Heading, Paragraph, Table
from pcareport.compose.view import View, row_name
from pcareport.figures.checks import Distances
from pcareport.stats.outliers import ALPHA, flagged_rows
from pcareport.text import Component, Number, Phrase, Reference, Text, names, say, some

PRINTED = 30  # labels; a PDF's attachment holds no more than the PDF shows
_MOVES_RATIO, _KEEPS_DIRECTION = 0.05, 0.9


def part(view: View) -> tuple[list[Block], list[Caution]]:
    analysis, found = view.analysis, view.analysis.unusual
    cautions = [
        Caution(8 if each.component == 0 else 6, dominance("caution.dominant", each))
        for each in analysis.dominant
    ]
    blocks: list[Block] = [Heading(say("trust.unusual"))]
    if found is None:
        return [*blocks, Paragraph([say("unusual.skipped"), *(c.text for c in cautions)])], cautions
    count = len(found.labels)
    chance = {"screened": found.screened, "expected": 2 * ALPHA * found.screened}
    sentences = [say("unusual.found" if count else "unusual.none", count=count, **chance)]
    if found.screened < analysis.n:
        sentences.append(say("unusual.sampled", n=analysis.n))
    elif found.fitted_on_sample:
        sentences.append(say("unusual.limits_sampled"))
    sentences += [caution.text for caution in cautions]
    if effect := effect_of_removal(view):
        sentences.append(effect)
        if effect.key.startswith("caution.") and not cautions:
            cautions.append(Caution(7, effect))
    if count:
        sentences.append(
            say(
                "unusual.many" if count > max(10, 0.05 * found.screened) else "unusual.kept",
                table=Reference("unusual"),
            )
        )
    blocks += [Paragraph(sentences), *_figure(view)]
    return blocks + ([_table(view, found)] if count else []), cautions


def dominance(key: str, row: Dominant) -> Phrase:
    return say(key, row=row_name(row.label), share=row.share, component=Component(row.component))


def effect_of_removal(view: View) -> Phrase | None:
    found = view.analysis.unusual
    if found is None or found.ratios_without is None or found.congruence_without is None:
        return None
    ratios, count = view.analysis.fit.ratios[: view.analysis.k], len(found.labels)
    strain = np.maximum(
        np.abs(found.ratios_without - ratios) / _MOVES_RATIO,
        (1 - found.congruence_without) / (1 - _KEEPS_DIRECTION),
    )
    at = int(np.argmax(strain > 1))
    key = "caution.outliers" if strain[at] > 1 else "unusual.harmless"
    return say(
        "caution.outliers_turn" if found.congruence_without[at] < _KEEPS_DIRECTION else key,
        count=count,
        rows=some([row_name(label) for label in found.labels], 2),
        component=Component(at),
        before=ratios[at],
        after=found.ratios_without[at],
        congruence=found.congruence_without[at],
    )


def _figure(view: View) -> list[Block]:
    rows = view.analysis.unusual
    if rows is None or rows.excess is None or rows.names is None:
        return []
    labels = [(int(at), str(rows.names[at])) for at in flagged_rows(rows.excess)[:15]]
    plot = Distances(rows.excess, labels)
    notes = [say("note.distances")]
    return [
        Figure("distances", say("caption.distances"), plot, 190, note=notes, single_column=True)
    ]


def _table(view: View, found: Unusual) -> Table:
    rows: list[list[Text]] = [
        [row_name(row.label), Number(row.within, "f1"), Number(row.off, "f1"), _culprits(row)]
        for row in found.details
    ]
    rest = [str(label) for label in found.labels[len(rows) :]]
    notes = [say("note.culprits")]
    if rest:
        most = 2_000 if view.complete else PRINTED - len(rows)
        notes.append(say("note.other_rows", rows=some(rest, most)))
    header = [say(f"term.{name}") for name in ("row", "within", "off", "culprits")]
    return Table(
        "unusual", say("caption.unusual"), header, rows, notes, widths=(0.2, 0.13, 0.13, 0.54)
    )


def _culprits(row: UnusualRow) -> Phrase:
    key = "both" if row.above and row.below else "above" if row.above else "below"
    return say(f"unusual.{key}", above=names(row.above), below=names(row.below))
