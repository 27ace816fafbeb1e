"""Columns of answers, and the number that each answer stands for."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from pcareport.detect.evidence import Evidence
from pcareport.errors import PcaReportError, examples
from pcareport.formats.numbers import is_marker, parse
from pcareport.prepare.cells import CLOCK, numbered_answer
from pcareport.prepare.recipe import AnswerKind, Answers
from pcareport.text import say
from pcareport.words import folded, pattern, word_file

_MOST_ANSWERS = 30
_FEWEST_TICKS = 3  # columns; a lone yes or no is a group
_NEARLY_ALL = 0.9  # of a column's cells; the rest are strays
Cells = dict[int, Counter[str]]  # by column
Values = dict[str, float | None]
Place = Callable[[str], int | None]  # of an answer on one kind of scale


def find_answers(seen: Evidence, columns: Iterable[int]) -> tuple[Answers, ...]:
    cells = {column: own for column in columns if (own := _cells(seen, column))}
    found = []
    for rule in (_own_levels, _earlier, _ticks, _numbered, _worded):
        for kind, members, values in rule(seen, cells):
            unanswered = {text for at in members for text in cells[at] if _is(text, "no_answer")}
            names = tuple(seen.grid.names[at] for at in members)
            found.append(Answers(kind, names, dict.fromkeys(sorted(unanswered)) | values))
            cells = {at: own for at, own in cells.items() if at not in members}
    return tuple(found)


def _cells(seen: Evidence, column: int) -> Counter[str] | None:
    """Those of the first block count too, so that --where cannot shorten a scale."""
    opening = seen.opening
    if opening.low[column] == opening.high[column] == 1 and not opening.text(column).strays:
        return Counter("1") if opening.count[column] < 0.9 * opening.rows else None
    if (
        not 0
        < max(opening.text(column).variety, seen.profile.text(column).variety)
        <= _MOST_ANSWERS
    ):
        return None
    cells = opening.text(column).distinct | seen.profile.text(column).distinct
    del cells[seen.grid.names[column]]  # a header that comes again
    for marker in seen.known.notation.na:
        del cells[marker]
    return None if column in seen.grid.value_labels or all(map(parse, cells)) else cells


def _plain(text: str) -> str:
    return folded(text).rstrip("。.")


def _is(text: str, words: str) -> bool:
    return bool(pattern(f"answers.{words}").fullmatch(_plain(text)))


def _is_covered(cells: Counter[str], known: Callable[[str], object]) -> bool:
    hits = sum(count for text, count in cells.items() if known(text))
    others = [text for text in cells if not (known(text) or is_marker(text))]
    misses = sum(cells[text] for text in others if not _is(text, "no_answer"))
    return hits > 0 and hits >= _NEARLY_ALL * (hits + misses)


def _covered(cells: Cells, answers: Iterable[str]) -> list[int]:
    known = set(map(folded, answers))
    return [at for at, own in cells.items() if _is_covered(own, lambda t: folded(t) in known)]


Found = list[tuple[AnswerKind, list[int], Values]]


def _own_levels(seen: Evidence, cells: Cells) -> Found:
    found: Found = []
    for levels in seen.options.levels:
        taken = {at for _, members, _ in found for at in members}
        if members := [at for at in _covered(cells, levels) if at not in taken]:
            found.append(("levels", members, {text: at for at, text in enumerate(levels, 1)}))
        elif seen.profile is seen.opening:
            raise _unused(levels, cells)
    return found


def _unused(levels: tuple[str, ...], cells: Cells) -> PcaReportError:
    wanted = set(map(folded, levels))
    closest = max(cells.values(), key=lambda own: len(wanted & {*map(folded, own)}), default=[""])
    return PcaReportError(
        say("error.unused_levels", levels=examples(levels), found=examples(closest))
    )


def _earlier(seen: Evidence, cells: Cells) -> Found:
    """Last period's numbers hold, even if no one chose some answer this time."""
    found: Found = []
    for scale in seen.earlier.notation.answers if seen.earlier else ():
        known = set(map(folded, scale.values))
        members = [
            at
            for at, own in cells.items()
            if seen.grid.names[at] in scale.columns
            if all(folded(text) in known or is_marker(text) or not _place(text) for text in own)
        ]
        if members and scale.kind == "worded":
            found.append((scale.kind, members, scale.values))
    return found


def _place(text: str) -> bool:
    return any(place(text) is not None for place in _scales())


def _ticks(seen: Evidence, cells: Cells) -> Found:
    def is_tick(text: str) -> bool:
        return _is(text, "yes") or _is(text, "no") or _is(text, "cross")

    members = [at for at, own in cells.items() if _is_covered(own, is_tick)]
    with_ticks = [at for at in members if any(_is(t, "yes") or _is(t, "cross") for t in cells[at])]
    earlier = seen.earlier.notation.answers if seen.earlier else ()
    if len(with_ticks) < _FEWEST_TICKS and not any(scale.kind == "ticks" for scale in earlier):
        return []
    # Where no is never written, a blank is a no. Where it is, a blank is no answer.
    scales: dict[tuple[bool, bool], list[int]] = {}
    for at in members:
        has_yes, has_no = (any(_is(text, word) for text in cells[at]) for word in ("yes", "no"))
        crosses_out = has_yes and any(_is(text, "cross") for text in cells[at])
        scales.setdefault((has_no or crosses_out, has_yes), []).append(at)
    found: Found = []
    for (says_no, has_yes), own in scales.items():
        texts = sorted({text for at in own for text in cells[at]})
        ticks = {t for t in texts if _is(t, "yes") or (_is(t, "cross") and not has_yes)}
        values: Values = {text: int(text in ticks) for text in texts if is_tick(text)}
        if not says_no:
            values |= {text: 0 for text in ["", *texts] if not text or _is(text, "dash")}
        found.append(("ticks", own, values))
    return found


