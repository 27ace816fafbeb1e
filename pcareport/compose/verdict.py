"""The verdict on what changed, for page 1, the terminal and the opening of its section."""

from pcareport.analysis.compare import SAME_COMPONENT
from pcareport.analysis.comparison import Comparison
from pcareport.analysis.result import Analysis
from pcareport.compose.view import View
from pcareport.text import Component, Name, Number, Phrase, names, say, some

_ODD_SIZE = 1.6  # times as many rows as before, or as few
_NEW_UNIT = 8  # times the SD


def baseline_name(comparison: Comparison) -> Phrase:
    period = comparison.baseline.period
    return say("change.nameless") if period == "DataFrame" else say("change.named", period=period)


def verdict(view: View, most: int = 1) -> list[Phrase]:
    """A headline, doubts about the data, then structure, levels, variables and names."""
    analysis, comparison = view.analysis, view.analysis.comparison
    assert comparison is not None
    since = baseline_name(comparison)
    if comparison.identical:
        return [say("change.identical", since=since)]
    headlines = {
        "changed": comparison.changed,
        "other": comparison.anything,
        "blunt": comparison.is_blunt,
        "unchanged": True,
    }
    headline = next(key for key, holds in headlines.items() if holds)
    sentences = [say(f"change.{headline}", since=since), *doubts(analysis)]
    sentences += _movers(comparison, most) + levels(comparison)
    for key, columns in (("added", comparison.added), ("removed", comparison.removed)):
        sentences += [say(f"change.{key}", columns=names(columns, 3))] * bool(columns)
    return sentences + _identities(analysis, comparison)


def doubts(analysis: Analysis) -> list[Phrase]:
    """Signs of a file that is cut short, doubled, stale or mistyped."""
    comparison = analysis.comparison
    if comparison is None or comparison.identical:
        return []
    now, before = analysis.n, comparison.baseline.n
    sentences = []
    if max(now / before, before / now) > _ODD_SIZE:
        sentences.append(say("change.size", now=now, before=before))
    if comparison.repeated >= now / 2:
        sentences.append(say("change.repeated", count=comparison.repeated, now=now))
    if wild := sum(comparison.set_aside):
        sentences.append(say("change.set_aside", count=wild, now=comparison.set_aside[1]))
    return sentences


def _movers(comparison: Comparison, most: int) -> list[Phrase]:
    moved = comparison.moved
    sentences = [say("change.moved", columns=names(moved, 4))] * (len(moved) > 1)
    for name, (lost, gained) in list(comparison.partners.items())[:most]:
        key = "switched" if lost and gained else "fell" if lost else "rose" if gained else "drifted"
        if both := tuple(other for other in lost if other in gained):
            key, lost = "reversed", both
        sentences.append(
            say(f"change.{key}", name=Name(name), fell=names(lost), rose=names(gained))
        )
    return sentences


def levels(comparison: Comparison) -> list[Phrase]:
    shifts = dict(zip(comparison.variables, comparison.shifts, strict=True))
    rescaled = [name for name, x in comparison.stretched.items() if max(x, 1 / x) > _NEW_UNIT]
    shifted = [
        say("change.shift", name=Name(name), shift=shifts[name])
        for name in comparison.shifted
        if name not in rescaled
    ]
    stretched = [
        say("change.stretch", name=Name(name), times=Number(times, "f1" if times > 1 else "num"))
        for name, times in comparison.stretched.items()
    ]
    sentences = [say("change.level")] * (not comparison.shifted)
    sentences += [say("change.shifted", items=some(shifted, 3))] * bool(shifted)
    sentences += [say("change.stretched", items=some(stretched, 3))] * bool(stretched)
    return sentences + [say("change.unit", columns=names(rescaled, 3))] * bool(rescaled)


def _identities(analysis: Analysis, comparison: Comparison) -> list[Phrase]:
    moves = [
        say("change.swap", now=Component(pair.own), before=Component(pair.other))
        for pair in comparison.matches
        if pair.own != pair.other and pair.congruence >= SAME_COMPONENT
    ]
    given = analysis.anchor.labels if analysis.anchor else {}
    withheld = any(entry not in analysis.labels.values() for entry in given.values())
    sentences = [say("change.swapped", moves=some(moves, 3))] * bool(moves)
    return sentences + [say("change.unnamed")] * withheld
