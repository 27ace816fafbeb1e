"""Recognise rows that summarise other rows."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pcareport.detect.profile import Profile
from pcareport.prepare.cells import Numbers
from pcareport.words import bare_label, pattern

_FEW_CATEGORIES = 10  # among so few, "Average" is a rating and 全国 a kind of chain
_MOST_LEVELS = 3  # of subtotals
_ENOUGH_TO_TELL = 200  # variables
_ROUNDING = 5e-4  # by which a sum may be off


def total_rows(profile: Profile, variables: list[int]) -> frozenset[int]:
    """Totals that arithmetic alone gives away. Those with telling labels must be gone first."""
    if profile.rows < 6 or len(variables) < 2:
        return frozenset()
    # In a sparse column of small counts, one row can hold half of the sum by chance.
    sparse = profile.whole & (profile.low >= 0) & (profile.total < 2 * profile.rows)
    telling = np.compress(~sparse[variables], variables).tolist()
    for row, values in (profile.largest, profile.last):
        if _adds_up(values, profile, variables, telling):
            return frozenset([row])
    if subtotals := _subtotals(profile, variables[:_ENOUGH_TO_TELL]):
        return subtotals
    row, values = profile.last
    is_mean = _is_mean(values, profile, variables, 0.002)
    is_worked_out = np.any(values[variables] % 1 != 0)  # unlike the middle of a rating scale
    return frozenset([row] if is_mean and is_worked_out else [])


def _subtotals(profile: Profile, variables: list[int]) -> frozenset[int]:
    """Rows that each head or each close a group, as in a pivot table, whatever their labels."""
    coarse = profile.whole & (profile.high - profile.low < 20)  # ratings add up by chance
    telling = np.compress(~coarse[variables], variables)
    needed = _enough(variables)
    if not profile.texts or len(profile.first) < profile.rows or len(telling) < needed:
        return frozenset()
    values = np.nan_to_num(profile.first[:, telling])
    steps = np.diff(values, axis=0)
    if ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)).any():
        return frozenset()  # in a ranking, small rows may add up to larger ones by chance
    for direction, start, depth in product((1, -1), (0, 1), range(1, _MOST_LEVELS + 1)):
        heads = _group_heads(values[::direction][start:], depth, needed)
        # Equal rows, as in repeated measures, would pass for groups with one member a level.
        if len(heads) >= 2 and profile.rows >= max(8, (depth + 1.5) * len(heads)):
            return frozenset(profile.first_rows[::direction][start:][heads].tolist())
    return frozenset()


def _group_heads(values: NDArray[np.float64], depth: int, needed: int) -> list[int]:
    """Empty, unless the rows fall into groups that add up in the same `needed` columns.

    One may be left over, for a grand total. Under a head with `depth` levels below it,
    every amount is counted that many times.
    """
    running = np.cumsum(values, axis=0)
    heads: list[int] = []
    at, worst = 0, np.zeros(values.shape[1])
    while at < len(values) - 1:
        whole = depth * values[at]
        gaps = np.abs(running[at + 1 :] - running[at] - whole)
        errors = np.maximum(worst, gaps / np.maximum(np.abs(whole), 1e-100))
        fit = np.partition(errors, needed - 1)[:, needed - 1]
        if fit.min() > 2 * _ROUNDING:
            return []
        last = np.flatnonzero(fit == fit.min())[-1]
        heads, at, worst = [*heads, at], at + int(last) + 2, errors[last]
    # The fewer the groups, the more exactly they must add up to rule out chance.
    is_sure = np.sort(worst)[needed - 1] ** len(heads) <= 1e-12
    return heads if is_sure else []


def total_labels(profile: Profile, variables: list[int]) -> set[tuple[int, str]]:
    """The columns and texts that mark summaries."""
    suspects = {key: seen for key, seen in profile.suspects.items() if seen.count < profile.rows}
    found = {key for key in suspects if _is_summary(key, profile, variables)}
    for column in {column for column, _ in suspects}:
        own = {key: bare_label(key[1]) for key in suspects if key[0] == column}
        if found & own.keys():  # Max and SD, beside Mean
            lone = (key for key in own if suspects[key].count == 1)
            found |= {key for key in lone if pattern("rows.statistic").fullmatch(own[key])}
            continue
        parts = [key for key in own if pattern("rows.maybe_summary").fullmatch(own[key])]
        sums = np.sum([suspects[key].sums for key in parts], axis=0)
        if parts and _adds_up(sums, profile, variables, variables):  # 東日本計 and 西日本計
            found.update(parts)
    return found


def _is_summary(key: tuple[int, str], profile: Profile, variables: list[int]) -> bool:
    suspect, label, texts = profile.suspects[key], bare_label(key[1]), profile.text(key[0])
    count, sums = suspect.count, suspect.sums
    if _adds_up(sums, profile, variables, variables):
        return True
    if not pattern("rows.summary").fullmatch(label):
        return False
    is_category = texts.variety <= min(_FEW_CATEGORIES, texts.strays / 2) and texts.strays > count
    if label.endswith("計") or (pattern("rows.plain_summary").fullmatch(label) and not is_category):
        return True
    if _stands_at_an_end(key, profile):
        others_are_unique = 2 * texts.variety > texts.strays - count and not is_category
        once_a_period = texts.variety >= 3 and 0.8 <= count * texts.variety / profile.rows <= 1.25
        is_whole = once_a_period and pattern("rows.whole").fullmatch(label)
        if count == 1 or others_are_unique or is_whole:
            return True
    if not is_category and _towers(
        sums / count, (profile.total - sums), profile.rows - count, variables
    ):
        return True
    return _is_mean(sums / count, profile, variables, 0.005 / np.sqrt(count))


def _stands_at_an_end(key: tuple[int, str], profile: Profile) -> bool:
    """With nothing but other such rows between it and the top or the bottom."""
    suspect = profile.suspects[key]
    lone = {each.first for each in profile.suspects.values() if each.count == 1}
    above = profile.first_rows[profile.first_rows < suspect.first]
    below = profile.last_rows[profile.last_rows > suspect.last]
    return lone.issuperset(above.tolist()) or lone.issuperset(below.tolist())


def _towers(own: Numbers, rest: Numbers, others: int, variables: list[int]) -> bool:
    """Whether these rows are as large as four others, as the total of a section is."""
    large = (own[variables] * others >= 4 * rest[variables]) & (rest[variables] > 0)
    return bool(large.sum() >= _enough(variables))


def _is_mean(values: Numbers, profile: Profile, variables: list[int], tolerance: float) -> bool:
    mean = profile.total[variables] / profile.count[variables]
    spread = (profile.high - profile.low)[variables]
    return bool(np.all(np.abs(values[variables] - mean) <= tolerance * spread))


def _adds_up(sums: Numbers, profile: Profile, variables: list[int], telling: list[int]) -> bool:
    """Whether these rows equal all the other rows together, in half the variables or more."""
    ours, total = sums[telling], profile.total[telling]
    matches = np.sum((np.abs(2 * ours - total) <= _ROUNDING * np.abs(total)) & (total != 0))
    return bool(matches >= _enough(variables))


def _enough(variables: list[int]) -> int:
    """How many must add up. The rest may be rates or means."""
    return max(2, math.ceil(len(variables) / 2))
