"""What came of a job: its log line and exit status follow from each report's one verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from pcareport.analysis.comparison import Comparison, Verdict
from pcareport.compose.verdict import doubts
from pcareport.errors import examples
from pcareport.jobs.job import Job
from pcareport.text import Phrase, Text, say
from pcareport.write.outputs import Material

FAILED, CHANGED = 2, 3


@dataclass(frozen=True)
class Outcome:
    """Of one report; small enough to send between processes."""

    value: str | None
    error: tuple[Text, ...] = ()
    is_unexpected: bool = False  # the error is a library's, and may hold anything
    n: int = 0
    p: int = 0
    k: int = 0
    kept: float = 0
    verdict: Verdict | None = None  # None without a baseline
    structure_changed: bool = False
    reasons: tuple[Phrase, ...] = ()  # for the verdict
    remarks: tuple[Phrase, ...] = ()  # which do not count towards it
    cautions: int = 0
    written: tuple[Path, ...] = ()


def outcome_of(value: str | None, material: Material, written: list[Path]) -> Outcome:
    analysis, comparison = material.analysis, material.analysis.comparison
    remarks = _remarks(comparison) if comparison else []
    remarks += [
        say(each.key.replace("change.", "log."), **each.values) for each in doubts(analysis)
    ]
    return Outcome(
        value,
        n=analysis.n,
        p=len(analysis.variables),
        k=analysis.k,
        kept=float(analysis.fit.cumulative[analysis.k - 1]),
        verdict=comparison.verdict if comparison else None,
        structure_changed=bool(comparison and comparison.changed),
        reasons=tuple(_reasons(comparison) if comparison else [say("log.first")]),
        remarks=tuple(remarks),
        cautions=len(material.document.cautions),
        written=tuple(written),
    )


def _reasons(comparison: Comparison) -> list[Phrase]:
    if comparison.verdict == "unchanged":
        return [say("log.identical" if comparison.identical else "log.unchanged")]
    if comparison.verdict == "unknown":
        return _named(unsure=comparison.unsure) or [
            say("log.unknown" if comparison.lost_pairing else "log.blunt")
        ]
    renamed, units = comparison.renamed, comparison.units
    return _named(
        structure=comparison.moved,
        unit=list(units),
        level=[name for name in comparison.shifted if name not in units],
        spread=list(comparison.stretched_beyond_level),
        renamed=[f"{old} → {new}" for old, new in renamed.items()],
        added=[name for name in comparison.added if name not in renamed.values()],
        removed=[name for name in comparison.removed if name not in renamed],
        jumped=comparison.rows_jumped,
        gone=comparison.rows_gone,
    )


def _remarks(comparison: Comparison) -> list[Phrase]:
    drifted = [level.name for drift in comparison.drifts for level in drift.levels]
    drifted += [name for drift in comparison.drifts for name in drift.moved]
    return _named(
        seasonal=comparison.seasonal, new=comparison.rows_new, drift=list(dict.fromkeys(drifted))
    )


def _named(**findings: Sequence[str]) -> list[Phrase]:
    return [say(f"log.{key}", names=examples(names, 4)) for key, names in findings.items() if names]


def joined(items: Sequence[Phrase]) -> Phrase:
    return reduce(lambda first, second: say("log.joined", first=first, second=second), items)


@dataclass(frozen=True)
class Result:
    job: Job
    outcomes: list[Outcome]

    @property
    def status(self) -> int:
        if any(outcome.error for outcome in self.outcomes):
            return FAILED
        return CHANGED if self.job.fail_on_change and self._groups("changed") else 0

    def failures(self) -> Iterator[tuple[Text, ...]]:
        """One message a cause, however many groups it stopped."""
        failed = [outcome for outcome in self.outcomes if outcome.error]
        while failed:
            error = failed[0].error
            values = examples(outcome.value for outcome in failed if outcome.error == error)
            yield say("log.group", column=self.job.split, values=values), *error
            failed = [outcome for outcome in failed if outcome.error != error]

    def log_line(self) -> Phrase:
        period = str(self.job.period)
        if self.job.split:
            failed = sum(1 for outcome in self.outcomes if outcome.error)
            counts = {"count": len(self.outcomes) - failed, "failed": failed}
            key = "log.split_failed" if failed else "log.split"
            return say(key, period=period, news=self._news(), index=str(self.job.index), **counts)
        (outcome,) = self.outcomes
        news = [*outcome.reasons, *outcome.remarks]
        if outcome.cautions:
            news.append(say("log.cautions", count=outcome.cautions))
        size = {"n": outcome.n, "p": outcome.p, "k": outcome.k}
        paths = tuple(map(str, outcome.written))
        return say("log.report", period=period, news=joined(news), paths=paths, **size)

    def _news(self) -> Phrase:
        news = [
            say(f"log.groups_{verdict}", names=examples(groups))
            for verdict in ("changed", "unknown")
            if (groups := self._groups(verdict))
        ]
        if news:
            return joined(news)
        return say("log.unchanged" if self._groups("unchanged") else "log.first")

    def _groups(self, verdict: str) -> list[str | None]:
        return [outcome.value for outcome in self.outcomes if outcome.verdict == verdict]
