"""Columns of answers, and the number that each answer stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

from pcareport.detect.evidence import Evidence
from pcareport.detect.scales import (
    Place,
    Values,
    extended,
    is_answer,
    is_placed,
    numbers_of,
    plain,
    scales,
    shared_scales,
)
from pcareport.errors import PcaReportError, examples
from pcareport.formats.numbers import is_marker, parse
from pcareport.prepare.cells import CLOCK, numbered_answer
from pcareport.prepare.recipe import AnswerKind, Answers
from pcareport.text import say
from pcareport.words import folded, word_file

_MOST_ANSWERS = 30
_FEWEST_TICKS = 3  # columns; a lone yes or no is a group
_NEARLY_ALL = 0.9  # of a column's cells; the rest are strays
Cells = dict[int, Counter[str]]  # by column


def find_answers(seen: Evidence, columns: Iterable[int]) -> tuple[Answers, ...]:
    cells = {column: own for column in columns if (own := _cells(seen, column))}
    found = []
    for rule in (_own_levels, _earlier, _ticks, _labelled, _numbered, _worded):
        for kind, members, values in rule(seen, cells):
            unanswered = {
                text for at in members for text in cells[at] if is_answer(text, "no_answer")
            }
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
    return None if all(map(parse, cells)) else cells


def _is_covered(cells: Counter[str], known: Callable[[str], object]) -> bool:
    hits = sum(count for text, count in cells.items() if known(text))
    others = [text for text in cells if not (known(text) or is_marker(text))]
    misses = sum(cells[text] for text in others if not is_answer(text, "no_answer"))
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
    """Last period's numbers hold, whichever answers were chosen this time."""
    found: Found = []
    for scale in seen.earlier.notation.answers if seen.earlier else ():
        if scale.kind == "worded":
            own = {at: each for at, each in cells.items() if seen.grid.names[at] in scale.columns}
            values = extended(scale.values, {text for each in own.values() for text in each})
            if members := _covered(own, values):
                found.append((scale.kind, members, values))
    return found


def _labelled(seen: Evidence, cells: Cells) -> Found:
    """Ratings in SPSS or Stata keep their codes, but for "don't know" where it is not declared."""
    every, members, values = seen.grid.value_labels, [], Values()
    for at in cells:
        labels = every.get(seen.grid.names[at], {})
        unanswered = [text for text in labels.values() if is_answer(text, "no_answer")]
        is_shared = [*every.values()].count(labels) > 1
        if sum(map(is_placed, labels.values())) > 2 or (unanswered and is_shared):
            members.append(at)
            values |= dict.fromkeys(unanswered)
    return [("numbered", members, values)] if members else []


def _ticks(seen: Evidence, cells: Cells) -> Found:
    def is_tick(text: str) -> bool:
        return is_answer(text, "yes") or is_answer(text, "no") or is_answer(text, "cross")

    members = [at for at, own in cells.items() if _is_covered(own, is_tick)]
    with_ticks = [
        at for at in members if any(is_answer(t, "yes") or is_answer(t, "cross") for t in cells[at])
    ]
    earlier = seen.earlier.notation.answers if seen.earlier else ()
    if len(with_ticks) < _FEWEST_TICKS and not any(scale.kind == "ticks" for scale in earlier):
        return []
    # Where no is never written, a blank is a no. Where it is, a blank is no answer.
    alike: dict[tuple[bool, bool], list[int]] = {}
    for at in members:
        has_yes, has_no = (
            any(is_answer(text, word) for text in cells[at]) for word in ("yes", "no")
        )
        crosses_out = has_yes and any(is_answer(text, "cross") for text in cells[at])
        alike.setdefault((has_no or crosses_out, has_yes), []).append(at)
    found: Found = []
    for (says_no, has_yes), own in alike.items():
        texts = sorted({text for at in own for text in cells[at]})
        ticks = {t for t in texts if is_answer(t, "yes") or (is_answer(t, "cross") and not has_yes)}
        values: Values = {text: int(text in ticks) for text in texts if is_tick(text)}
        if not says_no:
            values |= {text: 0 for text in ["", *texts] if not text or is_answer(text, "dash")}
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
        text: None if is_answer(answer[1], "no_answer") or is_marker(answer[1]) else answer[0]
        for at in members
        for text in sorted(cells[at])
        if not parse(text) and (answer := numbered_answer(text))
    }
    return [("numbered", members, values)] if members else []


def _is_digit(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d\d?", text))


def _has_degree(words: str) -> bool:
    degrees = "|".join(filter(None, word_file("answers")["degrees"]))
    return is_placed(words) or bool(re.match(degrees, plain(words)))


def _worded(seen: Evidence, cells: Cells) -> Found:
    """Each column goes to the kind of scale that knows most of its answers, then most of all."""
    hits = [{at: _hits(own, place) for at, own in cells.items()} for place in scales()]
    totals = [sum(each.values()) for each in hits]
    best = {at: max(range(len(hits)), key=lambda n: (hits[n][at], totals[n])) for at in cells}
    found: Found = []
    for number, place in enumerate(scales()):
        answers = {
            at: {text: level for text in own if (level := place(text)) is not None}
            for at, own in cells.items()
            if best[at] == number and hits[number][at]
        }
        for members, levels in shared_scales(answers, seen.opening.rows):
            # Good, Average and Poor alone are as likely to be grades by which rows are grouped.
            is_a_grade = any(re.search("good|poor|bad|良|悪", plain(text)) for text in levels)
            if len(set(levels.values())) >= 3 and (len(members) > 1 or not is_a_grade):
                found.append(("worded", members, numbers_of(levels)))
    return found


def _hits(cells: Counter[str], place: Place) -> int:
    """The cells that are on the scale, if nearly all are."""
    known = [text for text in cells if place(text) is not None]
    return sum(cells[text] for text in known) if _is_covered(cells, known.__contains__) else 0


def unknown_answers(seen: Evidence, scale: Answers) -> tuple[list[str], list[str]]:
    """Words that recur among a scale's answers but are on no scale, and the columns with them.

    Taken for strays, they would cut the top or the bottom off every item.
    """
    known = set(map(folded, scale.values))
    columns = defaultdict(list)
    for at in seen.profile.texts.keys() - set(seen.grid.columns(seen.options.exclude)):
        own = _cells(seen, at) or Counter()
        if 2 * sum(count for text, count in own.items() if folded(text) in known) > own.total():
            for text in own:
                is_strange = not (folded(text) in known or is_marker(text) or parse(text))
                if is_strange and own[text] > 1 and not _is_on_another(seen, at, text):
                    columns[text].append(seen.grid.names[at])
    recurring = {text: names for text, names in columns.items() if len(names) > 1}
    return list(recurring), list(dict.fromkeys(chain(*recurring.values())))


def _is_on_another(seen: Evidence, column: int, text: str) -> bool:
    name, every = seen.grid.names[column], seen.known.notation.answers
    return any(name in each.columns and folded(text) in map(folded, each.values) for each in every)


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
