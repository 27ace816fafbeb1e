"""Put the user's options and every guess together into a recipe."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from typing import cast

from pcareport.detect import labelling
from pcareport.detect.answers import find_answers, find_durations
from pcareport.detect.evidence import Evidence, Guess
from pcareport.detect.profile import Profile
from pcareport.detect.roles import KINDS, guess_columns, uninformative
from pcareport.detect.totals import total_labels, total_rows
from pcareport.errors import PcaReportError
from pcareport.formats.numbers import marks_in_use
from pcareport.options import Options
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Dummies, Kind, Notation, Recipe, Selection
from pcareport.prepare.transforms import mixes_variables
from pcareport.prepare.variables import answers_in
from pcareport.text import say
from pcareport.words import as_key, natural_order

MOST_DUMMIES = 100  # for one column
_TOLERABLE_LOSS = 0.1  # of the rows, to --missing auto
_ASKED = "asked"


@dataclass(frozen=True)
class Decision:
    recipe: Recipe
    guesses: list[Guess]  # the role of each column in the end
    is_survey: bool = False


def decide(seen: Evidence) -> Decision:
    grid, options = seen.grid, seen.options
    chosen, excluded = grid.columns(options.columns), set(grid.columns(options.exclude))
    supplementary, encoded = grid.columns(options.supplementary), grid.columns(options.dummies)
    own_label, weight, per = map(seen.chosen, (options.id, options.weight, options.per))
    special = {at: role for at, role in ((weight, "weight"), (per, "divisor")) if at is not None}
    special |= dict.fromkeys(encoded, "dummies") | dict.fromkeys(supplementary, "supplementary")

    notation = _notation(seen, spoken_for={own_label, *seen.groups, *encoded, *excluded})
    found, is_survey = guess_columns(seen, notation, {*chosen, *special} - {*encoded})
    kinds = {grid.names[at]: cast(Kind, g.role) for at, g in enumerate(found) if g.role in KINDS}
    guesses = list(found)
    for column, guess in uninformative(seen, {*supplementary}).items():
        if found[column].role == "variable":
            guesses[column] = guess
    unwanted = {at for at, g in enumerate(guesses) if g.role == "variable"} - {*chosen, *special}
    for column in excluded | (unwanted if chosen else set()):
        guesses[column] = Guess("excluded", _ASKED)
    free = [Guess("variable") if at in special else guess for at, guess in enumerate(guesses)]
    label = _label(seen, free, own_label, is_survey)
    groups = _groups(seen, free, label)
    scales = [at for at in groups if labelling.is_a_scale(seen, at, found[at])]

    reserved = {*special, *label, *groups}
    inputs = [at for at in chosen or range(len(guesses)) if guesses[at].role == "variable"]
    inputs = [column for column in inputs if column not in reserved]
    dummies = tuple(_dummies(seen, column) for column in encoded)
    names = [*_names(grid, inputs), *(name for each in dummies for name in each.names)]
    variables = [name for name in names if name not in seen.flat and _is_kept(name, seen)]
    needs_all = len(variables) < len(names) and mixes_variables(options.transform)
    recipe = replace(
        grid.recipe,
        skips_under_header=max(grid.layout.skipped_lines or [0])
        > min(grid.layout.header_lines or [0]),
        notation=notation,
        selection=_selection(seen, inputs),
        kinds=kinds,
        label=_names(grid, label),
        dated=labelling.is_dated(seen, label, found),
        groups=_names(grid, [column for column in groups if column not in scales]),
        scales=_names(grid, scales),
        supplementary=_names(grid, supplementary),
        weight=None if weight is None else grid.names[weight],
        dummies=dummies,
        candidates=tuple(names) if needs_all else (),
        missing=_missing(seen),
        per=None if per is None else grid.names[per],
        logged=_names(
            grid, [at for at in grid.columns(options.log) if at in {*inputs, *supplementary}]
        ),
        transform=options.transform,
        variables=tuple(variables),
    )

    for column, guess in enumerate(guesses):
        if guess.role == "text" and labelling.are_dates(seen, column):
            guesses[column] = Guess("date", "written_dates")
    for column in inputs:
        if grid.names[column] in seen.flat:
            guesses[column] = Guess("constant")
        elif not _is_kept(grid.names[column], seen):
            guesses[column] = Guess("low_variance", _ASKED)
    for column in label:
        guesses[column] = Guess("label", _ASKED if options.id else "distinct")
    for column in groups:
        guesses[column] = Guess("group", _ASKED if options.group else "few_values")
    for column, role in special.items():
        guesses[column] = Guess(role, _ASKED)
    return Decision(recipe, guesses, is_survey)


def _names(grid: Grid, columns: list[int] | tuple[int, ...]) -> tuple[str, ...]:
    return tuple(grid.names[column] for column in columns)


def _is_kept(name: str, seen: Evidence) -> bool:
    return seen.top is None or name in seen.top


def _notation(seen: Evidence, spoken_for: set[int | None]) -> Notation:
    grid, opening = seen.grid, seen.opening
    ticked = (opening.low == 1) & (opening.high == 1)
    worded = {*opening.texts, *seen.profile.texts, *ticked.nonzero()[0].tolist()}
    columns = sorted(worded - spoken_for - grid.attached - {grid.key})
    return Notation(
        na=seen.known.notation.na,
        answers=find_answers(seen, columns),
        durations=find_durations(seen, columns),
        marks=odd_marks(grid, seen.profile, seen.options),
    )


def odd_marks(grid: Grid, profile: Profile, options: Options) -> dict[str, str]:
    usual = grid.layout.bounds.decimal
    if options.decimal:
        return {}
    marks = {grid.names[at]: marks_in_use(own.votes, usual) for at, own in profile.texts.items()}
    return {name: own for name, own in marks.items() if own != usual}


def _still_there(seen: Evidence, names: tuple[str, ...], guesses: list[Guess]) -> tuple[int, ...]:
    """Last period's columns, if none has gone or been put to another use."""
    columns = tuple(seen.grid.places.get(name, -1) for name in names)
    unfit = ("variable", "excluded", "private", "empty")
    return () if any(at < 0 or guesses[at].role in unfit for at in columns) else columns


