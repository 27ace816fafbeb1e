"""Decide what each column is for: a variable, the label, the group, or nothing, and why."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read import vocabulary
from pcareport.read.numbers import marks_in_use
from pcareport.read.survey import Survey, Vector
from pcareport.read.table import Table
from pcareport.read.totals import Totals, find_totals

MOST_GROUPS = 12  # for a column to be taken as the group unasked
_CAN_LABEL = ("text", "year", "date", "identifier")


@dataclass(frozen=True)
class Plan:
    """How blocks become chunks. Two plans are equal when they give the same chunks."""

    variables: tuple[int, ...] = ()
    supplementary: tuple[int, ...] = ()
    label: tuple[int, ...] = ()  # in a panel, two columns label a row together
    group: int | None = None
    totals: Totals = field(default_factory=Totals)
    constants: frozenset[int] = frozenset()  # found so only once incomplete rows had gone
    marks: dict[int, str] = field(default_factory=dict)  # of columns with odd decimal marks
    keeps_gaps: bool = False
    kinds: tuple[str, ...] = field(default=(), compare=False)  # per column


def make_plan(table: Table, survey: Survey, options: Options, known: Plan) -> Plan:
    chosen, excluded = table.columns(options.columns), set(table.columns(options.exclude))
    supplementary = table.columns(options.supplementary)
    label, group = _named(table, options.id), _named(table, (*options.group, None)[0])
    insisted = {*chosen, *supplementary}
    kinds = ["variable"] * len(table.names)
    for column in _doubtful(table, survey) | known.constants:
        kinds[column] = (
            _unusable(column, survey, column in insisted)
            or (None if column in insisted else _not_measured(column, table, survey))
            or _uninformative(column, survey, options, column in supplementary)
            or ("constant" if column in known.constants else "variable")
        )
    for column, kind in enumerate(kinds):
        if column in excluded or (kind == "variable" and chosen and column not in insisted):
            kinds[column] = "excluded"
    reserved = {*supplementary, label, group}
    variables = [c for c in chosen or range(len(kinds)) if kinds[c] == "variable"]
    variables = [column for column in variables if column not in reserved]

    labels: tuple[int, ...] = () if label is None else (label,)
    if options.id is None:
        labels = _find_label(survey, kinds, group)
    if not options.group:
        group = _find_group(table, survey, kinds, labels)
    totals = known.totals | find_totals(survey, variables) if variables else known.totals
    marks = {} if options.decimal else _odd_marks(survey, table.layout.shape.decimal)
    return Plan(
        tuple(variables),
        supplementary,
        labels,
        group,
        totals,
        known.constants,
        marks,
        kinds=tuple(kinds),
    )


def _doubtful(table: Table, survey: Survey) -> set[int]:
    """All but the complete columns of varied fractions, which need no closer look."""
    varied = survey.high - survey.low > 1e-14 * np.abs(survey.high)
    plain = varied & ~survey.whole & (survey.count == survey.rows) & (survey.low < _SERIALS[0])
    return {*np.flatnonzero(~plain).tolist(), *table.layout.coded, *(table.layout.unnamed & {0, 1})}


def _odd_marks(survey: Survey, usual: str) -> dict[int, str]:
    marks = {column: marks_in_use(texts.votes, usual) for column, texts in survey.texts.items()}
    return {column: own for column, own in marks.items() if own != usual}


def check_units(table: Table, survey: Survey, columns: tuple[int, ...]) -> None:
    for column in (column for column in columns if column in survey.texts):
        texts = survey.text(column)
        units = texts.units
        some_bare = texts.forms["=%"] < survey.count[column]
        if units == ["%"] and some_bare and 0 < abs(survey.low[column]) < 1 < survey.high[column]:
            units.append("fractions of 1")
        if len(units) > 1:
            raise PcaReportError(
                f"The column {table.names[column]} mixes units ({listed(units)}). "
                "Convert it to one unit, or leave it out with --exclude."
            )


def _named(table: Table, name: str | None) -> int | None:
    if name is None or (name.lower() in ("none", "", "false") and table.find(name) is None):
        return None
    return table.column(name)


def _unusable(column: int, survey: Survey, insisted: bool) -> str | None:
    numbers, words = survey.count[column], survey.text(column).strays
    if not numbers and not words:
        return "empty"
    return "text" if not numbers or (words >= numbers and not insisted) else None


def _not_measured(column: int, table: Table, survey: Survey) -> str | None:
    """Numbers that date, count or name rows. The name and the values must both say so."""
    name = unicodedata.normalize("NFKC", table.names[column])
    low, high = survey.low[column], survey.high[column]
    if vocabulary.DATE.search(name) and _within(low, high, _SERIALS, _UNIX, _UNIX_MS):
        return "date"
    if kind := _row_names_kind(column, table, survey):
        return kind
    if survey.whole[column]:
        for rule in (_calendar_kind, _numbering_kind):
            if kind := rule(name, column, table, survey):
                return kind
    return "identifier" if column in table.layout.coded else None


_YEARS, _MONTHS, _DAYS = (1800, 2200), (190001, 210012), (19000101, 21001231)
_SERIALS, _UNIX, _UNIX_MS = (20_000, 60_000), (9e8, 4.2e9), (9e11, 4.2e12)  # Excel's, and Unix time


def _within(low: float, high: float, *ranges: tuple[float, float]) -> bool:
    return any(first <= low and high <= last for first, last in ranges)


def _row_names_kind(column: int, table: Table, survey: Survey) -> str | None:
    """R and pandas save row names as a first column with no name, again at each saving."""
    unnamed = table.layout.unnamed
    leads = column == 0 or (column == 1 and (0 in unnamed or not survey.count[0]))
    if not leads or column not in unnamed or survey.low[column] < 0:
        return None
    if survey.whole[column]:
        return "year" if _within(survey.low[column], survey.high[column], _YEARS) else "index"
    return "date" if _within(survey.low[column], survey.high[column], _YEARS) else None


def _calendar_kind(name: str, column: int, table: Table, survey: Survey) -> str | None:
    low, high = survey.low[column], survey.high[column]
    if _within(low, high, _YEARS):
        counted = survey.text(column).units == ["年"] or column in table.layout.running
        if counted or vocabulary.YEAR.search(name):
            return "year"
    if high <= 99 and name.endswith("年度") and vocabulary.YEAR.search(name):
        return "year"
    if _within(low, high, _MONTHS, _DAYS, _UNIX):
        names = (vocabulary.DATE, vocabulary.PERIOD, vocabulary.YEAR)
        if any(words.search(name) for words in names) or _are_days(survey.sample(column)):
            return "date"
    if any(high <= most and unit.search(name) for unit, most in vocabulary.CALENDAR_UNITS.items()):
        return "date"
    return None


def _are_days(values: Vector) -> bool:
    """Whether all read as yyyymmdd, which other numbers do not for long."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    valid = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day < 32)
    return len(values) >= 3 and bool(valid.all())


