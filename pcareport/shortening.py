"""Shorten long names by meaning, so that no two of them become the same text."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

LONGEST = 60  # half-width places
_SHORT = 20  # a name this short keeps everything but its unit
_LONG_STEM, _ONE_LINE = 12, 34
_GRID = re.compile(r"(.+?)(?:\s*[\[［]([^\[\]［］]+)[\]］]|\s+[-–—]\s+(.+))", re.DOTALL)
_NOTE = re.compile(r"\s*(?:[(（][^()（）]*[)）]|[\[［][^\[\]［］]*[\]］]|【[^【】]*】)")
_UNIT = re.compile(r"\s*.([^\d\u3040-\u9fff]{1,5}\d?|[十百千万億兆]*[円人件個台回歳点分日年度]).")
_NUMBERING = re.compile(r"(?:Q|問|設問)?\d+(?:[-_]\d+)?[.．:：)）_\s]\s*")
_JOINT = re.compile(r"[\W_ぁ-ん]")  # where a name can be parted: a mark, or a particle
_MARKS = " \u3000_-–—:：/／、,.。・?？"


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def shortened(text: str, most: int) -> str:
    """Cut to `most` half-width places; in the middle, as long names often differ at the end."""
    if len(text) <= most / 2 or (width := display_width(text)) <= most:
        return text
    keep = len(text) * most // width - 1
    return f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"


def on_two_lines(name: str) -> str:
    """A long name on two lines, parted before its note rather than wherever the line ends."""
    note = _NOTE.search(name)
    if note and note.start() and display_width(name) > _ONE_LINE:
        return f"{name[: note.start()]}\n{name[note.start() :].lstrip()}"
    return name


@lru_cache(maxsize=4)
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """Drop the question before a grid's items, then units and notes, then what all share."""
    whole = short = list(dict.fromkeys(names))
    for step in (_without_questions, _without_notes, _without_stem):
        short = _unless_alike(short, step(short))
    return dict(zip(whole, cut_apart(short, lambda name: shortened(name, LONGEST)), strict=True))


def shared_question(names: Sequence[str]) -> str | None:
    """The question of a grid that all the names belong to."""
    question, *others = {found and found[1] for found in map(_GRID.fullmatch, names)}
    is_shared = question and not others and _is_question(question, len(names), len(names))
    return question if is_shared else None


def cut_apart(names: Sequence[str], cut: Callable[[str], str]) -> list[str]:
    """Each name cut. Those that would become alike show where they differ instead."""
    short = [cut(name) for name in names]
    for alike in _alike(short):
        whole = [names[at] for at in alike]
        if len(set(whole)) > 1:
            start = max(0, len(_shared_start(whole)) - 2)
            end = max(0, len(_shared_start([name[start:][::-1] for name in whole])) - 2)
            for at, name in zip(alike, whole, strict=True):
                head = f"{name[:3]}…" if start > 4 else name[:start]
                short[at] = cut(head + name[start : len(name) - end] + ("…" if end else ""))
    for alike in _alike(short):
        if len({names[at] for at in alike}) > 1:
            for at in alike:
                short[at] = cut(f"#{at + 1} {names[at]}")
    return short


def _shared_start(names: Sequence[str]) -> str:
    first, last = min(names), max(names)
    return next((first[:at] for at in range(len(first)) if first[at] != last[at]), first)


def _alike(names: Sequence[str]) -> list[list[int]]:
    places = defaultdict(list)
    for at, name in enumerate(names):
        places[name].append(at)
    return [same for same in places.values() if len(same) > 1]


def _unless_alike(before: list[str], after: list[str]) -> list[str]:
    """Undo a step for the names that it would empty or confuse."""
    after = [new or old for old, new in zip(before, after, strict=True)]
    while confused := [at for same in _alike(after) for at in same]:
        for at in confused:
            after[at] = before[at]
    return after


def _without_questions(names: list[str]) -> list[str]:
    """`How good is it? [Price]` becomes `Price`, where several items share the question."""
    parts = {name: found for name in names if (found := _GRID.fullmatch(name))}
    asked = Counter(found[1] for found in parts.values())
    items = {
        name: (found[1], found[2] or found[3])
        for name, found in parts.items()
        if _is_question(found[1], asked[found[1]], len(names))
    }
    questions = list(dict.fromkeys(question for question, _ in items.values()))
    topics = dict(zip(questions, _topics(questions), strict=True))
    repeated = Counter(item for _, item in items.values())
    ambiguous = {question for question, item in items.values() if repeated[item] > 1}
    short = {
        name: f"{item} [{topics[question]}]" if question in ambiguous else item
        for name, (question, item) in items.items()
    }
    return [short.get(name, name) for name in names]


def is_asked(name: str) -> bool:
    return bool(re.search(r"[?？。]|ください|すか", name))


def _is_question(stem: str, items: int, names: int) -> bool:
    """Rather than a measure such as 完全失業率, without which ［男］ would say nothing."""
    asks = is_asked(stem) or display_width(stem) > 1.5 * _SHORT
    return items > 1 and (asks or (items == names and display_width(stem) >= _LONG_STEM))


def _topics(questions: list[str]) -> list[str]:
    """What tells the questions apart."""
    return cut_apart(_without_stem(questions), lambda topic: shortened(topic, _SHORT + 4))


def _without_notes(names: list[str]) -> list[str]:
    """A note stays where it tells two names apart."""
    bare = [_NOTE.sub("", name) for name in names]
    notes = [set(_NOTE.findall(name)) for name in names]
    for alike in _alike(bare):
        shared = set.intersection(*(notes[at] for at in alike))
        for at in alike:
            notes[at] = shared
    short = []
    for name, spare in zip(names, notes, strict=True):
        if display_width(name) <= _SHORT:
            spare = set(filter(_UNIT.fullmatch, spare))
        for note in sorted(spare, key=len, reverse=True):
            name = name.replace(note, "")
        short.append(name.strip())
    return short


def _without_stem(names: list[str]) -> list[str]:
    """Drop a long opening or ending that all the names share."""
    if len(names) < 2 or max(map(display_width, names)) <= _SHORT:
        return names
    numbers = [found[0] if (found := _NUMBERING.match(name)) else "" for name in names]
    rests = [name.removeprefix(number) for name, number in zip(names, numbers, strict=True)]
    start = _stem_length(rests)
    rests = [rest[start:] for rest in rests]
    end = _stem_length([rest[::-1] for rest in rests])
    short = [
        (number + rest[: len(rest) - end].strip(_MARKS)).strip(_MARKS)
        for number, rest in zip(numbers, rests, strict=True)
    ]
    is_telling = all(re.search(r"[^\W\d]", name) for name in short)
    return short if (start or end) and is_telling else names


def _stem_length(names: list[str]) -> int:
    stem = _shared_start(names)
    while stem and not _JOINT.match(stem[-1]):
        stem = stem[:-1]
    return len(stem) if display_width(stem) >= _LONG_STEM else 0
