"""The section that argues for k."""

from collections import Counter, defaultdict

import numpy as np

from pcareport.compose.document import Block, Caution, Paragraph, Section, Table
from pcareport.compose.variance import has_bend
from pcareport.compose.view import View, common_style
from pcareport.stats.retention import bend, by_cumulative
from pcareport.text import Component, Number, Phrase, Reference, Text, say

_SLIGHT_BEND = 0.1
_NEAR_THE_LINE = 0.1
_NEAR_THE_NOISE = 0.02


def section(view: View) -> Section:
    analysis = view.analysis
    eigenvalues = analysis.fit.eigenvalues
    cautions = []
    if analysis.criteria["parallel"] == 0:
        cautions.append(Caution(10, say("caution.no_structure")))
    usual = {f"k{share}": by_cumulative(eigenvalues, share / 100) for share in (80, 90, 95)}
    error = np.sqrt(max(0.0, 1 - view.kept))
    argument = [each.text for each in cautions] + _dissent(view) + _close_calls(view)
    blocks: list[Block] = [
        Paragraph([decision(view), variance_kept(view)], "lead"),
        Paragraph(
            [
                say(
                    "choice.table_none" if view.unscaled else "choice.table",
                    table=Reference("criteria"),
                ),
                *argument,
            ]
        ),
        _criteria(view),
        Paragraph(_neighbours(view)),
        Paragraph([say("choice.rebuild", k=analysis.k, error=error), say("choice.usual", **usual)]),
    ]
    return Section("choice", blocks, cautions)


def criterion(name: str) -> Phrase:
    return say(f"criterion.{name}")


def agreeing(view: View) -> list[Phrase]:
    votes = view.analysis.criteria
    return [
        criterion(name) for name in votes if votes[name] == view.analysis.k and name != "parallel"
    ]


def decision(view: View) -> Phrase:
    analysis = view.analysis
    k, rule, votes = analysis.k, analysis.retention.rule, analysis.criteria
    if rule == "criterion":
        wish = str(analysis.settings.k)
        return say(
            "decision.criterion" if votes[wish] else "decision.none", k=k, name=criterion(wish)
        )
    if rule == "noise" and not votes["parallel"]:
        return say("decision.none", k=k, name=criterion("parallel"))
    three = {name: vote for name, vote in votes.items() if name != "parallel"}
    rival, supporters = Counter(three.values()).most_common()[0]
    cast = [say("list.vote", name=criterion(name), count=vote) for name, vote in three.items()]
    if rule == "noise" and supporters == 1:
        rule = "noise_split"
    return say(f"decision.{rule}", k=k, names=agreeing(view), rival=rival, votes=cast)


def variance_kept(view: View) -> Phrase:
    threshold = view.analysis.settings.threshold
    key = "choice.kept" if view.kept >= threshold - 1e-10 else "choice.kept_under"
    return say(key, k=view.analysis.k, kept=view.kept, threshold=threshold, rest=1 - view.kept)


def _dissent(view: View) -> list[Phrase]:
    """Each criterion that was not followed, with the reason."""
    k, rule, votes = view.analysis.k, view.analysis.retention.rule, view.analysis.criteria
    parallel = votes["parallel"]
    by_reason = defaultdict(list)
    for name, vote in votes.items():
        if vote is None or vote == k or (name == "parallel" and vote == 0):
            continue
        if rule in ("number", "criterion"):
            reason = "chosen"
        elif name == "parallel":
            reason = f"check_{rule}"
        elif parallel is not None and vote > k >= parallel:
            reason = "into_noise"
        elif parallel is not None and vote < k <= parallel:
            reason = "above_noise"
        else:
            reason = "outvoted" if rule == "majority" else "alone"
        by_reason[reason].append(say("list.vote", name=criterion(name), count=vote))
    sentences = [
        say(f"dissent.{reason}", votes=named, parallel=parallel)
        for reason, named in by_reason.items()
    ]
    if parallel == k and rule != "noise":
        sentences.insert(0, say("choice.confirmed"))
    return sentences