def _numbering_kind(name: str, column: int, table: Table, survey: Survey) -> str | None:
    low, high = survey.low[column], survey.high[column]
    if vocabulary.FLAG.search(name):
        return "flag"
    if vocabulary.RANK.search(name) and low >= 1 and high >= survey.rows / 2:
        return "rank"
    if vocabulary.IDENTIFIER.search(name) or _is_class(column, table, survey):
        return "identifier"
    if vocabulary.MAYBE_IDENTIFIER.search(name) and _numbers_rows(name, column, survey):
        return "identifier"
    start = table.layout.running.get(column)
    if start is None or vocabulary.QUANTITY.search(name):
        return None
    return "index" if start in (0, 1) else "identifier" if start > 100 else None


def _numbers_rows(name: str, column: int, survey: Survey) -> bool:
    """Whether the values bear out a name that might as well be a measurement's."""
    low, high, sample = survey.low[column], survey.high[column], survey.sample(column)
    if low >= 1e7 or name.lower() == "jan":  # as long as a phone number or a bar code
        return bool(low >= 1e7)
    dense = high - low < 1.5 * survey.rows
    distinct = len(set(sample)) == len(sample) and (dense or column == 0)
    return bool(low >= 0 and (survey.climbs(column) or distinct))


def _is_class(column: int, table: Table, survey: Survey) -> bool:
    few = 0 < survey.high[column] - survey.low[column] < MOST_GROUPS
    return bool(few and survey.whole[column] and vocabulary.CLASS.search(table.names[column]))


def _uninformative(column: int, survey: Survey, options: Options, spared: bool) -> str | None:
    low, high = survey.low[column], survey.high[column]
    if high - low <= 1e-14 * abs(high):
        return "constant"
    if spared:
        return None
    if 2 * survey.count[column] < survey.rows:
        return "mostly_empty"
    if options.missing == "drop-columns" and survey.count[column] < survey.rows:
        return "incomplete"
    return None


def _variety(survey: Survey, column: int) -> float:
    return survey.rows if survey.is_ordered(column) else survey.text(column).variety


def _find_label(survey: Survey, kinds: list[str], group: int | None) -> tuple[int, ...]:
    def preference(column: int) -> tuple[bool, bool]:
        texts = survey.text(column).distinct
        coded = 2 * sum(map(vocabulary.is_code_like, texts)) > len(texts)
        return kinds[column] != "text", coded

    candidates = [c for c, kind in enumerate(kinds) if kind in _CAN_LABEL and c != group]
    candidates.sort(key=preference)
    for column in candidates:
        if _variety(survey, column) >= 0.9 * survey.rows:
            return (column,)
    years = [column for column in candidates if kinds[column] == "year"]
    for column in candidates:
        if years and kinds[column] == "text" and _variety(survey, column) > MOST_GROUPS:
            span = survey.high[years[0]] - survey.low[years[0]] + 1
            if _variety(survey, column) * span >= survey.rows:
                return column, years[0]
    return ()


def _find_group(
    table: Table, survey: Survey, kinds: list[str], labels: tuple[int, ...]
) -> int | None:
    for column, kind in enumerate(kinds):
        if kind == "identifier" and column not in labels and _is_class(column, table, survey):
            return column
        if kind == "text" and column not in labels:
            texts = survey.text(column)
            few = 2 <= texts.variety <= min(MOST_GROUPS, survey.rows / 2)
            if few and texts.strays > survey.rows / 2:
                return column
    return None
