"""The results of a paper, which cite every table and figure."""

from collections.abc import Sequence

import numpy as np

from pcareport.analysis.parts import Groups
from pcareport.compose.choice import criterion
from pcareport.compose.document import Figure, Section, Table
from pcareport.compose.trust import p_value
from pcareport.compose.verdict import baseline_name
from pcareport.compose.view import View, common_style, row_name
from pcareport.stats.groups import FTest
from pcareport.text import Component, Name, Number, Phrase, Reference, names, say, some

Sentences = list[Phrase]
_MOST_DESCRIBED = 8  # components
_LEADING = 3  # variables of each

# The report's sections in the order in which the results take them up.
TOPICS = ("data", "variance", "loadings", "trust", "groups", "types", "ranking", "change")


def exhibits(sections: Sequence[Section], topic: str) -> list[Table | Figure]:
    return [
        block
        for section in sections
        if section.name == topic
        for block in section.blocks
        if isinstance(block, Table | Figure) and block.caption
    ]


def paragraphs(view: View, sections: Sequence[Section]) -> list[Sentences]:
    def shown(topic: str, kinds: tuple[type, ...] = (Table, Figure)) -> Sentences:
        own = exhibits(sections, topic)
        cited = [each for one in kinds for each in _cited([b for b in own if isinstance(b, one)])]
        key = f"shown.{topic}_figures" if Table not in kinds else f"shown.{topic}"
        return [say(key, exhibits=cited)] if cited else []

    told = [
        [*shown("data"), *_adequacy(view), *_retention(view), *shown("variance")],
        [
            *shown("loadings", (Table,)),
            *_components(view),
            *_reliability(view),
            *shown("loadings", (Figure,)),
        ],
        [*_interval(view), *_unusual(view), *shown("trust")],
        [*_groups(view), *shown("groups")],
        [*_types(view), *shown("types"), *_ranking(view), *shown("ranking")],
        [*_comparison(view), *shown("change")],
    ]
    return [paragraph for paragraph in told if paragraph]


def _cited(exhibits: Sequence[Table | Figure]) -> list[Reference | Phrase]:
    """Their numbers follow each other."""
    references = [Reference(each.name) for each in exhibits]
    if len(references) > 2:
        return [say("shown.run", first=references[0], last=references[-1])]
    return [*references]


def _adequacy(view: View) -> Sentences:
    test = view.analysis.adequacy
    if test is None:
        return []
    key = "results.inadequate" if view.analysis.checks.uncorrelated else "results.adequacy"
    return [say(key, kmo=test.kmo, chi2=test.chi2, df=str(test.df), p=p_value(test.p))]


def _retention(view: View) -> Sentences:
    analysis, k = view.analysis, view.analysis.k
    rule, votes = analysis.retention.rule, analysis.criteria
    candidates = {"number": [], "criterion": [str(analysis.settings.k)]}.get(rule, list(votes))
    followed = [criterion(name) for name in candidates if votes[name] == k]
    eigenvalues = analysis.fit.eigenvalues[:k]
    style = common_style(eigenvalues) if view.unscaled else "f3"
    listed = some([Number(value, style) for value in eigenvalues], _MOST_DESCRIBED)
    kept = {"k": k, "eigenvalues": listed, "kept": view.kept}
    if rule == "unanimous" and set(votes.values()) <= {k, None}:
        return [say("results.unanimous", **kept), *_close_call(view)]
    return [
        say("results.votes_none" if view.unscaled else "results.votes", **votes),
        say("results.followed" if followed else "results.kept", names=followed, **kept),
        *_close_call(view),
    ]


def _close_call(view: View) -> Sentences:
    at, noise = view.analysis.argument.near_noise, view.analysis.retention.noise
    if at is None or noise is None:
        return []
    value = view.analysis.fit.eigenvalues[at]
    return [say("results.near_noise", component=Component(at), value=value, noise=noise[at])]


def _components(view: View) -> Sentences:
    rotation, k = view.analysis.rotation, view.analysis.k
    told = [_component(view, at) for at in range(min(k, _MOST_DESCRIBED))]
    if rotation and rotation.is_oblique:
        between = rotation.correlations[np.triu_indices(k, 1)]
        key = "results.oblique" if k > 2 else "results.oblique_two"
        told.append(say(key, low=between.min(), high=between.max()))
    return told


def _component(view: View, at: int) -> Phrase:
    axes = view.final
    poles = axes.poles[at]

    def end(way: int) -> Sentences:
        """The strongest variables; of ordered ones, the run around the peak."""
        variables = poles.variables(way)
        strongest = sorted(variables, key=lambda each: -abs(axes.strength[each, at]))[:_LEADING]
        values = [view.loading(axes, each, at) for each in strongest]
        if view.ordered and len(variables) > _LEADING and poles.kind != "size":
            first, last = view.name(variables[0]), view.name(variables[-1])
            return [say("results.span", first=first, last=last, value=values[0])]
        return [
            say("results.valued", name=view.name(each), value=value)
            for each, value in zip(strongest, values, strict=True)
        ]

    subject = {"component": axes.component(at), "ratio": axes.shares[at]}
    if poles.kind == "contrast":
        return say("results.contrast", high=end(1), low=end(-1), **subject)
    key = "results.size" if poles.kind == "size" else "results.component"
    return say(key, items=end(poles.main), **subject)


