"""Decide what each column is for: a variable, the label, the group, or nothing, and why."""

import unicodedata
from dataclasses import dataclass, field

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read import vocabulary
from pcareport.read.survey import Survey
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
    keeps_gaps: bool = False
    kinds: tuple[str, ...] = field(default=(), compare=False)  # per column


def make_plan(table: Table, survey: Survey, options: Options, known: Plan) -> Plan:
    chosen, excluded = table.columns(options.columns), set(table.columns(options.exclude))
    supplementary = table.columns(options.supplementary)
    label, group = _named(table, options.id), _named(table, options.group)
    insisted = {*chosen, *supplementary}
    kinds = [
        _unusable(column, survey, options, column in insisted)
        or (None if column in insisted else _not_measured(column, table, survey))
        or _uninformative(column, survey, options, column in supplementary)
        or ("constant" if column in known.constants else "variable")
        for column in range(len(table.names))
    ]
    for column, kind in enumerate(kinds):
        if column in excluded or (kind == "variable" and chosen and column not in insisted):
            kinds[column] = "excluded"
    reserved = {*supplementary, label, group}
    variables = [c for c in chosen or range(len(kinds)) if kinds[c] == "variable"]
    variables = [column for column in variables if column not in reserved]

    labels = () if label is None else (label,)
    if options.id is None:
        labels = _find_label(survey, kinds, group)
    if options.group is None:
        group = _find_group(survey, kinds, labels)
    totals = known.totals | find_totals(survey, variables) if variables else known.totals
    return Plan(
        tuple(variables), supplementary, labels, group, totals, known.constants, kinds=tuple(kinds)
    )


def check_units(table: Table, survey: Survey, columns: tuple[int, ...]) -> None:
    for column in columns:
        if len(units := survey.text(column).units) > 1:
            raise PcaReportError(
                f"The column {table.names[column]} mixes units ({listed(units)}). "
                "Convert it to one unit, or leave it out with --exclude."
            )


def _named(table: Table, name: str | None) -> int | None:
    if name is None or (name.lower() in ("none", "", "false") and table.find(name) is None):
        return None
    return table.column(name)


def _unusable(column: int, survey: Survey, options: Options, insisted: bool) -> str | None:
    numbers, words = survey.count[column], survey.text(column).strays
    if not numbers and not words:
        return "empty"
    return "text" if not numbers or (words >= numbers and not insisted) else None


def _not_measured(column: int, table: Table, survey: Survey) -> str | None:
    """Numbers that count or name rows. The name and the values must both say so."""
    if not survey.whole[column]:
        return None
    name = unicodedata.normalize("NFKC", table.names[column])
    low, high = survey.low[column], survey.high[column]
    leads = not survey.count[:column].any() and column < 2
    years = low >= 1800 and high <= 2200
    if vocabulary.YEAR.search(name) and (years or (name.endswith("年度") and high <= 99)):
        return "year"
    if years and (survey.text(column).units == ["年"] or (leads and survey.is_running(column))):
        return "year"
    stamps = any(first <= low and high <= last for first, last in _DATE_RANGES)
    if stamps and (vocabulary.DATE.search(name) or vocabulary.YEAR.search(name)):
        return "date"
    if any(unit.search(name) and high <= most for unit, most in vocabulary.CALENDAR_UNITS.items()):
        return "date"
    if vocabulary.FLAG.search(name):
        return "flag"
    if vocabulary.RANK.search(name) and low >= 1 and high >= survey.rows / 2:
        return "rank"
    if leads and column in table.layout.unnamed and low >= 0:
        return "index"
    if vocabulary.IDENTIFIER.search(name) or column in table.layout.zero_padded:
        return "identifier"
    if leads and survey.is_running(column) and (low <= 1 or low % 100 == 1):
        return "index" if low <= 1 else "identifier"
    return None


# As yyyymm, yyyymmdd and Unix time.
_DATE_RANGES = ((190001, 210012), (19000101, 21001231), (9e8, 4.2e9))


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


def _find_group(survey: Survey, kinds: list[str], labels: tuple[int, ...]) -> int | None:
    for column, kind in enumerate(kinds):
        texts = survey.text(column)
        filled = texts.strays > survey.rows / 2
        few = 2 <= texts.variety <= min(MOST_GROUPS, survey.rows / 2)
        if kind == "text" and filled and few and column not in labels:
            return column
    return None
