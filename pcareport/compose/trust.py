"""The section on how far to trust the result: adequacy, stability and groups."""

import re

import numpy as np

from pcareport.compose import unusual
from pcareport.compose.document import Block, Caution, Heading, Paragraph, Section, Table
from pcareport.compose.scores import group_finding
from pcareport.compose.view import View
from pcareport.stats.groups import MOST_COMPARED
from pcareport.stats.stability import Stability, too_close
from pcareport.text import Component, Name, Number, Phrase, Reference, Text, names, say, some

_POOR_KMO = 0.5
_KMO_GRADES = ((0.8, "good"), (0.6, "fair"), (_POOR_KMO, "low"), (0.0, "poor"))
_FEW_ROWS = 3  # per variable
_SHAKY_K = 0.5
_DATE = re.compile(r"(19|20)\d\d(?![\d,])|[HRS令平昭]\D?\d+[.年]|\d\d?/\d\d?/\d\d")
Part = tuple[list[Block], list[Caution]]


def section(view: View) -> Section:
    blocks: list[Block] = []
    cautions: list[Caution] = []
    topics = []
    parts = {
        "adequacy": _adequacy,
        "stability": _stability,
        "unusual": unusual.part,
        "groups": _groups,
    }
    for name, part in parts.items():
        found, raised = part(view)
        topics += [say(f"topic.{name}")] if raised else []
        blocks += found
        cautions += raised
    lead = [say("trust.doubts", topics=topics) if topics else say("trust.sound")]
    if stability := view.analysis.stability:
        low, high = stability.ratios[:, 0]
        lead.insert(
            0, say("trust.lead", ratio=view.analysis.fit.ratios[0], low=100 * low, high=high)
        )
    lead += [say("trust.imputed")] * bool(view.analysis.imputer)
    return Section("trust", [Paragraph(lead, "lead"), *blocks], cautions)


def bartlett_p(p: float) -> Phrase:
    return say("list.p_below") if p < 0.001 else say("list.p_equal", p=p)


def _adequacy(view: View) -> Part:
    analysis, adequacy = view.analysis, view.analysis.adequacy
    each = analysis.n / view.p
    sentences, cautions = [say("trust.rows", each=Number(each, "f1" if each >= 1 else "num"))], []
    if each < _FEW_ROWS or analysis.n < 20:
        gravity = 6 if analysis.n > view.p else 0  # a wide table already has its own caution
        cautions.append(Caution(gravity, say("caution.few_rows", n=analysis.n, p=view.p)))
    if adequacy is None:
        sentences.append(say("trust.singular"))
    else:
        grade = next(name for floor, name in _KMO_GRADES if round(adequacy.kmo, 2) >= floor)
        sentences.append(
            say(f"trust.kmo_{grade}" if view.p > 2 else "trust.kmo_two", kmo=adequacy.kmo)
        )
        low = [
            analysis.variables[at] for at in np.argsort(adequacy.msa) if adequacy.msa[at] < 0.495
        ]
        if low:
            sentences.append(say("trust.msa", columns=names(low, 3), table=Reference("variables")))
        test = {"chi2": adequacy.chi2, "df": str(adequacy.df), "p": bartlett_p(adequacy.p)}
        sentences.append(
            say("trust.bartlett" if adequacy.p < 0.05 else "trust.bartlett_null", **test)
        )
        if adequacy.p >= 0.05:
            cautions.append(Caution(4, say("caution.uncorrelated")))
        elif grade == "poor":
            cautions.append(Caution(4, say("caution.kmo", kmo=adequacy.kmo)))
    sentences += [caution.text for caution in cautions if caution.text.key == "caution.few_rows"]
    return [Heading(say("trust.adequacy")), Paragraph(sentences)], cautions


def close_pairs(view: View) -> list[Phrase]:
    analysis = view.analysis
    close = too_close(analysis.fit.eigenvalues, analysis.n, analysis.k)
    return [say("list.pair", a=Component(at), b=Component(at + 1)) for at in close]


def _close_cautions(view: View) -> list[Caution]:
    analysis, k = view.analysis, view.analysis.k
    close = too_close(analysis.fit.eigenvalues, analysis.n, k)
    cautions = []
    if inner := close_pairs(view)[: sum(at < k - 1 for at in close)]:
        gravity = 0 if analysis.rotation else 3  # a rotation replaces these directions anyway
        cautions.append(Caution(gravity, say("caution.close", pairs=some(inner, 3))))
    if k - 1 in close:
        cautions.append(Caution(3, say("caution.close_last", a=Component(k - 1), b=Component(k))))
    return cautions


