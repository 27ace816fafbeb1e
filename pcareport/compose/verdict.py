"""The verdict and what moved, in sentences: for page 1, the terminal and the section."""

from collections.abc import Sequence

from pcareport.analysis.comparison import SAME_COMPONENT, Comparison, Level, RowMove
from pcareport.analysis.new_rows import unit_doubts
from pcareport.analysis.result import Analysis
from pcareport.compose.types import name_of
from pcareport.compose.view import View
from pcareport.stats.periods.levels import MATERIAL_GROWTH, MATERIAL_SHIFT
from pcareport.text import Component, Name, Number, Phrase, Text, names, say, some

Sentences = list[Phrase]
_NAMED = 3


def baseline_name(comparison: Comparison) -> Phrase:
    return _period(comparison.baseline.period)


def _period(name: str) -> Phrase:
    if name == "DataFrame":
        return say("change.nameless")
    return say("change.year" if name.isdecimal() else "change.named", period=name)


def conclusion(comparison: Comparison) -> Phrase:
    since = baseline_name(comparison)
    if comparison.identical:
        return say("change.identical", since=since)
    if comparison.is_only_seasonal:
        return say("change.verdict_seasonal", since=since)
    return say(f"change.verdict_{comparison.verdict}", since=since)


def verdict(view: View) -> Sentences:
    """All of it as one paragraph; nothing without a baseline."""
    comparison = view.analysis.comparison
    if comparison is None:
        return []
    headline, points = news(view, comparison)
    return [*headline, *(sentence for point in points for sentence in point)]


def news(view: View, comparison: Comparison) -> tuple[Sentences, list[Sentences]]:
    """A headline, which is the verdict with its first reason, and then the other points."""
    if comparison.identical:
        return [conclusion(comparison)], []
    shifts, drift = _shifts(view, comparison), _drifts(view, comparison)
    has_new_shifts = set(comparison.shifted) != set(comparison.seasonal)
    is_blunt = comparison.movement.is_blunt
    # Each point, and whether it is a reason for the verdict.
    points = [
        (new_units(comparison), True),
        (shifts, has_new_shifts or comparison.is_only_seasonal),
        (unsure(view, comparison), comparison.verdict == "unknown"),
        (_jumps(view, comparison), True),
        ([] if shifts else _total(view, comparison), False),
        (_movers(view, comparison), False),
        (comings_and_goings(comparison, _NAMED), bool(comparison.rows_gone)),
        (standings(view, comparison, _NAMED), False),
        (spreads(comparison), not comparison.changed),
        (structure(comparison, 1), comparison.changed or (is_blunt and not comparison.anything)),
        (_columns(comparison), True),
        (drift, comparison.verdict == "unchanged"),
        (_on_the_year(view, comparison), False),
        (identities(view.analysis, comparison), False),
        (doubts(view.analysis), comparison.lost_pairing and not comparison.anything),
    ]
    reason = next((point for point, is_reason in points if point and is_reason), [])
    rest = [point for point, _ in points if point and point is not reason]
    if comparison.verdict != "changed" or comparison.is_only_seasonal or not reason:
        return [conclusion(comparison), *reason], rest
    opening = say("change.because", since=baseline_name(comparison), reason=reason[0])
    return [opening, *reason[1:]], rest


def doubts(analysis: Analysis) -> Sentences:
    """Signs of a file that is cut short, doubled, stale or mistyped, or of a gap in the history."""
    comparison = analysis.comparison
    if comparison is None or comparison.identical:
        return []
    now, before = analysis.n, comparison.baseline.n
    sentences = []
    if comparison.lost_pairing:
        sentences.append(say("change.lost_pairing"))
    if comparison.is_odd_size(now):
        sentences.append(say("change.size", now=now, before=before))
    if comparison.is_stale(now):
        sentences.append(say("change.repeated", count=comparison.repeated, now=now))
    if wild := sum(comparison.set_aside):
        sentences.append(say("change.set_aside", count=wild, now=comparison.set_aside[1]))
    if wanted := comparison.wanted_period:
        sentences.append(say("change.not_stored", wanted=wanted, since=baseline_name(comparison)))
    return sentences


def new_units(comparison: Comparison) -> Sentences:
    return unit_doubts(comparison.units, len(comparison.variables))


