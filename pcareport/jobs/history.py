"""A folder that keeps each period's analysis, with its rows, for its owner alone."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from pcareport.analysis.compare import same_data
from pcareport.analysis.periods.seasons import Past
from pcareport.analysis.periods.trends import TREND_LENGTH
from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError
from pcareport.jobs.period import Period
from pcareport.store.loading import DamagedAnalysis, load
from pcareport.store.saving import to_json
from pcareport.system import cause
from pcareport.text import say
from pcareport.write.files import Publication

Compare = Literal["previous", "year-ago", "first"]
_WAIT_FOR_LOCK = 600  # seconds
_OWNER_ONLY = 0o700


@dataclass(frozen=True)
class History:
    """As one period sees it. Periods of another length are not its business."""

    folder: Path
    period: Period
    _loaded: dict[Period, Analysis] = field(default_factory=dict)

    def path(self, period: Period) -> Path:
        return self.folder / f"{period}.json"

    @cached_property
    def stored(self) -> list[Period]:
        with _explained(self.folder):
            names = [path.name for path in self.folder.iterdir()] if self.folder.exists() else []
        periods = filter(None, map(_period_of, names))
        return sorted(period for period in periods if period.every == self.period.every)

    @cached_property
    def earlier(self) -> list[Period]:
        return [period for period in self.stored if period < self.period]

    def baseline(self, compare: Compare) -> Analysis | None:
        """Until there is a year of history, the previous period stands in for the year before."""
        if not self.earlier:
            return None
        wanted = {"year-ago": self.period.year_ago, "first": self.earlier[0]}.get(compare)
        return self._load(wanted if wanted in self.earlier else self.earlier[-1])

    def last_with_types(self) -> Analysis | None:
        """So that a period without types does not make the next one letter them afresh."""
        recent = map(self._load, reversed(self.earlier[-TREND_LENGTH:]))
        return next((analysis for analysis in recent if analysis.types), None)

    def past(self, baseline: Analysis, compare: Compare) -> Past:
        since, year_ago = Period.read(baseline.period or ""), self.period.year_ago
        is_wanted = compare == "year-ago" and year_ago not in self.earlier
        return Past(
            [self._load(period) for period in self.earlier[-TREND_LENGTH:]],
            self._find(year_ago),
            self._find(since.year_ago) if since else None,
            str(year_ago) if is_wanted else None,
        )

    def refuse_repeat(self, analysis: Analysis) -> None:
        """Of the recent periods; or of the newest, if this is a rerun or a back-fill."""
        later = [period for period in self.stored if period > self.period]
        for period in self.earlier[-TREND_LENGTH:] + later[-1:]:
            if same_data(analysis, self._load(period)):
                values = {"period": self.period, "other": period, "path": self.path(period)}
                texts = {key: str(value) for key, value in values.items()}
                raise PcaReportError(say("error.same_as_stored", **texts))

    def refuse_outputs(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            target = Path(os.path.realpath(output).casefold())
            is_inside = target.parent == Path(os.path.realpath(self.folder).casefold())
            if is_inside and _period_of(target.stem.upper() + target.suffix):
                raise PcaReportError(say("error.output_in_history", path=str(output)))

    def add(self, analysis: Analysis, publication: Publication) -> None:
        with _explained(self.folder):
            self.folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        for period in self.stored:  # version 1 left its files open to everyone
            with suppress(OSError):
                self.path(period).chmod(self.path(period).stat().st_mode & _OWNER_ONLY)
        content = to_json(analysis, with_positions=True).encode()
        publication.write(self.path(self.period), content, private=True)

    def _find(self, period: Period) -> Analysis | None:
        return self._load(period) if period in self.earlier else None

    def _load(self, period: Period) -> Analysis:
        if period not in self._loaded:
            try:
                analysis = load(self.path(period))
            except DamagedAnalysis:
                path = str(self.path(period))
                raise PcaReportError(
                    say("error.history_damaged", path=path, period=str(period))
                ) from None
            # A file that was copied in by hand has another period, or none.
            self._loaded[period] = replace(analysis, period=str(period))
        return self._loaded[period]


def groups_before(pieces: list[str], period: Period) -> dict[Path, str]:
    """The folders and names of the latest earlier period's groups. A name goes between `pieces`."""
    named = re.compile("(.+)-[0-9a-f]{8}".join(map(re.escape, pieces)))
    latest = {}
    for folder in glob.glob("*".join(map(glob.escape, pieces))):  # noqa: PTH207
        with suppress(PcaReportError):  # its own report says what is wrong with it
            earlier = History(Path(folder), period).earlier
            if earlier and (found := named.fullmatch(folder)):
                latest[Path(folder), found[1]] = earlier[-1]
    newest = max(latest.values(), default=None)
    return dict(sorted(group for group, last in latest.items() if last == newest))


@contextmanager
def locked(folder: Path | None) -> Iterator[None]:
    """Runs that share a history take turns. The system frees the lock of a run that is killed."""
    with ExitStack() as stack:
        if folder:
            with _explained(folder):
                folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
                next(folder.iterdir(), None)  # one that cannot be listed must not pass for empty
                stack.enter_context(FileLock(folder / ".lock", timeout=_WAIT_FOR_LOCK))
        yield


def _period_of(name: str) -> Period | None:
    period = Period.read(name.removesuffix(".json"))
    return period if name == f"{period}.json" else None


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise PcaReportError(say("error.history_busy", path=str(folder))) from None
    except OSError as error:
        raise PcaReportError(
            say("error.history_unusable", path=str(folder), cause=cause(error))
        ) from None
