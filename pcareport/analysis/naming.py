"""Keep the user's name on the component that it was meant for, whatever its number is now."""

import re

from pcareport.analysis.compare import SAME_COMPONENT, in_common
from pcareport.analysis.comparison import Anchor
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Labels
from pcareport.analysis.result import Analysis
from pcareport.stats.matching import match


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