def _total(view: View, comparison: Comparison) -> Sentences:
    growth = comparison.total_growth
    if growth is None or not view.analysis.recipe.adds_up:
        return []
    key = "change.total_paired" if comparison.paired else "change.total"
    amount, rows = Name(view.analysis.recipe.pivot[2]), view.counted(comparison.paired)
    return [say(key, amount=amount, rows=rows, growth=100 * growth)]


def _columns(comparison: Comparison) -> Sentences:
    renamed, sentences = comparison.renamed, []
    for old, new in list(renamed.items())[:_NAMED]:
        sentences.append(say("change.renamed", old=Name(old), new=Name(new)))
    if added := [name for name in comparison.added if name not in renamed.values()]:
        sentences.append(say("change.added", columns=names(added, _NAMED)))
    if removed := [name for name in comparison.removed if name not in renamed]:
        sentences.append(say("change.removed", columns=names(removed, _NAMED)))
    return sentences


def _shifts(view: View, comparison: Comparison) -> Sentences:
    shifted = comparison.levels_of([n for n in comparison.shifted if n not in comparison.units])
    if not shifted:
        return []
    sentences = []
    for way in dict.fromkeys(level.way for level in shifted):
        own = [level for level in shifted if level.way == way]
        if len(own) == len(comparison.variables) > _NAMED:
            sentences.append(say(f"change.all_{way}", count=len(own), items=_items(view, own[:2])))
        elif len(own) == 1 and (share := abs(own[0].growth or 0)) >= MATERIAL_GROWTH:
            sentences.append(
                say(f"change.level_{way}", name=_variable(view, own[0].name), share=share)
            )
        else:
            sentences.append(say(f"change.levels_{way}", items=_items(view, own)))
    is_general = len(shifted) == len(comparison.variables) and len(sentences) == 1
    total = _total(view, comparison)
    sentences = [*total, *sentences] if is_general else [*sentences, *total]
    first = shifted[0]
    if comparison.paired and max(first.rose, first.fell) == comparison.paired:
        rows = view.counted(comparison.paired)
        sentences.append(
            say(f"change.everywhere_{first.way}", name=_variable(view, first.name), rows=rows)
        )
    if comparison.seasonal and not comparison.is_only_seasonal:
        sentences.append(say("change.seasonal", columns=names(comparison.seasonal, _NAMED)))
    return sentences


def unsure(view: View, comparison: Comparison) -> Sentences:
    if not comparison.unsure:
        return []
    sentences = [say("change.unsure", items=_items(view, comparison.levels_of(comparison.unsure)))]
    if not comparison.paired and not comparison.serial:
        sentences.append(say("change.unpaired", noun=view.noun))
    return sentences


def spreads(comparison: Comparison) -> Sentences:
    items = [
        say("change.stretch", name=Name(name), times=Number(times, "f1" if times > 1 else "f2"))
        for name, times in comparison.stretched_beyond_level.items()
    ]
    return [say("change.stretched", items=some(items, _NAMED))] if items else []


def _on_the_year(view: View, comparison: Comparison) -> Sentences:
    year_ago = comparison.year_ago
    if year_ago is None or year_ago.period == comparison.baseline.period:
        return []
    if not year_ago.shifted:
        return [say("change.on_year_steady", period=_period(year_ago.period))]
    told = {level.name for drift in comparison.drifts for level in drift.levels}
    each = {level.name: level for level in year_ago.levels}
    if moved := [each[name] for name in year_ago.shifted if name not in told]:
        return [say("change.on_year", period=_period(year_ago.period), items=_items(view, moved))]
    return []


def _drifts(view: View, comparison: Comparison) -> Sentences:
    return [
        say("change.drift", period=_period(each.period), items=_items(view, each.levels))
        if each.levels
        else say(
            "change.structure_drift", period=_period(each.period), columns=names(each.moved, _NAMED)
        )
        for each in comparison.drifts
    ]


