"""Write a set of files so that each appears whole, and only once all of them are ready."""

import os
import shutil
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pcareport.errors import PcaReportError

_A_DAY = 86_400  # seconds; no live run holds a draft untouched for so long


class Batch:
    def __init__(self) -> None:
        self.drafts: dict[Path, Path] = {}

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        target = path.resolve()  # write through a link, do not replace it
        with _explained(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_char_device() or target.is_fifo():
                with target.open("wb") as stream:
                    yield stream
                return
            if target.exists():
                target.open("r+b").close()  # read-only, a folder, or open in Excel
            remove_drafts(target, older_than=_A_DAY)
            draft = self.drafts.setdefault(target, _draft_of(target, uuid.uuid4().hex[:8]))
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)

    def write(self, path: Path, content: bytes) -> None:
        with self.open(path) as stream:
            stream.write(content)


def _draft_of(target: Path, tag: str) -> Path:
    return target.with_name(f".pcareport-{zlib.crc32(os.fsencode(target.name)):08x}-{tag}.part")


def remove_drafts(path: Path, older_than: float | None = None) -> None:
    """Clear away what a killed run left. Without an age, the caller must hold the job's lock."""
    pattern = _draft_of(path.resolve(), "*")
    for draft in pattern.parent.glob(pattern.name):
        with suppress(OSError):
            if older_than is None or time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()


@contextmanager
def all_or_nothing() -> Iterator[Batch]:
    batch = Batch()
    try:
        yield batch
        for target, draft in batch.drafts.items():
            with _explained(target):
                draft.replace(target)
    finally:
        for draft in batch.drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PcaReportError(
            f"Cannot write {path}: {error.strerror or error}. Close it if it is open, "
            "check the folder's permissions and free space, or choose another output."
        ) from None


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    existing = [path for path in inputs if isinstance(path, Path) and path.exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise PcaReportError(
                f"{output} is an input, and would be overwritten. Choose another output."
            )
