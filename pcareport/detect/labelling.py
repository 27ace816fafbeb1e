"""Choose the column that labels the rows, and the one that groups them."""

from itertools import pairwise

import numpy as np

from pcareport.detect.codes import MOST_GROUPS
from pcareport.detect.evidence import Evidence, Guess
from pcareport.prepare.dates import span_of
from pcareport.words import is_code_like, natural_order, pattern

_CAN_LABEL = ("text", "year", "date", "identifier")
_NEARLY_ALL = 0.9


def _variety(seen: Evidence, column: int) -> float:
    profile = seen.profile
    if profile.text(column).strays:
        return profile.text(column).variety
    sample = profile.sample(column, None)
    distinct = len(np.unique(sample))
    has_room = profile.high[column] - profile.low[column] + 1 >= _NEARLY_ALL * profile.rows
    is_key = distinct == len(sample) and has_room and profile.whole[column]
    return profile.count[column] if is_key else min(distinct, profile.rows / 2)


def are_dates(seen: Evidence, column: int) -> bool:
    texts = list(seen.profile.text(column).distinct)[:50]
    dates = [text for text in texts if pattern("cells.date").fullmatch(text) or span_of(text)]
    return bool(seen.profile.text(column).strays) and len(dates) >= _NEARLY_ALL * len(texts)


def find_label(seen: Evidence, guesses: list[Guess], is_survey: bool) -> tuple[int, ...]:
    def preference(column: int) -> tuple[bool, bool, bool]:
        texts = seen.profile.text(column).distinct
        is_coded = 2 * len(list(filter(is_code_like, texts))) > len(texts)
        return column != seen.grid.key, guesses[column].role != "text", is_coded

    rows, roles = seen.profile.rows, [guess.role for guess in guesses]
    candidates = [at for at, role in enumerate(roles) if role in _CAN_LABEL]
    candidates = [at for at in candidates if at not in seen.groups and at not in seen.grid.attached]
    if is_survey:  # the moment of answering is no name for a respondent
        candidates = [at for at in candidates if roles[at] != "date" and not are_dates(seen, at)]
    candidates.sort(key=preference)
    for column in candidates:
        if column == seen.grid.key or _variety(seen, column) >= _NEARLY_ALL * rows:
            return (column,)
    years = [column for column in candidates if roles[column] == "year"]
    for column in candidates:
        if years and roles[column] == "text" and _variety(seen, column) > MOST_GROUPS:
            span = seen.profile.high[years[0]] - seen.profile.low[years[0]] + 1
            if _variety(seen, column) * span >= rows:
                return column, years[0]
    # A row's number could be taken for such a count, so the count itself is shown.
    counts = (at for at, role in enumerate(roles) if role == "index" and at not in seen.groups)
    return tuple(at for at in counts if _is_another_count(seen, at))[:1]


def _is_another_count(seen: Evidence, column: int) -> bool:
    profile = seen.profile
    is_the_row_number = np.array_equal(profile.first[:, column], profile.first_rows)
    is_nameless = column in seen.grid.layout.unnamed
    return not (is_the_row_number or is_nameless) and _variety(seen, column) == profile.rows


def is_dated(seen: Evidence, label: tuple[int, ...], guesses: list[Guess]) -> bool:
    """Whether the labels are dates, in order either way."""
    if len(label) != 1:
        return False
    if are_dates(seen, label[0]):
        keys = [_in_time(text) for text in seen.profile.text(label[0]).distinct]
    elif guesses[label[0]].role in ("year", "date"):
        keys = [[f"{value:030.6f}"] for value in seen.profile.sample(label[0], None)]
    else:
        return False
    rises = [before < after for before, after in pairwise(keys)]
    return len(rises) > 1 and max(rises.count(True), rises.count(False)) >= _NEARLY_ALL * len(rises)


def _in_time(text: str) -> list[str]:
    return [span[0].isoformat()] if (span := span_of(text)) else natural_order(text)


def find_group(seen: Evidence, guesses: list[Guess], label: tuple[int, ...]) -> int | None:
    profile = seen.profile
    for column, guess in enumerate(guesses):
        if column in label or guess.role == "variable":
            continue
        levels, texts = len(profile.levels.get(column, ())), profile.text(column)
        is_treatment = guess.role == "design" and seen.is_called(column, "treatment")
        if guess.rule == "named_class" or (
            (is_treatment or guess.role == "category") and 2 <= levels <= MOST_GROUPS
        ):
            return column
        names = [text for text in texts.distinct if not pattern("cells.no_group").fullmatch(text)]
        few = 2 <= len(names) <= min(MOST_GROUPS, profile.rows / 2)
        worded = texts.strays + texts.forms["below_limit"]  # such as the age band <20
        if guess.role == "text" and few and worded > profile.rows / 2:
            return column
    return None


def is_a_scale(seen: Evidence, column: int, guess: Guess) -> bool:
    """Whether a group holds amounts, which get a colour scale, and not a few codes."""
    if guess.role not in ("variable", "attribute", "year") or seen.profile.text(column).strays:
        return False
    sample = seen.profile.sample(column, None)
    return len(np.unique(sample)) > MOST_GROUPS or len(sample) < 2 * len(np.unique(sample))
