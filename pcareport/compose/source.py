"""How the table was read, and everything that was left out of it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from pcareport.analysis.result import Analysis
from pcareport.compose import steps
from pcareport.compose.document import Caution, Table
from pcareport.prepare.reading import MOST_LABELS, USED, LeftOut, Reading, Stray
from pcareport.shortening import shortened
from pcareport.text import Name, Phrase, Text, names, say, some

_SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", " ": "space"}
_ENCODINGS = {"cp932": "Shift_JIS (CP932)", "cp1252": "Windows-1252", "euc_jp": "EUC-JP"}
_NO_SURPRISE = (
    "empty", "excluded", "mostly_empty", "incomplete", "low_variance", "private", "index",
)  # fmt: skip
_GRAVE_LOSS = 0.1
Entry = tuple[Text, Text]


def reading_table(analysis: Analysis, complete: bool) -> Table:
    reading, most = analysis.reading, 1_000 if complete else 30
    entries = [
        *how_read(reading),
        *steps.entries(analysis),
        *column_entries(reading, most),
        *row_entries(reading, most),
    ]
    if reading.origins[0].format == "frame":
        entries.insert(0, (say("read.form"), say("read.frame")))
    header = [say("term.item"), say("term.detail")]
    return Table("reading", say("caption.reading"), header, entries, widths=(0.3, 0.7))


def how_read(reading: Reading) -> list[Entry]:
    origin = reading.origins[0]
    entries: list[Entry] = []
    if origin.format != "frame":
        files = some([each.name for each in reading.origins], 5)
        entries.append((say("read.file"), say("list.plain", items=files)))
    if origin.sheet:
        entries.append((say("read.sheet"), origin.sheet))
    if origin.encoding and origin.separator:
        known = _SEPARATORS.get(origin.separator)
        form = say(
            "read.text_form",
            encoding=_ENCODINGS.get(origin.encoding, origin.encoding.upper()),
            separator=say(f"mark.{known}") if known else origin.separator,
            decimal=say("mark.comma" if reading.decimal == "," else "mark.point"),
        )
        entries.append((say("read.form"), form))
    if origin.format in ("text", "workbook") or reading.skipped_lines:
        header = _lines(reading.header_lines) if reading.header_lines else say("read.no_header")
        entries.append((say("read.header"), header))
    if reading.skipped_lines:
        entries.append((say("read.skipped"), _lines(reading.skipped_lines)))
    if reading.repeated_names:
        entries.append((say("read.repeated"), _plain(reading.repeated_names, 10)))
    return entries


def column_entries(reading: Reading, most: int) -> list[Entry]:
    by_role, by_form = defaultdict(list), defaultdict(list)
    for column in reading.columns:
        by_role[column.role].append(column.name)
        for form in set(column.forms) - {"below_limit"}:  # that one is a step of its own
            by_form[form].append(column.name)
    entries: list[Entry] = [
        (say(f"role.{role}"), _plain(by_role[role], most)) for role in USED[1:] if role in by_role
    ]
    entries += [
        (say("read.unused", reason=say(f"role.{role}")), _plain(columns, most))
        for role, columns in by_role.items()
        if role not in USED
    ]
    entries += [
        (say(f"form.{form}"), _plain(columns, most)) for form, columns in sorted(by_form.items())
    ]
    if (gaps := reading.gaps) and not reading.ledger_lines:
        counted = [say("list.counted", name=Name(name), count=gaps[name]) for name in gaps]
        entries.append((say("read.gaps"), say("list.plain", items=some(counted, most // 2))))
    several = len(reading.origins) > 1
    strays = [
        _stray(column.name, each, several) for column in reading.columns for each in column.strays
    ]
    if strays:
        total = sum(column.stray_count for column in reading.columns)
        entries.append((say("read.strays"), _with_rest(strays[: most // 3], total)))
    return entries


def _stray(column: str, stray: Stray, names_file: bool) -> Phrase:
    if stray.line is None:
        return say("read.stray_somewhere", name=Name(column), text=stray.text)
    place = f"{stray.line} ({stray.file})" if names_file else str(stray.line)
    return say("read.stray", name=Name(column), text=stray.text, line=place)


def row_entries(reading: Reading, most: int) -> list[Entry]:
    entries: list[Entry] = [
        (say("read.left_out", reason=say(f"reason.{entry.reason}")), _rows(entry, most))
        for entry in reading.left_out
    ]
    if reading.unmatched:
        entries.append((say("read.unmatched", file=reading.joined), _rows(reading.unmatched, most)))
    return entries


def _rows(entry: LeftOut, most: int) -> Text:
    labels = list(dict.fromkeys(shortened(label, 40) for label in entry.labels if label))
    if not entry.lines and labels:
        return say("read.count_listed", count=entry.count, labels=names(labels, MOST_LABELS))
    if not entry.lines:
        return say("read.count", count=entry.count)
    where = _lines(entry.lines, most // 3, are_all=len(entry.lines) == entry.count)
    if not labels:
        return say("read.count_at", count=entry.count, lines=where)
    key = "read.count_named" if entry.count <= len(entry.labels) else "read.count_examples"
    return say(key, count=entry.count, labels=tuple(map(Name, labels)), lines=where)


def _lines(lines: Sequence[int], most: int = 12, are_all: bool = True) -> Phrase:
    """Such as "lines 1–5 and 9"."""
    runs = [
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda x: x[1] - x[0])
    ]
    spans = [
        say("list.range", first=str(run[0]), last=str(run[-1])) if len(run) > 1 else str(run[0])
        for run in runs
    ]
    if len(spans) > most or not are_all:
        return say("read.some_lines", lines=tuple(spans[:most]))
    return say("read.lines", lines=spans) if len(lines) > 1 else say("read.line", line=spans[0])


def _plain(columns: Sequence[str], most: int) -> Phrase:
    return say("list.plain", items=names(columns, most))


def _with_rest(items: list[Phrase], total: int) -> Phrase:
    if total > len(items):
        return say("list.more", items=tuple(items), count=total - len(items))
    return say("list.plain", items=items)


def omissions(analysis: Analysis) -> list[Phrase]:
    """For page 1: what a reader would otherwise assume was analysed."""
    reading, sentences = analysis.reading, steps.scope(analysis)
    for entry in reading.left_out:
        labels = names(list(dict.fromkeys(filter(None, entry.labels))), 3)
        if entry.reason == "total":
            key = "omitted.totals" if labels else "omitted.unlabelled_totals"
            sentences.append(say(key, count=entry.count, labels=labels))
        elif entry.reason == "dropped":
            sentences.append(say("omitted.dropped", count=entry.count))
        elif entry.reason == "missing" and not _is_grave(reading):
            if labels and entry.count <= 3:
                sentences.append(say("omitted.missing_named", labels=labels, count=entry.count))
            else:
                sentences.append(_loss(reading, "omitted.missing"))
    skipped = [
        say("list.because", name=Name(column.name), reason=say(f"role.{column.role}"))
        for column in reading.columns
        if column.role not in (*USED, *_NO_SURPRISE)
    ]
    if skipped:
        sentences.append(say("omitted.columns", columns=some(skipped, 3)))
    return sentences


def _is_grave(reading: Reading) -> bool:
    return reading.lost("missing") >= _GRAVE_LOSS * (reading.rows + reading.lost("missing"))


def _loss(reading: Reading, key: str) -> Phrase:
    lost = reading.lost("missing")
    total = reading.rows + lost
    columns = names(list(reading.gaps), 3)
    return say(key, count=lost, total=total, share=lost / total, columns=columns)


def filled_cells(analysis: Analysis) -> tuple[int, float]:
    """How many cells were imputed, and their share of all cells."""
    reading, p = analysis.reading, len(analysis.variables)
    cells = sum(reading.gaps.values()) - reading.lost("missing") * p
    return cells, cells / (analysis.n * p)


def reading_cautions(analysis: Analysis) -> list[Caution]:
    reading, cautions = analysis.reading, []
    if reading.seems_turned:
        cautions.append(Caution(11, say("caution.turned", columns=names(analysis.variables, 2))))
    if _is_grave(reading):
        cautions.append(Caution(8, _loss(reading, "caution.rows_lost")))
    if (notes := reading.lost("no_numbers")) > max(5, _GRAVE_LOSS * reading.rows):
        cautions.append(Caution(8, say("caution.no_numbers", count=notes)))
    if (keyless := reading.lost("no_key")) > _GRAVE_LOSS * (reading.ledger_lines or 0):
        cautions.append(Caution(8, say("caution.no_key", count=keyless)))
    if sparse := reading.named("mostly_empty", "incomplete"):
        text = say("caution.columns_lost", count=len(sparse), columns=names(sparse, 3))
        cautions.append(Caution(7, text))
    if analysis.imputer:
        cells, share = filled_cells(analysis)
        cautions.append(
            Caution(6 if share >= 0.05 else 2, say("caution.imputed", count=cells, share=share))
        )
    if strays := [column for column in reading.columns if column.stray_count]:
        first, count = strays[0].strays[0], sum(column.stray_count for column in strays)
        example = _stray(strays[0].name, first, names_file=False)
        cautions.append(Caution(6, say("caution.strays", count=count, first=example)))
    if unmatched := reading.unmatched:
        labels = names([label for label in unmatched.labels if label], 3)
        key = "caution.unmatched" if labels else "caution.unmatched_unnamed"
        cautions.append(
            Caution(5, say(key, count=unmatched.count, file=reading.joined, labels=labels))
        )
    if len(label := reading.named("label")) > 1:
        cautions.append(Caution(5, say("caution.panel", columns=names(label))))
    return cautions
