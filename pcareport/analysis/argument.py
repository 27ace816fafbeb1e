"""The case for k: why each criterion was not followed, which were close, what is at stake."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.analysis.model import Model
from pcareport.stats.retention import bend, by_cumulative

Reason = Literal[
    "chosen", "check_majority", "check_unanimous", "into_noise", "above_noise", "outvoted", "alone"
]

_SLIGHT_BEND = 0.1
_NEAR_THE_LINE = 0.1
_NEAR_THE_NOISE = 0.02


@dataclass(frozen=True)
class Step:
    """Keeping one component fewer or more."""

    kept: float  # of the variance
    variable: int  # the one that it matters most to
    without: float  # that variable's communality, without the component in question
    within: float


@dataclass(frozen=True)
class Argument:
    agreeing: tuple[str, ...]  # of the three criteria, those that give k
    rivals: tuple[str, ...]  # two of the three that agree on another number
    dissent: dict[Reason, list[str]]  # the criteria that were not followed, by the reason
    reaches_threshold: bool
    bend: Literal["none", "slight", "clear"]
    near_line: int | None  # a component that only just passes or fails Kaiser's criterion
    near_noise: int | None
    fewer: Step | None
    more: Step | None
    usual: tuple[int, ...]  # the components needed for 80, 90 and 95 % of the variance


def argue(model: Model) -> Argument:
    fit, k, votes = model.fit, model.k, model.retention.votes
    three = {name: vote for name, vote in votes.items() if name != "parallel"}
    others = [vote for vote in three.values() if vote != k]
    dissent: dict[Reason, list[str]] = {}
    for name, vote in votes.items():
        if vote is not None and vote != k and (name, vote) != ("parallel", 0):
            dissent.setdefault(_reason(model, name, vote), []).append(name)
    depth = bend(fit.eigenvalues).max()
    off_line = np.abs(fit.eigenvalues / model.retention.kaiser_line - 1)
    return Argument(
        agreeing=tuple(name for name, vote in three.items() if vote == k),
        rivals=tuple(name for name, vote in three.items() if others.count(vote) == 2),
        dissent=dissent,
        reaches_threshold=bool(fit.cumulative[k - 1] >= model.settings.threshold - 1e-10),
        bend="clear" if depth >= _SLIGHT_BEND else "slight" if depth > 1e-9 else "none",
        near_line=int(off_line.argmin()) if off_line.min() <= _NEAR_THE_LINE else None,
        near_noise=_near_noise(model),
        fewer=_step(model, k - 1, k - 1) if k > 1 else None,
        more=_step(model, k, k + 1) if k < fit.rank else None,
        usual=tuple(by_cumulative(fit.eigenvalues, share) for share in (0.8, 0.9, 0.95)),
    )


def _reason(model: Model, name: str, vote: int) -> Reason:
    k, rule, parallel = model.k, model.retention.rule, model.retention.votes["parallel"]
    if rule in ("number", "criterion"):
        return "chosen"
    if name == "parallel":
        return "check_majority" if rule == "majority" else "check_unanimous"
    if parallel is not None and vote > k >= parallel:
        return "into_noise"
    if parallel is not None and vote < k <= parallel:
        return "above_noise"
    return "outvoted" if rule == "majority" else "alone"


def _near_noise(model: Model) -> int | None:
    noise, passed = model.retention.noise, model.retention.votes["parallel"]
    if noise is None or passed is None:
        return None
    near = np.abs(model.fit.eigenvalues - noise) <= _NEAR_THE_NOISE * noise
    return next((at for at in (passed - 1, passed) if 0 <= at < len(near) and near[at]), None)


def _step(model: Model, component: int, count: int) -> Step:
    fit = model.fit
    without, within = fit.communalities(component), fit.communalities(component + 1)
    most = int((within - without).argmax())
    return Step(float(fit.cumulative[count - 1]), most, without[most], within[most])
