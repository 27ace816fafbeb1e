"""Columns that must not label or group rows unasked, since reports are passed around."""

import re
from collections.abc import Callable
from statistics import median
from unicodedata import normalize

from pcareport.detect.evidence import Evidence, Guess
from pcareport.shortening import display_width
from pcareport.words import is_code_like, pattern

_SAMPLE = 200
_LONGEST_LABEL = 80  # half-width places


def without_contacts(text: str) -> str:
    """For a stray cell, which the report quotes."""
    return re.sub(r"\S+[@＠]\S+|[+(]?\d(?:[-‐－ ()]{0,2}\d){8,}", "…", text[:200])


def _cells(seen: Evidence, column: int) -> list[str]:
    distinct = list(seen.profile.text(column).distinct or seen.opening.text(column).distinct)
    return [normalize("NFKC", text[:200]) for text in distinct[:: len(distinct) // _SAMPLE + 1]]


def _share(cells: list[str], words: str) -> float:
    return len(list(filter(pattern(f"cells.{words}").search, cells))) / max(len(cells), 1)


def email_addresses(seen: Evidence, column: int) -> bool:
    with_a_sign = [text for text in seen.profile.text(column).distinct if {"@", "＠"} & set(text)]
    return _share([normalize("NFKC", text) for text in with_a_sign], "email") > 0


def contact_details(seen: Evidence, column: int) -> bool:
    cells = _cells(seen, column)
    is_coarse = 0 < len(cells) <= min(47, seen.profile.rows / 2)  # such as prefectures
    if seen.is_called(column, "contact") and (not is_coarse or any(map(_has_digit, cells))):
        return True
    return max(_share(cells, "telephone"), _share(cells, "address")) >= 0.2


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def peoples_names(seen: Evidence, column: int) -> bool:
    return seen.is_called(column, "person") and bool(seen.profile.text(column).strays)


def free_text(seen: Evidence, column: int) -> bool:
    cells = _cells(seen, column)
    if not seen.profile.text(column).strays:
        return False
    is_long = median(map(display_width, cells)) > _LONGEST_LABEL
    return is_long or seen.is_called(column, "comment") or _share(cells, "sentence") >= 0.25


RULES: list[Callable[[Evidence, int], bool]] = [
    email_addresses, contact_details, peoples_names, free_text,
]  # fmt: skip


def private_columns(seen: Evidence, columns: list[int], is_survey: bool) -> dict[int, Guess]:
    found = {
        column: Guess("private", rule.__name__)
        for column in columns
        if (rule := next((rule for rule in RULES if rule(seen, column)), None))
    }
    # "Name" may be a shop's; beside ratings or e-mail addresses, it is a person's.
    if is_survey or Guess("private", "email_addresses") in found.values():
        for column in columns:
            is_named = seen.is_called(column, "maybe_person")
            if is_named and not all(t.isdecimal() or is_code_like(t) for t in _cells(seen, column)):
                found[column] = Guess("private", "peoples_names")
    return found
