"""How the table was prepared, in the order of replay: for the data section, a paper and page 1."""

from collections.abc import Iterator

from pcareport.analysis.hints import divisor_for_size
from pcareport.analysis.result import Analysis
from pcareport.prepare.recipe import Answers, Recipe
from pcareport.text import Name, Phrase, names, say, some

_ON_PAGE_ONE = ("pivot_sum", "pivot_mean", "below_limit", "per", "top", "weight", "matrix")


def preparation(analysis: Analysis) -> Iterator[tuple[str, dict[str, object]]]:
    """Each step's name in the catalogue, and its values."""
    recipe, reading = analysis.recipe, analysis.reading
    if reading.matrix:
        yield "matrix", {"kind": say(f"matrix.{reading.matrix}"), "n": analysis.n}
    if recipe.pivot:
        row, column, value = map(Name, recipe.pivot)
        keys = {"row": row, "column": column, "value": value, "lines": reading.ledger_lines or 0}
        yield f"pivot_{recipe.aggregate}", keys
    if recipe.transposed:
        yield "transposed", {}
    if reading.joined:
        yield "joined", {"file": reading.joined}
    used = {*recipe.inputs, *recipe.supplementary}
    for scale in recipe.notation.answers:
        if columns := [name for name in scale.columns if name in used]:
            items = say("step.these_items", columns=names(columns, 3))
            if len(columns) > 3:
                key = "step.all_items" if set(columns) >= set(recipe.inputs) else "step.some_items"
                items = say(key, count=len(columns))
            yield f"answers_{scale.kind}", {"items": items, "scale": _scale(scale)}
    if codes := _no_answers(recipe):
        yield "codes", {"codes": some([say("list.typed", text=code) for code in codes], 6)}
    if hours := [name for name in recipe.notation.durations if name in used]:
        yield "durations", {"columns": names(hours, 3)}
    if limited := [column for column in reading.columns if column.below_limit]:
        count = sum(column.below_limit for column in limited)
        yield "below_limit", {"count": count, "columns": names([c.name for c in limited], 3)}
    for dummies in recipe.dummies:
        yield "dummies", {"column": Name(dummies.column), "count": len(dummies.answers)}
    if recipe.missing == "zero" and reading.gaps:
        yield "zero", {"count": sum(reading.gaps.values())}
    if recipe.per:
        yield "per", {"column": Name(recipe.per)}
    if recipe.logged:
        yield "logged", {"columns": names(recipe.logged, 8)}
    if recipe.transform:
        yield f"transform_{recipe.transform}", {}
    if passed_over := len(reading.named("low_variance")):
        yield "top", {"count": len(recipe.variables), "total": len(recipe.variables) + passed_over}
    if recipe.weight:
        yield "weight", {"column": Name(recipe.weight), "effective": analysis.fit.effective_n}


def _no_answers(recipe: Recipe) -> list[str]:
    answers = (item for scale in recipe.notation.answers for item in scale.values.items())
    codes = [*recipe.notation.na, *(text for text, value in answers if value is None)]
    return [code for code in dict.fromkeys(codes) if code != "none"]


def _scale(scale: Answers) -> object:
    scored = sorted((value, text) for text, value in scale.values.items() if value is not None)
    if scale.kind in ("ticks", "numbered"):
        return ""
    return some([say("list.scored", answer=text, value=int(value)) for value, text in scored], 9)


def entries(analysis: Analysis) -> list[tuple[Phrase, Phrase]]:
    return [
        (say(f"step_name.{name.partition('_')[0]}"), say(f"step.{name}", **values))
        for name, values in preparation(analysis)
    ]


def sentences(analysis: Analysis) -> list[Phrase]:
    """For a methods paragraph, with the rows and variables that were left out."""
    reading, found = analysis.reading, []
    if analysis.settings.where:
        found.append(say("step.where", conditions=list(analysis.settings.where)))
    for reason in ("total", "dropped"):
        if lost := reading.lost(reason):
            found.append(say(f"step.{reason}", count=lost))
    found += [say(f"step.{name}", **values) for name, values in preparation(analysis)]
    if lost := reading.lost("no_weight"):
        found.append(say("step.no_weight", count=lost))
    if (lost := reading.lost("transform")) and analysis.recipe.transform != "diff":
        found.append(say("step.undefined", count=lost))
    if sparse := reading.named("mostly_empty", "incomplete"):
        found.append(say("step.sparse", count=len(sparse)))
    if lost := reading.lost("missing"):
        found.append(say("step.missing", count=lost, total=lost + reading.rows))
    if not (sparse or reading.gaps or reading.matrix):
        found.append(say("step.complete"))
    return found


def scope(analysis: Analysis) -> list[Phrase]:
    """The steps without which page 1 would be misread."""
    return [
        say(f"prepared.{name}", **values)
        for name, values in preparation(analysis)
        if name in _ON_PAGE_ONE or name.startswith("transform")
    ]


def advice(analysis: Analysis) -> list[Phrase]:
    """For the terminal."""
    recipe, reading, found = analysis.recipe, analysis.reading, []
    if reading.seems_turned:
        found.append(say("advice.transpose"))
    elif divisor := divisor_for_size(analysis):
        found.append(say("advice.share" if recipe.pivot else "advice.per", column=divisor))
    exclusions = [each for each in analysis.settings.where if "!=" in each]
    if exclusions and not reading.lost("where"):
        found.append(say("advice.idle_where", conditions=exclusions))
    if recipe.pivot and recipe.aggregate == "sum" and recipe.missing != "zero" and reading.gaps:
        found.append(say("advice.zero"))
    if recipe.transform in ("hellinger", "clr", "snv") and analysis.settings.scale != "none":
        found.append(say("advice.unscaled", transform=recipe.transform))
    if attributes := [c.name for c in reading.columns if c.rule == "beside_ratings"]:
        found.append(say("advice.attributes", columns=names(attributes, 4)))
    if (private := reading.named("private")) and not recipe.label:
        found.append(say("advice.private", columns=names(private, 3)))
    return found
