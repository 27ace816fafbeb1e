"""What each column holds: a measurement, or something else, and by which rule."""

from typing import get_args

import numpy as np

from pcareport.detect.codes import SERIALS, as_code
from pcareport.detect.evidence import Evidence, Guess
from pcareport.detect.privacy import private_columns
from pcareport.detect.ratings import FEWEST_ITEMS, batteries
from pcareport.prepare.recipe import Kind, Notation
from pcareport.prepare.transforms import mixes_variables

VARIABLE = Guess("variable")
KINDS = get_args(Kind)
_NAMES_ROWS = ("text", "identifier", "category")


def guess_columns(
    seen: Evidence, notation: Notation, insisted: set[int]
) -> tuple[list[Guess], bool]:
    """A guess for each column, and whether the table is a questionnaire."""
    grid, earlier = seen.grid, seen.earlier
    answers = {grid.places[name]: each.kind for each in notation.answers for name in each.columns}
    before = {grid.places.get(name) for name in earlier.inputs} if earlier else set()
    sure = insisted | grid.measured | before
    guesses = [VARIABLE] * len(grid.names)
    for column in _doubtful(seen):
        kind = earlier.kinds.get(grid.names[column]) if earlier else None
        guess = None if column in answers else _not_numbers(seen, column, column in insisted)
        if guess is None and column not in sure and column not in answers:
            guess = Guess(kind, "as_before") if kind else as_code(seen, column)
        guesses[column] = guess or VARIABLE
    for column, kind_of_answers in answers.items():
        guesses[column] = Guess("variable", f"answers_{kind_of_answers}")

    records = _survey_records(seen)
    for column in records - sure:
        guesses[column] = Guess("private", "survey_record")

    numeric = [at for at, guess in enumerate(guesses) if guess.role == "variable"]
    items = {at for battery in batteries(seen, numeric) for at in battery.columns}
    for scale in notation.answers:
        if scale.kind != "ticks" and len(scale.columns) >= FEWEST_ITEMS:
            items.update(grid.places[name] for name in scale.columns)
    is_survey = 2 * len(items | answers.keys()) > len(numeric) and not grid.recipe.pivot
    is_rated = 2 * len(items) > len(set(numeric) - (answers.keys() - items))
    for column in set(numeric) - items - answers.keys() - sure:
        if _is_labelled_category(seen, column):
            guesses[column] = Guess("category", "value_labels")
        elif is_rated:
            guesses[column] = Guess("attribute", "beside_ratings")

    wordy = [at for at, guess in enumerate(guesses) if guess.role in _NAMES_ROWS]
    for column, guess in private_columns(seen, wordy, is_survey).items():
        guesses[column] = guess
    for column in wordy:
        if earlier and earlier.kinds.get(grid.names[column]) == "private":
            guesses[column] = Guess("private", "as_before")
    return guesses, is_survey or bool(records)


def _survey_records(seen: Evidence) -> set[int]:
    """What a survey service notes about each response. A few such names must stand together."""
    first = range(min(len(seen.grid.names), 30))
    found = {column for column in first if seen.is_called(column, "survey_record")}
    return found if len(found) >= 5 else set()


def _doubtful(seen: Evidence) -> list[int]:
    """All but the complete columns of fractions or of known measurements."""
    profile, grid = seen.profile, seen.grid
    plain = ~profile.whole & (profile.low < SERIALS[0])
    plain[list(grid.measured)] = True
    plain[list(grid.categories | grid.attached | (grid.layout.unnamed & {0, 1}))] = False
    if grid.key is not None:
        plain[grid.key] = False
    if seen.earlier:
        plain[[grid.places[name] for name in seen.earlier.kinds if name in grid.places]] = False
    return np.flatnonzero(~plain | (profile.count < max(profile.rows, 1))).tolist()


def _not_numbers(seen: Evidence, column: int, insisted: bool) -> Guess | None:
    texts, numbers = seen.profile.text(column), seen.profile.count[column]
    if not numbers and not texts.strays:
        return Guess("empty")
    plain_numbers = numbers - texts.forms["below_limit"]  # "<20" may be a band, beside "20-29"
    if not numbers or (texts.strays >= max(plain_numbers, 1) and not insisted):
        return Guess("text", "words")
    return None


def _is_labelled_category(seen: Evidence, column: int) -> bool:
    """In SPSS or Stata: every code has a label, and no other column has the same labels."""
    every = seen.grid.value_labels
    own, levels = every.get(seen.grid.names[column]), seen.profile.levels.get(column)
    return bool(
        own and levels and levels.keys() <= own.keys() and [*every.values()].count(own) == 1
    )


def uninformative(seen: Evidence, spared: set[int]) -> dict[int, Guess]:
    """Columns of numbers that could tell nothing. The `spared` may have any number of gaps."""
    profile, options = seen.profile, seen.options
    gaps = profile.count < profile.rows
    has_gaps = gaps & (options.missing != "zero")
    low = np.where(gaps & ~has_gaps, np.fmin(profile.low, 0), profile.low)
    high = np.where(gaps & ~has_gaps, np.fmax(profile.high, 0), profile.high)
    reasons = {
        "incomplete": has_gaps & (options.missing == "drop-columns"),
        "mostly_empty": has_gaps & (2 * profile.count < profile.rows),
    }
    found = {
        column: Guess(role)
        for role, holds in reasons.items()
        for column in np.flatnonzero(holds).tolist()
        if column not in spared
    }
    if not mixes_variables(options.transform):  # there, a constant is part of the whole
        constant = np.flatnonzero(high - low <= 1e-14 * np.abs(high)).tolist()
        found |= dict.fromkeys(constant, Guess("constant"))
    return found
