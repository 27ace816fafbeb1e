"""Text that is a key plus values until it is written out in a language."""

import datetime
import math
import re
import string
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from pcareport.shortening import LONGEST, on_two_lines, short_names, shortened

_STARRED = re.compile(r"\*([A-Za-z{][^*]*)\*")
_UNQUOTED = ("bare", "near", "lines")
_TRANSPARENT = ("list.more", "list.rated")  # their items take the style of the sentence around
_ITALIC = "\ufdd0"  # switches italics on or off; a noncharacter, and removed from users' text


@dataclass(frozen=True)
class Phrase:
    key: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Name:
    """The user's name for a variable, group or row, which --labels may translate."""

    text: str


@dataclass(frozen=True)
class Component:
    index: int
    prefix: str = "PC"

    @property
    def code(self) -> str:
        return f"{self.prefix}{self.index + 1}"


@dataclass(frozen=True)
class Number:
    """A number that spreadsheets keep whole, and pages show in a style of `format_number`."""

    value: float
    style: str = "f2"
    strong: bool = False
    bar: float | None = None  # −1 to 1: drawn beside the number where a format can


@dataclass(frozen=True)
class Reference:
    """To the table or figure of this name."""

    name: str


Text = str | Phrase | Name | Component | Number


def say(key: str, /, **values: Any) -> Phrase:
    return Phrase(key, values)


def some(items: Sequence[Any], most: int) -> Any:
    """A list for a sentence, with a count in place of a long tail."""
    if len(items) <= most + 1:  # "and 1 more" would save nothing
        return list(items)
    return say("list.more", items=tuple(items[:most]), count=len(items) - most)


def names(texts: Sequence[Any], most: int = 5) -> Any:
    return some([Name(str(text)) for text in texts], most)