def _close_calls(view: View) -> list[Phrase]:
    eigenvalues, line = view.analysis.fit.eigenvalues, view.analysis.retention.kaiser_line
    sentences = []
    if has_bend(view) and bend(eigenvalues).max() < _SLIGHT_BEND:
        sentences.append(say("choice.slight_bend"))
    nearest = int(np.abs(eigenvalues - line).argmin())
    if abs(eigenvalues[nearest] - line) <= _NEAR_THE_LINE * line:
        value = _eigenvalue(view, eigenvalues[nearest])
        sentences.append(say("choice.near_line", component=Component(nearest), value=value))
    noise, parallel = view.analysis.retention.noise, view.analysis.criteria["parallel"]
    if noise is not None and parallel is not None:
        for at in range(max(parallel - 1, 0), min(parallel + 1, len(noise))):
            if abs(eigenvalues[at] - noise[at]) <= _NEAR_THE_NOISE * noise[at]:
                values = {"value": Number(eigenvalues[at], "f3"), "noise": Number(noise[at], "f3")}
                return [*sentences, say("choice.near_noise", component=Component(at), **values)]
    return sentences


def _neighbours(view: View) -> list[Phrase]:
    """What one component fewer would lose, and one more would add."""
    fit, k = view.analysis.fit, view.analysis.k
    sentences = []
    for key, smaller in (("fewer", k - 1), ("more", k)):
        if 1 <= smaller < fit.rank:
            without, within = fit.communalities(smaller), fit.communalities(smaller + 1)
            most = int((within - without).argmax())
            values = {"name": view.name(most), "without": without[most], "within": within[most]}
            total = fit.cumulative[smaller - 1 if key == "fewer" else smaller]
            sentences.append(say(f"choice.{key}", total=total, **values))
    return sentences or [say("choice.nothing_left")]


def _eigenvalue(view: View, value: float) -> Number:
    return Number(value, common_style(np.array(value)) if view.unscaled else "f3")


def _criteria(view: View) -> Table:
    analysis = view.analysis
    rules = {
        "elbow": say("rule.elbow"),
        "cumulative": say("rule.cumulative", threshold=analysis.settings.threshold),
        "kaiser": say("rule.kaiser_mean", line=_eigenvalue(view, analysis.retention.kaiser_line))
        if view.unscaled
        else say("rule.kaiser"),
        "parallel": say("rule.parallel"),
    }
    rows: list[list[Text]] = [
        [
            say(f"term.by_{name}"),
            rules[name],
            _evidence(view, name),
            "–" if vote is None else Number(vote, "int", strong=vote == analysis.k),
            say(f"weakness.{name}"),
        ]
        for name, vote in analysis.criteria.items()
    ]
    header = [say(f"term.{name}") for name in ("criterion", "rule", "evidence", "k", "weakness")]
    if view.style == "paper":
        rows, header = [row[:4] for row in rows], header[:4]
    widths = (0.2, 0.35, 0.33, 0.12) if view.style == "paper" else (0.16, 0.25, 0.26, 0.1, 0.23)
    return Table("criteria", say("caption.criteria"), header, rows, widths=widths)


def _evidence(view: View, name: str) -> Phrase:
    """The numbers on either side of a criterion's cut."""
    fit, retention = view.analysis.fit, view.analysis.retention
    vote = retention.votes[name]
    if vote is None:
        return say("evidence.not_applied")
    if name == "elbow" and not has_bend(view):
        return say("evidence.no_bend")

    def seen(at: int) -> Phrase:
        value, component = _eigenvalue(view, fit.eigenvalues[at]), Component(at)
        if name == "cumulative":
            return say("evidence.share", component=component, share=fit.cumulative[at])
        if name == "parallel" and retention.noise is not None:
            key = "evidence.above" if at < vote else "evidence.below"
            return say(
                key, component=component, value=value, noise=Number(retention.noise[at], "f3")
            )
        return say("evidence.value", component=component, value=value)

    first = vote - 2 if name == "cumulative" else vote - 1
    around = tuple(seen(at) for at in (first, first + 1) if 0 <= at < len(fit.eigenvalues))
    if name == "elbow":
        return say("evidence.bend", component=Component(vote), values=around)
    return say("list.plain", items=around)
