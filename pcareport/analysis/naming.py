"""Keep a component's sign and the user's name for it, whatever its number is now."""

import re
from dataclasses import replace

from pcareport.analysis.comparison import SAME_COMPONENT, Anchor, in_common
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Labels
from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError, examples
from pcareport.stats.matching import match, signs_following
from pcareport.text import say

_PRACTICALLY_EQUAL = 0.95


def is_component(name: str) -> bool:
    return bool(re.fullmatch(r"[PR]C[1-9]\d*", name))


def names_for(
    analysis: Model, labels: Labels, baseline: Analysis | None
) -> tuple[Labels, Anchor | None]:
    named = {name: entry for name, entry in labels.items() if is_component(name)}
    if baseline is None:
        return labels, _anchor(analysis, named) if named else None
    earlier = baseline.anchor
    # Unchanged names still mean what they first meant; new ones were written for the baseline.
    if earlier and (not named or earlier.labels == named):
        anchor = earlier
    else:
        anchor = _anchor(baseline, named)
    others = {name: entry for name, entry in labels.items() if name not in named}
    return others | _carried(anchor, analysis), anchor


def _anchor(analysis: Model, named: Labels) -> Anchor:
    loadings = {"PC": analysis.fit.correlations(analysis.shown + 1)}
    if analysis.rotation:
        loadings["RC"] = analysis.rotation.loadings / analysis.fit.spread[:, None]
    return Anchor(named, tuple(analysis.variables), loadings)


def _carried(anchor: Anchor, analysis: Model) -> Labels:
    ours, theirs = in_common(analysis.variables, anchor.variables)
    carried = {}
    for prefix, loadings in _anchor(analysis, {}).loadings.items():
        if prefix in anchor.loadings:
            for pair in match(loadings[ours], anchor.loadings[prefix][theirs]):
                entry = anchor.labels.get(f"{prefix}{pair.other + 1}")
                if entry and pair.congruence >= SAME_COMPONENT:
                    carried[f"{prefix}{pair.own + 1}"] = entry
    return carried


def follow_signs(analysis: Model, baseline: Analysis) -> Model:
    _check_comparable(analysis, baseline)
    ours, theirs = in_common(analysis.variables, baseline.variables)
    count = max(analysis.shown, baseline.shown)
    own = analysis.fit.correlations(count)
    pairs = match(own[ours], baseline.fit.correlations(count)[theirs])
    if anchor := baseline.anchor:
        # So that one freak period cannot turn a component round for good, the first also counts.
        mine, first = in_common(analysis.variables, anchor.variables)
        earliest = match(own[mine], anchor.loadings["PC"][first])
        sure = [pair for pair in pairs if abs(pair.congruence) >= _PRACTICALLY_EQUAL]
        pairs += [pair for pair in earliest if abs(pair.congruence) >= SAME_COMPONENT] + sure
    signs = signs_following(pairs, own.shape[1])
    rotation = analysis.rotation
    if rotation:
        rotation = replace(rotation, matrix=rotation.matrix * signs[: analysis.k, None])
        if baseline.rotation:
            rotated = match(rotation.loadings[ours], baseline.rotation.loadings[theirs])
            rotation = rotation.with_signs(signs_following(rotated, rotation.loadings.shape[1]))
    return replace(analysis, fit=analysis.fit.with_signs(signs), rotation=rotation)


def _check_comparable(analysis: Model, baseline: Analysis) -> None:
    if len(set(analysis.variables) & set(baseline.variables)) < 2:
        theirs, ours = examples(baseline.variables, 5), examples(analysis.variables, 5)
        raise PcaReportError(say("error.other_variables", theirs=theirs, ours=ours))
    if option := differing_option(analysis, baseline):
        raise PcaReportError(say("error.other_option", option=option))


def differing_option(analysis: Model, other: Model) -> str | None:
    """An option under which the two periods' numbers would mean different things."""
    shared = set(analysis.variables) & set(other.variables)
    now, then = analysis.recipe, other.recipe
    same = {
        "--scale": analysis.settings.scale == other.settings.scale,
        "--correlation": analysis.settings.correlation == other.settings.correlation,
        "--log": set(now.logged) & shared == set(then.logged) & shared,
        "--per": now.per == then.per,
        "--transform": now.transform == then.transform,
    }
    return next((option for option, holds in same.items() if not holds), None)
