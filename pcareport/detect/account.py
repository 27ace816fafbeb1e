"""Write the record of how a table was read."""

from dataclasses import replace

from pcareport.detect.evidence import Guess
from pcareport.detect.matrix import Matrix
from pcareport.detect.privacy import without_contacts
from pcareport.detect.profile import Profile
from pcareport.detect.scan import Scan
from pcareport.detect.settle import Settled, checksums_of
from pcareport.detect.shapes import seems_turned
from pcareport.prepare.grid import SOURCE_BITS, Grid
from pcareport.prepare.reading import Column, LeftOut, Reading, Stray, by_reason


def reading_of(settled: Settled) -> Reading:
    seen, decision = settled.evidence, settled.decision
    reading = record(seen.grid, settled.scan, decision.guesses)
    kept = set(decision.recipe.variables)
    made = (name for dummies in decision.recipe.dummies for name in dummies.names if name in kept)
    return replace(
        reading,
        columns=(*reading.columns, *(Column(name, "variable", rule="asked") for name in made)),
        is_survey=decision.is_survey,
        seems_turned=seems_turned(seen, decision),
    )


def record(grid: Grid, scan: Scan, guesses: list[Guess]) -> Reading:
    columns = tuple(
        _column(grid, scan.profile, column, guess)
        for column, guess in enumerate(guesses)
        if guess.role != "empty" or column not in grid.layout.unnamed
    )
    entries = {e.reason: _with_few_examples(e) for e in by_reason(*grid.left_out, *scan.left_out)}
    unmatched = entries.pop("unmatched", None)
    reading = _of_layout(grid, grid.checksums, scan.analysed, columns)
    return replace(reading, left_out=tuple(entries.values()), unmatched=unmatched)


def reading_of_matrix(grid: Grid, matrix: Matrix, n: int) -> Reading:
    columns = tuple(Column(name, "variable") for name in matrix.names)
    return replace(_of_layout(grid, checksums_of(grid), n, columns), matrix=matrix.kind)


def _of_layout(
    grid: Grid, checksums: tuple[str, ...], rows: int, columns: tuple[Column, ...]
) -> Reading:
    return Reading(
        origins=grid.origins,
        checksums=checksums,
        decimal=grid.layout.bounds.decimal,
        header_lines=grid.layout.header_lines,
        skipped_lines=grid.layout.skipped_lines,
        repeated_names=grid.layout.repeated_names,
        rows=rows,
        columns=columns,
        left_out=(),
        ledger_lines=grid.ledger_lines,
        joined=grid.joined,
    )


def _with_few_examples(entry: LeftOut) -> LeftOut:
    """Where not all the labels can be given, a few serve better than a wall of them."""
    return entry if len(entry.labels) == entry.count else replace(entry, labels=entry.labels[:5])


def _column(grid: Grid, profile: Profile, column: int, guess: Guess) -> Column:
    name, texts = grid.names[column], profile.text(column)
    missing = profile.rows - int(profile.count[column])
    if guess.role not in ("variable", "supplementary"):
        counted = missing if guess.role in ("mostly_empty", "incomplete") else 0
        return Column(name, guess.role, counted, rule=guess.rule)
    return Column(
        name,
        guess.role,
        missing,
        forms=tuple(sorted(form for form in texts.forms if not form.startswith("="))),
        stray_count=texts.strays,
        strays=tuple(
            Stray(
                grid.origins[row >> SOURCE_BITS].name,
                None if grid.is_reshaped else line,
                without_contacts(text)[:40],
            )
            for row, line, text in texts.places
        ),
        rule=guess.rule,
        below_limit=texts.forms["below_limit"],
    )