def _jumps(view: View, comparison: Comparison) -> Sentences:
    match comparison.jumps:
        case (RowMove(name, None, float(growth)),):
            key = "change.row_rose" if growth > 0 else "change.row_fell"
            return [say(key, name=Name(name), share=abs(growth), noun=view.noun)]
    told = {move.name: _row_item(move) for move in comparison.jumps}
    items = [told.get(label, Name(label)) for label in comparison.rows_jumped]
    return [say("change.jumped", items=some(items, _NAMED), noun=view.noun)] if items else []


def _movers(view: View, comparison: Comparison) -> Sentences:
    parts = []
    for way, moves in (("rose", comparison.rises), ("fell", comparison.falls)):
        if others := [move for move in moves if move.name not in comparison.rows_jumped]:
            parts.append(say(f"change.{way}_most", items=list(map(_row_item, others[:2]))))
    key = "change.other_movers" if comparison.rows_jumped else "change.movers"
    measure = say("change.by_total" if view.analysis.recipe.adds_up else "change.by_mean")
    return [say(key, parts=tuple(parts), noun=view.noun, measure=measure)] if parts else []


def standings(view: View, comparison: Comparison, most: int) -> Sentences:
    sentences = []
    if ranks := [
        say("change.rank", name=Name(move.name), before=move.before, after=move.after)
        for move in comparison.ranks[:most]
    ]:
        sentences.append(say("change.ranks", items=ranks))
    if types := [
        say(
            "change.type",
            name=Name(m.name),
            before=name_of(view, m.before),
            after=name_of(view, m.after),
        )
        for m in comparison.types
    ]:
        sentences.append(say("change.types", items=some(types, most)))
    return sentences


def comings_and_goings(comparison: Comparison, most: int) -> Sentences:
    return [
        say(f"change.{key}", items=names(labels, most))
        for key, labels in (("gone", comparison.rows_gone), ("new", comparison.rows_new))
        if labels
    ]


def structure(comparison: Comparison, most: int) -> Sentences:
    if comparison.movement.is_blunt:
        return [say("change.blunt_serial" if comparison.serial else "change.blunt")]
    if not comparison.changed:
        return [say("change.unchanged")]
    sentences = [say("change.changed", columns=names(comparison.moved, _NAMED))]
    for name, (lost, gained) in list(comparison.partners.items())[:most]:
        key = "switched" if lost and gained else "fell" if lost else "rose" if gained else "drifted"
        if both := tuple(other for other in lost if other in gained):
            key, lost = "reversed", both
        sentences.append(
            say(f"change.{key}", name=Name(name), fell=names(lost), rose=names(gained))
        )
    return sentences


def identities(analysis: Analysis, comparison: Comparison) -> Sentences:
    sentences = []
    if moves := [
        say("change.swap", now=Component(pair.own), before=Component(pair.other))
        for pair in comparison.matches
        if pair.own != pair.other and pair.congruence >= SAME_COMPONENT
    ]:
        sentences.append(say("change.swapped", moves=some(moves, _NAMED)))
    given = analysis.anchor.labels if analysis.anchor else {}
    if any(entry not in analysis.labels.values() for entry in given.values()):
        sentences.append(say("change.unnamed"))
    return sentences


def _items(view: View, levels: Sequence[Level]) -> object:
    items = [
        say("change.item", name=_variable(view, each.name), change=_amount(each)) for each in levels
    ]
    return some(items, _NAMED)


def _variable(view: View, name: str) -> Text:
    """So that a fall in a share is not read as a fall in sales."""
    recipe = view.analysis.recipe
    if recipe.transform == "share":
        return say("change.share_of", name=Name(name))
    if recipe.transform not in (None, "log", "log1p"):
        return say("change.transformed", name=Name(name))
    return say("change.per", name=Name(name), per=Name(recipe.per)) if recipe.per else Name(name)


def _row_item(move: RowMove) -> Phrase:
    if move.variable is None:
        return say("change.item", name=Name(move.name), change=_amount(move))
    variable = Name(move.variable)
    return say("change.row_item", name=Name(move.name), variable=variable, change=_amount(move))


def _amount(move: Level | RowMove) -> Phrase:
    if move.growth is None or (abs(move.growth) < 0.005 and abs(move.shift) >= MATERIAL_SHIFT):
        return say("change.in_sds", value=move.shift)
    key = "change.percent" if abs(move.growth) >= 0.0995 else "change.small_percent"
    return say(key, value=100 * move.growth)