def format_number(value: float, style: str) -> str:
    """Styles: int, f0 to f9 (decimals), pct, pct0 to pct2, s1 to s3 (signed), num (any size), p."""
    if style == "pct":
        return f"{100 * value:.6g}%"
    if style == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if style == "num" or abs(value) >= 1e15:
        magnitude = math.floor(math.log10(abs(value))) if value else 0
        if not -6 <= magnitude < 13:
            return f"{value:.2e}".replace("-", "−")
        style = f"f{max(0, 2 - magnitude) if magnitude < 1 else max(0, 3 - magnitude)}"
    digits = 0 if style == "int" else int(style[-1])
    if style.startswith("pct"):
        text = f"{100 * value:z.{digits}f}"
        # Rounding must not claim all of the variance, or none of it.
        if digits == 1 and float(text) == 100 and value < 1 - 1e-9:
            return ">99.9%"
        return text.replace("-", "−") + "%"
    text = f"{value:z,.{digits}f}".replace("-", "−")
    return f"+{text}" if style.startswith("s") and round(value, digits) > 0 else text


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every line of a language. Its files divide them by topic, and may share a section."""
    return {
        f"{section}.{key}": line
        for file in files("pcareport.templates").joinpath(language).iterdir()
        for section, lines in tomllib.loads(file.read_text("utf-8")).items()
        for key, line in lines.items()
    }


class Translator(string.Formatter):
    """Writes text in one language.

    In a catalogue, `{x:pct1}` styles a number, and `{k:row|rows}` picks singular or plural by a
    count or a list. A name is shortened and quoted: `{x:bare}` leaves it unquoted, and `{x:whole}`
    uncut too; `{x:quoted}` quotes it even in English.
    `{x:near}` joins a few bare names closely, and `{x:lines}` sets one on each line.
    `{x:code}` writes a component as PC1, and `{x:one}` the rows' noun in the singular.
    Latin text between asterisks, as in `*p*`, is italic.
    """

    def __init__(
        self,
        language: str,
        labels: Mapping[str, Mapping[str, str]],
        numbers: Mapping[str, Phrase],
        variables: Sequence[str],
    ) -> None:
        self.language, self.labels, self.numbers = language, labels, numbers
        self.variables = variables
        self.lines = catalogue(language)

    def __call__(self, text: Text | Sequence[Text]) -> str:
        """Text that stands alone, as in a cell; or sentences joined into a paragraph."""
        return self._marked(text).replace(_ITALIC, "")

    def runs(self, text: Text | Sequence[Text]) -> list[tuple[str, bool]]:
        """The same text in pieces, each with whether it is italic."""
        pieces = self._marked(text).split(_ITALIC)
        return [(piece, at % 2 == 1) for at, piece in enumerate(pieces) if piece]

    def _marked(self, text: Text | Sequence[Text]) -> str:
        match text:
            case str():
                return text.replace(_ITALIC, "")
            case Phrase():
                line = _STARRED.sub(rf"{_ITALIC}\1{_ITALIC}", self.lines[text.key])
                return self.vformat(line, (), text.values)
            case Name():
                return self._marked(self.label(text.text) or text.text)
            case Component():
                return self._marked(f"{text.code} {self.label(text.code) or ''}".strip())
            case Number():
                return format_number(text.value, text.style)
        return self.lines["list.sentence_gap"].join(map(self._marked, text))

    def label(self, name: str) -> str | None:
        return self.labels.get(name, {}).get(self.language)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names(tuple(self.label(name) or name for name in self.variables))

    def _joined(self, items: list[str], style: str, is_open: bool) -> str:
        """An open list has no "and" before its last item."""
        comma, last = self.lines["list.comma"], self.lines["list.comma" if is_open else "list.and"]
        if style == "lines":
            return "\n".join(map(on_two_lines, items))
        if style == "near" and not any(self.lines["list.near"] in item for item in items):
            last = self.lines["list.near"]
        head = comma.join(items[:-1])
        # Japanese sets quoted names side by side.
        return last.join(filter(None, [head, *items[-1:]])).replace("」、「", "」「")

    def format_field(self, value: Any, style: str) -> str:
        if "|" in style:
            count = len(value) if isinstance(value, list | tuple) else value
            return style.split("|")[count != 1]
        match value:
            case list() | tuple():
                items = [self.format_field(item, style) for item in value]
                return self._joined(items, style, is_open=isinstance(value, tuple))
            case Name() if style == "whole":
                return self(value)
            case Name():
                name = self(self._short_names.get(self(value)) or shortened(self(value), LONGEST))
                key = "name.set_off" if style == "quoted" or "?" in name else "name.quoted"
                return name if style in _UNQUOTED else self(say(key, name=name))
            case Component() if style == "code":
                return value.code
            case Component():
                plain = self(say(f"name.{value.prefix}", number=value.index + 1))
                label = None if style == "bare" else self.label(value.code)
                return self(say("name.labelled", plain=plain, label=label)) if label else plain
            case Reference():
                return self(self.numbers[value.name])
            case datetime.date():
                month = self.lines["name.months"].split()[value.month - 1]
                return self(say("name.date", year=str(value.year), month=month, day=value.day))
            case Phrase() if style == "one":
                return self(Phrase(value.key.replace("noun.", "one."), value.values))
            case Phrase() if value.key in _TRANSPARENT:
                inner = self.format_field(value.values["items"], style)
                return self(Phrase(value.key, value.values | {"items": inner}))
            case str() | Phrase() | Number():
                return self._marked(value)
        return format_number(value, style or "int")


@dataclass(frozen=True)
class Voice:
    """The report's languages. `both` is two translators, not a third catalogue."""

    translators: tuple[Translator, ...]

    @classmethod
    def of(
        cls,
        lang: str,
        labels: Mapping[str, Mapping[str, str]] | None = None,
        numbers: Mapping[str, Phrase] | None = None,
        variables: Sequence[str] = (),
    ) -> "Voice":
        languages = ("ja", "en") if lang == "both" else (lang,)
        return cls(
            tuple(Translator(one, labels or {}, numbers or {}, variables) for one in languages)
        )

    @property
    def language(self) -> str:
        return self.translators[0].language

    def lines(self, text: Text | Sequence[Text]) -> list[str]:
        """One line a language, but only one where they are the same."""
        first, *rest = dict.fromkeys(translator(text) for translator in self.translators)
        if isinstance(text, Component):  # its number need not be said twice
            rest = [line.removeprefix(text.code).strip() for line in rest]
        return [first, *filter(None, rest)]

    def runs(self, text: Text | Sequence[Text]) -> list[list[tuple[str, bool]]]:
        """The lines in pieces, each with whether it is italic."""
        lines = self.lines(text)
        if isinstance(text, Component):
            return [[(line, False)] for line in lines]
        return [translator.runs(text) for translator in self.translators[: len(lines)]]

    def inline(self, text: Text | Sequence[Text]) -> str:
        return " / ".join(self.lines(text))
