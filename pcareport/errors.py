"""The one error that users are meant to see, and helpers for wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class PcaReportError(ValueError):
    """Bad input or usage. The message names the cause and the way out."""


def listed(names: Iterable[object], most: int = 10, longest: int = 60) -> str:
    """The first few names, joined, with a count of the rest."""
    texts = [str(name)[:longest] for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def unknown(kind: str, name: str, known: Iterable[str]) -> PcaReportError:
    """An error for a misspelt name, with the nearest known one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    hint = (
        f"Did you mean '{by_folded[close[0]]}'?"
        if close
        else f"Choose from: {listed(by_folded.values(), 40)}."
    )
    return PcaReportError(f"There is no {kind} '{name}'. {hint}")
