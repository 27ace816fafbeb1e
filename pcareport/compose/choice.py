"""The argument for k."""

import numpy as np

from pcareport.analysis.argument import Step
from pcareport.compose.document import Table
from pcareport.compose.view import View, common_style
from pcareport.text import Component, Number, Phrase, Text, say


def criterion(name: str) -> Phrase:
    return say(f"criterion.{name}")


def decision(view: View) -> Phrase:
    analysis, rivals = view.analysis, view.analysis.argument.rivals
    k, rule, votes = analysis.k, analysis.retention.rule, analysis.criteria
    followed = {"criterion": str(analysis.settings.k), "noise": "parallel"}.get(rule)
    if followed and not votes[followed]:
        return say("decision.none", k=k, name=criterion(followed))
    if followed and rule == "criterion":
        return say("decision.criterion", k=k, name=criterion(followed))
    if rule == "noise" and rivals:
        return say("decision.noise", k=k, rival=votes[rivals[0]])
    cast = _votes(view, [name for name in votes if name != "parallel"])
    key = "decision.noise_split" if rule == "noise" else f"decision.{rule}"
    return say(key, k=k, names=[criterion(name) for name in analysis.argument.agreeing], votes=cast)


def reasons(view: View) -> list[Phrase]:
    """Each criterion that was not followed, with the reason; then the close calls."""
    analysis, argument = view.analysis, view.analysis.argument
    parallel, retention = analysis.criteria["parallel"], analysis.retention
    sentences = []
    if parallel == analysis.k and retention.rule != "noise":
        sentences.append(say("choice.confirmed"))
    if retention.rule == "noise" and argument.rivals == ("elbow", "kaiser"):
        sentences.append(say("choice.err_together"))
    sentences += [
        say(f"dissent.{reason}", votes=_votes(view, names), parallel=parallel)
        for reason, names in argument.dissent.items()
    ]
    if not argument.reaches_threshold:
        sentences.append(say("choice.under", threshold=analysis.settings.threshold))
    if retention.noise_kind != "normal":
        sentences.append(say(f"choice.{retention.noise_kind}"))
    if argument.bend == "slight":
        sentences.append(say("choice.slight_bend"))
    if (at := argument.near_line) is not None:
        sentences.append(say("choice.near_line", **_component(view, at)))
    if (at := argument.near_noise) is not None:
        sentences.append(say("choice.near_noise", **_component(view, at)))
    return sentences


def stakes(view: View) -> list[Phrase]:
    """What one component fewer would lose, one more would add, and other purposes need."""
    argument = view.analysis.argument

    def step(key: str, step: Step) -> Phrase:
        name = view.name(step.variable)
        return say(key, total=step.kept, name=name, without=step.without, within=step.within)

    steps = {"choice.fewer": argument.fewer, "choice.more": argument.more}
    sentences = [step(key, each) for key, each in steps.items() if each]
    if not sentences:
        return [say("choice.nothing_left")]
    k80, k90, k95 = argument.usual
    return [*sentences, say("choice.usual", k80=k80, k90=k90, k95=k95)]


def criteria_table(view: View) -> Table:
    analysis = view.analysis
    line = _eigenvalue(view, analysis.retention.kaiser_line)
    rules = {
        "elbow": say("rule.elbow"),
        "cumulative": say("rule.cumulative", threshold=analysis.settings.threshold),
        "kaiser": say("rule.kaiser_mean", line=line) if view.unscaled else say("rule.kaiser"),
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


def _votes(view: View, names: list[str]) -> list[Phrase]:
    votes = view.analysis.criteria
    return [say("list.vote", name=criterion(name), count=votes[name]) for name in names]


def _eigenvalue(view: View, value: float) -> Number:
    return Number(value, common_style(np.array(value)) if view.unscaled else "f3")


def _component(view: View, at: int) -> dict[str, Text]:
    fit, noise = view.analysis.fit, view.analysis.retention.noise
    return {
        "component": Component(at),
        "value": _eigenvalue(view, fit.eigenvalues[at]),
        "share": Number(fit.cumulative[at], "pct1"),
        "noise": "" if noise is None else Number(noise[at], "f3"),
    }


def _evidence(view: View, name: str) -> Phrase:
    """The numbers on either side of a criterion's cut."""
    vote = view.analysis.criteria[name]
    if vote is None:
        return say("evidence.not_applied")
    if name == "elbow" and view.analysis.argument.bend == "none":
        return say("evidence.no_bend")
    keys = {"cumulative": ("share", "share"), "parallel": ("above", "below")}
    first = vote - 2 if name == "cumulative" else vote - 1
    around = tuple(
        say(f"evidence.{key}", **_component(view, at))
        for at, key in enumerate(keys.get(name, ("value", "value")), first)
        if 0 <= at < len(view.analysis.fit.eigenvalues)
    )
    if name == "elbow":
        return say("evidence.bend", component=Component(vote), values=around)
    return say("list.plain", items=around)