def _reliability(view: View) -> Sentences:
    items = [
        say(
            "results.scale",
            component=view.final.component(scale.component),
            alpha=scale.alpha,
            count=len(scale.variables),
        )
        for scale in view.analysis.reliability
    ]
    return [say("results.alpha", items=items)] if items else []


def _interval(view: View) -> Sentences:
    analysis, stability = view.analysis, view.analysis.stability
    if stability is None:
        return []
    low, high = stability.ratios[:, 0]
    share = {"component": Component(0), "ratio": analysis.fit.ratios[0]}
    key = "results.interval_unrotated" if analysis.rotation else "results.interval"
    told = [say(key, low=100 * low, high=high, **share)]
    if stability.same_k is not None and not analysis.checks.shaky_k:
        told.append(say("results.same_k", share=stability.same_k, k=analysis.k))
    return told


def _unusual(view: View) -> Sentences:
    unusual, removal = view.analysis.unusual, view.analysis.checks.removal
    if unusual is None:
        return []
    if not (count := len(unusual.labels)):
        return [say("results.no_outliers")]
    told = [say("results.outliers", count=count, screened=unusual.screened)]
    if removal and removal.effect == "harmless":  # any other effect is a limitation
        effect = {"component": Component(0), "before": removal.before, "after": removal.after}
        told.append(say("results.without", count=count, congruence=removal.congruence, **effect))
    return told


def _groups(view: View) -> Sentences:
    told = [each for groups in view.analysis.groupings for each in _differences(view, groups)]
    for column, link in view.analysis.scales.items():
        if (at := link.clearest) is None:
            told.append(say("results.unrelated", column=Name(column)))
        else:
            values = {"component": view.final.component(at), "r": link.correlations[at]}
            told.append(
                say("results.related", column=Name(column), p=p_value(link.p[at]), **values)
            )
    return told


def _differences(view: View, groups: Groups) -> Sentences:
    effects, column = groups.final, Name(groups.column)
    if effects.overall is None:
        return []
    key = "results.groups_differ" if effects.differ else "results.groups_alike"
    told = [say(key, column=column, test=_f(effects.overall))]
    if effects.significant:
        at = effects.significant[0]
        means = effects.means[:, at]
        told.append(
            say(
                "results.groups_most",
                component=view.final.component(at),
                test=_f(effects.tests[at]),
                share=effects.between[at],
                high=Name(groups.names[means.argmax()]),
                low=Name(groups.names[means.argmin()]),
            )
        )
    return told


def _f(test: FTest) -> Phrase:
    df1, df2 = (f"{freedom:.1f}".removesuffix(".0") for freedom in (test.df1, test.df2))
    return say("results.f", df1=df1, df2=df2, f=test.f, p=p_value(test.p))


def _types(view: View) -> Sentences:
    types = view.analysis.types
    if types is None:
        return []
    found = say("results.types", count=types.count, sizes=types.sizes, width=types.silhouette)
    return [found, say(f"results.types_{types.sharpness}")]


def _ranking(view: View) -> Sentences:
    ranking = view.analysis.ranking
    if ranking is None or not ranking.rows:
        return []
    first, last = ranking.rows[0], ranking.rows[-1]
    return [
        say(
            "results.ranking",
            component=Component(ranking.index, ranking.prefix),
            first=row_name(first.label),
            highest=first.standard,
            last=row_name(last.label),
            lowest=last.standard,
        )
    ]


def _comparison(view: View) -> Sentences:
    comparison = view.analysis.comparison
    if comparison is None:
        return []
    told = [say(f"results.verdict_{comparison.verdict}", since=baseline_name(comparison))]
    if comparison.units:
        told.append(say("results.units", columns=names([*comparison.units])))
    if unshared := [*comparison.added, *comparison.removed]:
        told.append(say("results.unshared", columns=names(unshared)))
    if comparison.shifted:
        told.append(say("results.shifted", items=names(comparison.shifted, _MOST_DESCRIBED)))
    if comparison.stretched_beyond_level:
        told.append(say("results.stretched", columns=names([*comparison.stretched_beyond_level])))
    if comparison.rows_jumped:
        told.append(say("results.jumped", rows=names(comparison.rows_jumped)))
    if comparison.rows_gone or comparison.rows_new:
        gone, new = len(comparison.rows_gone), len(comparison.rows_new)
        told.append(say("results.turnover", gone=gone, new=new))
    if comparison.movement.is_blunt:
        return [*told, say("results.blunt")]
    key = "results.changed" if comparison.changed else "results.unchanged"
    return [*told, say(key, columns=names(comparison.moved))]
