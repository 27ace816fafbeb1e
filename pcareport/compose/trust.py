"""The section on how far to trust the result: adequacy, stability and unusual rows."""

from pcareport.compose import intervals, unusual
from pcareport.compose.document import Block, Caution, Paragraph, Section
from pcareport.compose.view import View
from pcareport.text import Component, Phrase, names, say, some

Part = tuple[list[Block], list[Caution]]


def section(view: View) -> Section:
    parts = {"adequacy": _adequacy(view), "stability": _stability(view)}
    if view.analysis.shape.rows:
        parts["unusual"] = unusual.part(view)
    topics = [say(f"topic.{name}") for name, (_, cautions) in parts.items() if cautions]
    if view.analysis.checks.no_structure:
        lead = say("trust.no_structure")
    else:
        lead = say("trust.doubts", topics=topics) if topics else say("trust.sound")
    return Section(
        "trust",
        [Paragraph([lead], "lead"), *(block for blocks, _ in parts.values() for block in blocks)],
        [caution for _, cautions in parts.values() for caution in cautions],
        _advice(view),
    )


def p_value(p: float) -> Phrase:
    return say("list.p_below") if p < 0.001 else say("list.p_equal", p=p)


def _advice(view: View) -> list[Phrase]:
    checks, advice = view.analysis.checks, []
    if checks.time_order == "drifting":
        advice.append(say("advice.differences"))
    if checks.lopsided is not None:
        advice.append(say("advice.polychoric"))
    if checks.dependent and len(checks.dependent) < view.p:
        advice.append(say("advice.dependent", columns=names(checks.dependent)))
    if checks.removal and checks.removal.effect != "harmless":
        advice.append(say("advice.unusual"))
    return advice


def _adequacy(view: View) -> Part:
    analysis, checks, adequacy = view.analysis, view.analysis.checks, view.analysis.adequacy
    sentences, cautions = [], []
    effective = round(analysis.fit.effective_n)
    if checks.few_rows:
        key = "caution.few_rows" if effective == analysis.n else "caution.few_effective"
        gravity = 0 if checks.is_wide else 6  # a wide table has a caution of its own
        cautions.append(Caution(gravity, say(key, n=effective, p=view.p)))
        sentences.append(cautions[0].text)
    elif effective < analysis.n:
        key = "trust.weighted" if analysis.recipe.weight else "trust.gappy"
        sentences.append(say(key, n=analysis.n, effective=effective))
    if checks.lopsided is not None:
        cautions.append(Caution(6, say("caution.lopsided", component=Component(checks.lopsided))))
        sentences.append(cautions[-1].text)
    if adequacy is None:
        return [Paragraph([*sentences, say("trust.singular")])], cautions
    key = f"trust.kmo_{checks.kmo_grade}" if view.p > 2 else "trust.kmo_two"
    sentences.append(say(key, kmo=adequacy.kmo))
    if checks.low_msa:
        sentences.append(say("trust.msa", columns=names(checks.low_msa, 3)))
    key = "trust.bartlett_null" if checks.uncorrelated else "trust.bartlett"
    sentences.append(say(key, chi2=adequacy.chi2, df=str(adequacy.df), p=p_value(adequacy.p)))
    if checks.uncorrelated:
        cautions.append(Caution(4, say("caution.uncorrelated")))
    elif checks.kmo_grade == "poor":
        cautions.append(Caution(4, say("caution.kmo", kmo=adequacy.kmo)))
    return [Paragraph(sentences)], cautions


def _stability(view: View) -> Part:
    analysis, checks, stability = view.analysis, view.analysis.checks, view.analysis.stability
    k, cautions = analysis.k, []
    if checks.close and not analysis.rotation:  # a rotation replaces these directions
        pairs = [say("list.pair", a=Component(at), b=Component(at + 1)) for at in checks.close]
        cautions.append(Caution(3, say("caution.close", pairs=some(pairs, 3))))
    if checks.close_last:
        cautions.append(Caution(3, say("caution.close_last", a=Component(k - 1), b=Component(k))))
    if checks.time_order:
        gravity = 5 if checks.time_order == "drifting" else 2
        cautions.append(Caution(gravity, say(f"caution.{checks.time_order}")))
    if stability is None:
        reason = "too_few" if analysis.n < 10 else "too_large"
        skipped = say(f"trust.{reason if analysis.shape.rows else 'no_rows'}")
        return [Paragraph([skipped, *(each.text for each in cautions)])], cautions
    sentences = intervals.sentences(view, stability)
    if checks.shaky_k:
        cautions.insert(0, Caution(3, say("caution.shaky_k", share=stability.same_k, k=k)))
    elif stability.same_k is not None:
        sentences.append(say("trust.same_k", share=stability.same_k, k=k))
    paragraph = Paragraph([*sentences, *(each.text for each in cautions)])
    return [paragraph, *intervals.tables(view, stability)], cautions