def _is_time_series(view: View) -> bool:
    """Whether the rows are labelled by dates, and each resembles the one before."""
    rows, scores = view.analysis.rows, view.unrotated.scores
    if rows is None or scores is None or not 20 <= len(scores) == view.analysis.n:
        return False
    dated = rows.labelled and all(_DATE.match(str(name)) for name in rows.names[:20])
    return dated and np.corrcoef(scores[1:, 0], scores[:-1, 0])[0, 1] > 0.4


def _stability(view: View) -> Part:
    analysis, stability = view.analysis, view.analysis.stability
    sentences, cautions = [], _close_cautions(view)
    if stability and _is_time_series(view):
        cautions.append(Caution(2, say("caution.serial")))
    if stability is None:
        sentences.append(say("trust.too_few" if analysis.n < 10 else "trust.too_large"))
    else:
        sentences.append(
            say("trust.resampled", count=stability.resamples, table=Reference("intervals"))
        )
        if stability.same_k is not None:
            shaky = stability.same_k < _SHAKY_K
            same = say(
                "caution.shaky_k" if shaky else "trust.same_k", share=stability.same_k, k=analysis.k
            )
            cautions += [Caution(3, same)] * shaky
            sentences += [same] * (not shaky)
        sentences.append(say("trust.independent"))
    blocks: list[Block] = [Heading(say("trust.stability"))]
    blocks.append(Paragraph(sentences + [caution.text for caution in cautions]))
    if stability:
        blocks.append(_intervals(view, stability))
        if view.style == "paper" or view.complete:
            blocks.append(_loading_intervals(view, stability))
    return blocks, cautions


def _intervals(view: View, stability: Stability) -> Table:
    rows: list[list[Text]] = []
    for at in range(view.component_count()):
        leading = int(np.abs(view.correlations[:, at]).round(12).argmax())
        rows.append(
            [
                Component(at),
                Number(view.analysis.fit.ratios[at], "pct1"),
                *(Number(limit, "pct1") for limit in stability.ratios[:, at]),
                view.name(leading),
                Number(view.correlations[leading, at]),
                *map(Number, stability.correlations[:, leading, at]),
            ]
        )
    header = ("component", "ratio", "low", "high", "leading", "correlation", "low", "high")
    notes = [say("note.intervals", count=stability.resamples)]
    if stability.rows < view.analysis.n:
        notes.append(say("note.intervals_sampled", count=stability.rows))
    return Table(
        "intervals", say("caption.intervals"), [say(f"term.{h}") for h in header], rows, notes
    )


def _loading_intervals(view: View, stability: Stability) -> Table:
    count = view.component_count(5)
    header = [
        say(f"term.{end}_of", component=Component(at))
        for at in range(count)
        for end in ("low", "high")
    ]
    rows: list[list[Text]] = [
        [view.name(at), *map(Number, stability.correlations[:, at, :count].T.ravel())]
        for at in view.listed
    ]
    caption, notes = say("caption.loading_intervals"), view.omitted(len(rows), count)
    return Table("loading_intervals", caption, [say("term.variable"), *header], rows, notes)


def _groups(view: View) -> Part:
    groups = view.analysis.groups
    if groups is None:
        return [], []
    effects = groups.effects
    rows: list[list[Text]] = []
    for at in range(view.component_count()):
        pairs = [
            say("list.above", a=Name(groups.names[high]), b=Name(groups.names[low]))
            for high, low in effects.differing[at]
        ]
        differing = say("list.plain", items=some(pairs, 99 if view.complete else 4))
        numbers = Number(effects.between[at], "pct1"), Number(effects.p[at], "p")
        rows.append([Component(at), *numbers, differing if pairs else say("term.none")])
    notes = [say("note.groups"), *view.sampled(view.analysis.shape.rows)]
    if len(groups.names) > MOST_COMPARED:
        notes.append(say("note.groups_limited", count=MOST_COMPARED))
    header = [say(f"term.{name}") for name in ("component", "between", "p", "differing")]
    intro = say(
        "groups.table",
        table=Reference("groups"),
        column=Name(groups.column),
        count=len(groups.names),
    )
    table = Table(
        "groups", say("caption.groups"), header, rows, notes, widths=(0.18, 0.18, 0.12, 0.52)
    )
    return [Heading(say("trust.groups")), Paragraph([*group_finding(view), intro]), table], []