def _numbered(seen: Evidence, cells: Cells) -> Found:
    """1. Male and 2. Female are codes. A scale's words recur, or have a degree, or are optional."""
    labels = {
        at: {answer for text in own if not parse(text) and (answer := numbered_answer(text))}
        for at, own in cells.items()
        if _is_covered(own, lambda text: numbered_answer(text) or _is_digit(text))
    }
    uses = Counter(answer for own in labels.values() for answer in own)
    members = []
    for at, own in labels.items():
        if not own or len(dict(own)) < len(own) or seen.is_called(at, "attribute"):
            continue
        bare = {int(text) for text in cells[at] if _is_digit(text)}
        has_bare_digits = bare and not bare & dict(own).keys()  # unlike "3 or 4" beside 3
        is_shared = len([answer for answer in own if uses[answer] > 1]) >= 2
        has_degrees = len(own) > 2 and any(_has_degree(words) for _, words in own)
        if has_bare_digits or is_shared or has_degrees:
            members.append(at)
    values: Values = {
        text: None if _is(answer[1], "no_answer") or is_marker(answer[1]) else answer[0]
        for at in members
        for text in sorted(cells[at])
        if not parse(text) and (answer := numbered_answer(text))
    }
    return [("numbered", members, values)] if members else []


def _is_digit(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d\d?", text))


def _has_degree(words: str) -> bool:
    degrees = "|".join(filter(None, word_file("answers")["degrees"]))
    return _place(words) or bool(re.match(degrees, _plain(words)))


def _is_on_scale(cells: Counter[str], place: Place) -> bool:
    return _is_covered(cells, lambda text: place(text) is not None)


def _worded(seen: Evidence, cells: Cells) -> Found:
    found: Found = []
    for place in _scales():
        taken = {at for _, members, _ in found for at in members}
        answers = {
            at: {text: level for text in own if (level := place(text)) is not None}
            for at, own in cells.items()
            if at not in taken and _is_on_scale(own, place)
        }
        for members, levels in _shared_scales(answers):
            # Good, Average and Poor alone are as likely to be grades by which rows are grouped.
            is_a_grade = any(re.search("good|poor|bad|良|悪", _plain(text)) for text in levels)
            if len(set(levels.values())) >= 3 and (len(members) > 1 or not is_a_grade):
                found.append(("worded", members, _numbers(levels)))
    return found


def _shared_scales(answers: dict[int, dict[str, int]]) -> list[tuple[list[int], dict[str, int]]]:
    """Columns share a scale if they share answers, and no two wordings claim one level."""
    scales: list[tuple[list[int], dict[str, int]]] = []
    for column in sorted(answers, key=lambda at: -len(answers[at])):
        for members, levels in scales:
            union = levels | answers[column]
            if levels.keys() & answers[column].keys() and len({*map(_plain, union)}) == len(
                {*union.values()}
            ):
                members.append(column)
                levels.update(union)
                break
        else:
            scales.append(([column], dict(answers[column])))
    return [(sorted(members), levels) for members, levels in scales]


def _numbers(levels: dict[str, int]) -> Values:
    """From 1 in equal steps. A level that no one chose on one side keeps its place."""
    points = set(levels.values())
    mirrored = points | {-level for level in points}
    steps = sorted(mirrored if min(points) < 0 and len(mirrored) == len(points) + 1 else points)
    return {text: steps.index(levels[text]) + 1 for text in sorted(levels, key=levels.__getitem__)}


@cache
def _scales() -> list[Place]:
    def ladder(steps: list[str]) -> Place:
        forms = list(map(re.compile, steps))
        return lambda text: next(
            (n for n, f in enumerate(forms) if f.fullmatch(_plain(text))), None
        )

    return [_two_sided, *map(ladder, word_file("answers")["ladders"].values())]


@cache
def _degrees() -> list[tuple[int, re.Pattern[str]]]:
    ending, degrees = pattern("answers.ending").pattern, word_file("answers")["degrees"]
    either = "|".join(f"({degree})" for degree in (re.sub(r"\(", "(?:", each) for each in degrees))
    return [
        (sign, re.compile(f"(?:{either}){pattern(f'answers.{pole}').pattern}{ending}"))
        for sign, pole in ((1, "positive"), (-1, "negative"))
    ]


def _two_sided(text: str) -> int | None:
    strongest = len(word_file("answers")["degrees"])
    for words, level in (("middle", 0), ("best", strongest), ("worst", -strongest)):
        if _is(text, words):
            return level
    for sign, form in _degrees():
        if found := form.fullmatch(_plain(text)):
            return sign * next(n for n, part in enumerate(found.groups(), 1) if part is not None)
    return None


def find_durations(seen: Evidence, columns: Iterable[int]) -> tuple[str, ...]:
    """Hours and minutes that are no time of day: past 24 hours, or named as a length of time."""
    found = []
    for column in columns:
        cells = seen.opening.text(column).distinct
        times = [time for text in list(cells)[:50] if (time := CLOCK.fullmatch(text))]
        if times and _is_covered(cells, lambda text: CLOCK.fullmatch(text) or parse(text)):
            is_named = seen.is_called(column, "duration") and seen.grid.names[column] != "時間"
            is_long = any(int(time[1]) > 24 for time in times)
            if (is_named or is_long) and not seen.is_called(column, "clock"):
                found.append(seen.grid.names[column])
    return tuple(found)
