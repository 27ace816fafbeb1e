"""Worded scales of agreement, satisfaction and frequency, from templates/words/answers.toml."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from pcareport.words import folded, pattern, word_file

Place = Callable[[str], int | None]  # an answer's level on one kind of scale
Levels = dict[str, int]  # by answer: in order, but not in equal steps
Values = dict[str, float | None]  # by answer: as analysed
_ENOUGH_TO_CHOOSE_ALL = 25  # rows


def plain(text: str) -> str:
    return folded(text).rstrip("。.")


def is_answer(text: str, words: str) -> bool:
    return bool(pattern(f"answers.{words}").fullmatch(plain(text)))


def is_placed(text: str) -> bool:
    return any(place(text) is not None for place in scales())


def shared_scales(answers: dict[int, Levels], rows: int) -> list[tuple[list[int], Levels]]:
    """Columns share a scale if they share answers, and no two wordings claim one level."""
    found: list[tuple[list[int], Levels]] = []
    for column in sorted(answers, key=lambda at: -len(answers[at])):
        own = answers[column]
        for members, levels in found:
            union = levels | own
            is_one = len({*map(plain, union)}) == len({*union.values()})
            is_coarser = rows >= _ENOUGH_TO_CHOOSE_ALL and _skips_steps(own, levels)
            if levels.keys() & own.keys() and is_one and not is_coarser:
                members.append(column)
                levels.update(union)
                break
        else:
            found.append(([column], dict(own)))
    return [(sorted(members), levels) for members, levels in found]


def _skips_steps(own: Levels, finer: Levels) -> bool:
    """As five points do beside seven: the same step is absent on both sides."""
    chosen = set(own.values())
    absent = {level for level in finer.values() if min(chosen) < level < max(chosen)} - chosen
    return any(level and -level in absent for level in absent)


def extended(values: Values, texts: Iterable[str]) -> Values:
    """A stored scale, with answers that no one had chosen then: between or beside the others."""
    scored = {text: value for text, value in values.items() if value is not None}
    place = max(scales(), key=lambda each: sum(each(text) is not None for text in scored))
    numbers = {level: scored[text] for text in scored if (level := place(text)) is not None}
    known, more = set(map(folded, values)), dict[str, float | None]()
    for text in sorted(text for text in texts if folded(text) not in known):
        if is_answer(text, "no_answer"):
            more[text] = None
        elif numbers and (level := place(text)) is not None:
            below = max((each for at, each in numbers.items() if at <= level), default=None)
            above = min((each for at, each in numbers.items() if at >= level), default=None)
            if below is None or above is None:
                more[text] = min(scored.values()) - 1 if below is None else below + 1
            else:
                more[text] = (below + above) / 2
    return values | more


def numbers_of(levels: Levels) -> Values:
    """From 1 in equal steps. A level that no one chose on one side keeps its place."""
    points = set(levels.values())
    mirrored = points | {-level for level in points}
    steps = sorted(mirrored if min(points) < 0 and len(mirrored) == len(points) + 1 else points)
    return {text: steps.index(levels[text]) + 1 for text in sorted(levels, key=levels.__getitem__)}


@cache
def scales() -> list[Place]:
    def ladder(steps: list[str]) -> Place:
        forms = list(map(re.compile, steps))
        return lambda text: next((n for n, f in enumerate(forms) if f.fullmatch(plain(text))), None)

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
        if is_answer(text, words):
            return level
    for sign, form in _degrees():
        if found := form.fullmatch(plain(text)):
            return sign * next(n for n, part in enumerate(found.groups(), 1) if part is not None)
    return None