def _label(
    seen: Evidence, guesses: list[Guess], own: int | None, is_survey: bool
) -> tuple[int, ...]:
    if seen.options.id is not None:
        return () if own is None else (own,)
    before = _still_there(seen, seen.earlier.label, guesses) if seen.earlier else ()
    return before or labelling.find_label(seen, guesses, is_survey)


def _groups(seen: Evidence, guesses: list[Guess], label: tuple[int, ...]) -> tuple[int, ...]:
    if seen.options.group:
        return seen.groups
    before = _still_there(seen, seen.earlier.groups[:1], guesses) if seen.earlier else ()
    found = labelling.find_group(seen, guesses, label)
    return before or (() if found is None else (found,))


def _missing(seen: Evidence) -> str:
    if seen.options.missing != "auto":
        return seen.options.missing
    if seen.earlier and seen.earlier.missing in ("drop", "impute"):
        return seen.earlier.missing
    # So many words among numbers are a misreading, which is refused, and no gaps to be filled.
    columns = map(seen.grid.find, seen.known.inputs)
    if (
        2 * sum(seen.profile.text(at).strays for at in columns if at is not None)
        > seen.profile.rows
    ):
        return "drop"
    return "drop" if seen.incomplete <= _TOLERABLE_LOSS * seen.profile.rows else "impute"


def _dummies(seen: Evidence, column: int) -> Dummies:
    name, profile = seen.grid.names[column], seen.profile
    cells = list(profile.text(column).distinct) or list(map(str, profile.levels.get(column, ())))
    separator = _separator([*cells, *seen.opening.text(column).distinct])
    answers = {as_key(answer): answer for answer in _whole_answers(cells, separator)}
    if len(answers) > MOST_DUMMIES or (profile.count[column] and not cells):
        raise PcaReportError(say("error.many_dummies", column=name, most=MOST_DUMMIES))
    return Dummies(name, tuple(sorted(answers.values(), key=natural_order)), separator)


def _whole_answers(cells: list[str], separator: str | None) -> Iterator[str]:
    """An answer may hold the separator. Its pieces then never occur apart."""
    split = [answers_in(cell, separator) for cell in cells]
    alone, together = Counter(chain(*split)), Counter(chain(*map(pairwise, split)))
    for cell, pieces in zip(cells, split, strict=True):
        answer = ""
        for piece, following in zip_longest(pieces, pieces[1:], fillvalue=""):
            answer += piece
            is_open = len(re.findall("[(（]", answer)) > len(re.findall("[)）]", answer))
            is_bound = together[piece, following] == alone[piece] == alone[following] > 2
            if following and (is_open or is_bound):
                answer += f"{separator} " if f"{separator} " in cell else str(separator)
            else:
                yield answer
                answer = ""


def _separator(cells: list[str]) -> str | None:
    """The mark between several answers: some piece that it cuts off recurs in another cell."""
    for mark in (";", "；", "|", ",", "，", "、", "/"):
        pieces = Counter(piece.strip() for cell in set(cells) for piece in {*cell.split(mark)})
        if any(mark in cell for cell in cells) and max(pieces.values()) > 1:
            return mark
    return None


def _selection(seen: Evidence, variables: list[int]) -> Selection:
    known = seen.known.selection
    if not variables or seen.profile is seen.opening:
        return known
    labels = {(seen.grid.names[at], text) for at, text in total_labels(seen.profile, variables)}
    rows = frozenset() if labels else total_rows(seen.profile, variables)
    return replace(
        known, total_labels=known.total_labels | labels, total_rows=known.total_rows | rows
    )
