"""Input files: which ones a name stands for, and that they stay as they were while in use."""

import glob
import hashlib
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from pcareport.errors import PcaReportError, nearest, unreadable
from pcareport.formats.cell import cell_text
from pcareport.formats.parquet import files_in
from pcareport.formats.source import Bounds
from pcareport.text import say
from pcareport.values import path as as_path


def input_paths(data: object) -> list[Path]:
    """The paths that `data` names, with patterns expanded; none for a table in memory."""
    entries = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(entry, str | os.PathLike) for entry in entries):
        return []
    paths = []
    for path in map(as_path, entries):
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        paths += [Path(match) for match in matches] or [path]
    return list(dict.fromkeys(paths))


class InputFile:
    """A pipe is first copied to disk, because a table may be read more than once."""

    def __init__(self, path: Path, name: str) -> None:
        self.given = path
        self.name = cell_text(os.fsencode(name).decode("utf-8", "replace"))  # in any locale
        self.path = path.resolve() if str(path) != "-" and path.is_file() else self._spooled(path)
        self.stamp = self._stamp()

    def _spooled(self, path: Path) -> Path:
        if str(path) == "-" and sys.stdin is None:
            raise PcaReportError(say("error.no_stdin"))
        with tempfile.NamedTemporaryFile(prefix="pcareport-", delete=False) as copy:
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
        return Path(copy.name)

    def _stamp(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_size, status.st_mtime_ns)

    def signature(self) -> bytes:
        try:
            with self.path.open("rb") as stream:
                return stream.read(16)
        except OSError as error:
            raise unreadable(self.name, error) from None

    def checksum(self) -> str:
        digest = hashlib.sha256()
        with self.path.open("rb") as stream:
            # In larger reads than file_digest's, each of which waits for the interpreter lock.
            while chunk := stream.read(1 << 21):
                digest.update(chunk)
        return digest.hexdigest()

    def unchanged(
        self, rows: Callable[[Bounds], Iterator[pd.DataFrame]], bounds: Bounds
    ) -> Iterator[pd.DataFrame]:
        if self._stamp() == self.stamp:
            yield from rows(bounds)
        if self._stamp() != self.stamp:
            raise PcaReportError(say("error.file_changed", file=self.name))


def input_files(path: Path) -> list[InputFile]:
    if str(path) == "-":
        return [InputFile(path, "stdin")]
    if path.is_dir():
        if not (inside := files_in(path)):
            raise PcaReportError(say("error.folder", path=str(path), pattern=str(path / "*.csv")))
        return [InputFile(each, each.relative_to(path).as_posix()) for each in inside]
    if not path.exists():
        siblings = (other.name for other in path.parent.glob(f"*{glob.escape(path.suffix)}"))
        close = nearest(path.name, siblings)
        hint = say("error.did_you_mean", name=close) if close else say("error.check_path")
        raise PcaReportError(say("error.no_file", path=str(path)), hint)
    return [InputFile(path, path.name)]
