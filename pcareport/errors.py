"""The one error that users are meant to see, and helpers for wording it."""

from collections.abc import Iterable
from difflib import get_close_matches

from pcareport.system import cause
from pcareport.text import Phrase, Text, Voice, say, some


class PcaReportError(ValueError):
    """Bad input or usage. The message names the cause and the way out."""

    def __init__(self, *sentences: Text) -> None:
        super().__init__(*sentences)

    def worded(self, language: str) -> str:
        return Voice.of(language).inline(self.args)

    def __str__(self) -> str:
        return self.worded("en")


def examples(names: Iterable[object], most: int = 10) -> Phrase:
    """The first few names as typed, with a count of the rest."""
    texts = [str(name)[:60] for name in names]
    return say("list.plain", items=some(texts, most) if len(texts) > most + 1 else tuple(texts))


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    holding = [candidate for candidate in by_folded if name.casefold() in candidate]
    close = get_close_matches(name.casefold(), by_folded, n=1)
    if not close and len(holding) == 1:  # a word from a long question
        close = holding
    return by_folded[close[0]] if close else None


def unknown(kind: Text, name: str, known: Iterable[str]) -> PcaReportError:
    """An error for a misspelt name, with the nearest known one."""
    known = list(known)
    close = nearest(name, known)
    hint = say("error.choose_from", names=examples(known, 40))
    return PcaReportError(
        say("error.unknown", kind=kind, name=name),
        say("error.did_you_mean", name=close) if close else hint,
    )


def unreadable(path: object, error: OSError) -> PcaReportError:
    return PcaReportError(say("error.unreadable", file=str(path), cause=cause(error)))
