"""Turn an option's value, as typed in a terminal, a job file or Python, into its proper form."""

import codecs
import datetime
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from pcareport.errors import PcaReportError
from pcareport.text import say

CRITERIA = ("elbow", "cumulative", "kaiser", "parallel")
COMPARISON = re.compile(r"!=|<=|>=|[=<>]")
_MOST_TYPES = 12
_WIDE_SIGNS = str.maketrans("＝＜＞！", "=<>!")


def typed(value: object) -> str:
    """A keyword or number, whatever the case, the width and the spaces around it."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def text(value: object) -> str:
    if isinstance(value, list | dict | set):
        raise PcaReportError(say("wanted.one_value"))
    return str(value)


def many(value: object) -> tuple[str, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    return (str(value),)


def switch(value: object) -> bool:
    if typed(value) not in ("true", "false"):
        raise PcaReportError(say("wanted.switch"))
    return typed(value) == "true"


def count(value: object) -> int:
    digits = typed(value).replace(",", "")
    if not digits.isdecimal() or not 1 <= int(digits) < 10**15:
        raise PcaReportError(say("wanted.count"))
    return int(digits)


def conditions(value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [
            f"{name}{one}" if re.match(r"!=|[<>]", one) else f"{name}={one}"
            for name, wanted in value.items()
            for one in many(wanted)
        ]
    written = [
        each if COMPARISON.search(each) else each.translate(_WIDE_SIGNS) for each in many(value)
    ]
    if not all(map(COMPARISON.search, written)):
        raise PcaReportError(say("wanted.condition"))
    return tuple(written)


def scales(value: object) -> tuple[tuple[str, ...], ...]:
    """One scale or several, each a list of answers or one text with commas."""
    entries = list(value) if isinstance(value, list | tuple) else [value]
    is_one_list = all(isinstance(entry, str) for entry in entries) and not all(
        re.search("[,、，]", str(entry)) for entry in entries
    )
    if is_one_list and len(entries) > 1:
        entries = [entries]
    found = tuple(map(_answers, entries))
    if any(len(set(scale)) < max(2, len(scale)) for scale in found):
        raise PcaReportError(say("wanted.levels"))
    return found


def _answers(scale: object) -> tuple[str, ...]:
    if not isinstance(scale, str):
        return many(scale)
    answers = scale.split(",") if "," in scale else re.split("[、，]", scale)
    return tuple(answer.strip() for answer in answers)


def component(value: object) -> str:
    found = re.fullmatch(r"([pr]c)?([1-9]\d{0,3})", typed(value))
    if not found:
        raise PcaReportError(say("wanted.component"))
    return f"{found[1] or 'pc'}{found[2]}".upper()


def directions(value: object) -> tuple[str, ...]:
    """Such as PC1=sales."""
    if isinstance(value, Mapping):
        value = [f"{axis}={variable}" for axis, variable in value.items()]
    pairs = [re.split("[=＝]", each, maxsplit=1) for each in many(value)]
    if any(len(pair) < 2 for pair in pairs):
        raise PcaReportError(say("wanted.direction"))
    return tuple(f"{component(axis)}={variable.strip()}" for axis, variable in pairs)


def component_count(value: object) -> int | str:
    word = typed(value)
    if word in ("auto", *CRITERIA):
        return word
    if not word.isdecimal() or int(word) < 1:
        raise PcaReportError(say("wanted.k", criteria=", ".join(CRITERIA)))
    return int(word)


def type_count(value: object) -> int | str:
    word = "none" if value is False else typed(value)
    if word in ("auto", "none"):
        return word
    if not word.isdecimal() or not 2 <= int(word) <= _MOST_TYPES:
        raise PcaReportError(say("wanted.types", most=_MOST_TYPES))
    return int(word)


def fraction(value: object) -> float:
    word = typed(value)
    if re.fullmatch(r"(\d+\.?\d*|\.\d+) ?%?", word):
        number = float(word.rstrip("%"))
        share = number / 100 if number > 1 or word.endswith("%") else number
        if 0 < share <= 1:
            return share
    raise PcaReportError(say("wanted.share"))


def lines(value: object) -> tuple[int, ...]:
    word = typed("-".join(many(value)))
    if word in ("none", "0", "false", ""):
        return ()
    if not re.fullmatch(r"[1-9]\d{0,3}([-,][1-9]\d{0,3})*", word):
        raise PcaReportError(say("wanted.lines"))
    numbers = [int(number) for number in re.split("[-,]", word)]
    return tuple(range(min(numbers), max(numbers) + 1))


def separator(value: object) -> str:
    named = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
    mark = named.get(text(value), text(value))
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n':
        raise PcaReportError(say("wanted.separator"))
    return mark


def encoding(value: object) -> str:
    try:
        "".encode(str(value))
    except LookupError:
        raise PcaReportError(say("wanted.encoding")) from None
    name = codecs.lookup(str(value)).name
    return "cp932" if name == "shift_jis" else name  # what Windows means by Shift_JIS


def date(value: object) -> datetime.date:
    parts = re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)", typed(value))
    try:
        return datetime.date(*map(int, parts.groups() if parts else "000"))
    except ValueError:
        raise PcaReportError(say("wanted.date")) from None


def colour(value: object) -> str:
    digits = str(value).removeprefix("#")
    if not re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", digits):
        raise PcaReportError(say("wanted.colour"))
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise PcaReportError(say("wanted.path"))
    # Unlike Path.expanduser, this leaves a name such as ~draft.csv alone instead of failing.
    return Path(os.path.expanduser(value))  # noqa: PTH111


def path_or_object(value: object) -> object:
    return path(value) if isinstance(value, str | os.PathLike) else value


def as_typed(value: object) -> str:
    """An option's value as one would type it, without the folder of a file."""
    if isinstance(value, tuple):
        gap = " / " if value and isinstance(value[0], tuple) else ","
        return gap.join(map(as_typed, value)) or "none"
    if isinstance(value, Path):
        return value.name
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else type(value).__name__
