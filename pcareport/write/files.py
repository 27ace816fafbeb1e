"""Write a set of files so that they appear whole and together, and never in place of an input."""

import os
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pcareport.errors import PcaReportError
from pcareport.system import cause
from pcareport.text import say

_A_DAY = 86_400  # seconds; no live run holds a draft untouched for so long
_PRIVATE = 0o600
_STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class _Draft:
    target: Path
    new: Path  # the content, until it takes the target's place
    old: Path  # what was there, until every other draft has taken its place too
    mode: int
    is_first: bool  # there was no such file

    def publish(self) -> None:
        if self.target.exists():
            self._keep_old()
        with suppress(OSError):  # some network drives have no modes
            self.new.chmod(self.mode)
        self.new.replace(self.target)

    def _keep_old(self) -> None:
        # With a second link, the target is never absent. Windows could not delete that link
        # while the file is open elsewhere.
        if os.name == "posix":
            with suppress(OSError):
                return self.old.hardlink_to(self.target)
        self.target.replace(self.old)

    def withdraw(self) -> None:
        if self.old.exists():
            self.old.replace(self.target)
        elif self.is_first and not self.new.exists():
            self.target.unlink()


class Publication:
    """Drafts that only their owner can read, until `all_or_nothing` publishes them."""

    def __init__(self, inputs: Iterable[object] = ()) -> None:
        self.inputs = [path for path in inputs if isinstance(path, Path)]
        self.drafts: list[_Draft] = []
        self.awaited: list[Path] = []  # other processes may be drafting these for it
        self.half_published = False

    @contextmanager
    def open(self, path: Path, private: bool = False) -> Iterator[BinaryIO]:
        """A `private` file stays readable by its owner alone."""
        refuse_overwriting([path], self.inputs)
        with _explained(path):
            if path.is_char_device() or path.is_fifo():
                with path.open("wb") as stream:
                    yield stream
                return
            draft = self._new_draft(path, private)
            with open(draft.new, "xb", opener=_privately) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())

    def write(self, path: Path, content: bytes, private: bool = False) -> None:
        with self.open(path, private) as stream:
            stream.write(content)

    def _new_draft(self, path: Path, private: bool) -> _Draft:
        target = _behind_links(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts([target], older_than=_A_DAY)
        tag = os.urandom(4).hex()
        new, old = _hidden_beside(target, tag), _hidden_beside(target, f"{tag}.old")
        usual = _mode_for(target, probe=new)
        mode = _PRIVATE if private else usual
        return self._added(_Draft(target, new, old, mode, is_first=not target.exists()))

    def adopt(self, other: "Publication") -> None:
        """Take over the drafts that `drafting` made, perhaps in another process."""
        try:
            while other.drafts:
                self._added(other.drafts[0])
                del other.drafts[0]
        finally:
            other.clear_away()

    def _added(self, draft: _Draft) -> _Draft:
        if any(draft.target == earlier.target for earlier in self.drafts):
            raise PcaReportError(say("error.written_twice", path=str(draft.target)))
        self.drafts.append(draft)
        return draft

    def publish(self) -> None:
        self.half_published = True
        for draft in self.drafts:
            with _explained(draft.target):
                draft.publish()
        self.half_published = False

    def clear_away(self) -> None:
        """Undo a publication that stopped part way, and delete the hidden files."""
        for draft in self.drafts:
            with suppress(OSError):
                if self.half_published:
                    draft.withdraw()
                draft.old.unlink(missing_ok=True)
            with suppress(OSError):
                draft.new.unlink()
        self.drafts.clear()


_unfinished: dict[Publication, int] = {}  # with the process of each, as a fork inherits this


@contextmanager
def drafting(inputs: Iterable[object] = ()) -> Iterator[Publication]:
    """It refuses to replace any of `inputs`, and is cleared away if the block fails."""
    publication = Publication(inputs)
    _unfinished[publication] = os.getpid()
    try:
        yield publication
    except BaseException:
        publication.clear_away()
        raise
    finally:
        del _unfinished[publication]


@contextmanager
def all_or_nothing(inputs: Iterable[object] = ()) -> Iterator[Publication]:
    """The same, but published on leaving the block."""
    with drafting(inputs) as publication:
        yield publication
        publication.publish()
        publication.clear_away()


def abandon_publications() -> None:
    """For a process that is about to stop without unwinding."""
    for publication, owner in _unfinished.items():
        if owner == os.getpid():
            publication.clear_away()
            remove_drafts(publication.awaited)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    """Whatever among `inputs` is not a path is ignored; `-` is the file behind standard input."""
    taken = {_identity(path) for path in inputs if isinstance(path, Path)} - {None}
    for output in outputs:
        if _identity(output) in taken:
            raise PcaReportError(say("error.overwrites_input", path=str(output)))


def remove_drafts(paths: Iterable[Path], older_than: float | None = None) -> None:
    """Clear away what a killed run left. Without an age, the caller must hold the job's lock."""
    patterns = {_hidden_beside(Path(os.path.realpath(path)), "*") for path in paths}
    for folder in {pattern.parent for pattern in patterns}:
        for draft in folder.glob(".pcareport-*.part"):
            if draft.with_name(f"{draft.name.rpartition('-')[0]}-*.part") not in patterns:
                continue
            with suppress(OSError):
                if older_than is None or time.time() - draft.stat().st_mtime > older_than:
                    draft.unlink()


def _identity(path: Path) -> tuple[int, int] | str | None:
    """The same for every name of one regular file."""
    try:
        status = os.fstat(0) if path == _STANDARD_INPUT else path.stat()
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def _behind_links(path: Path) -> Path:
    """Write through a link, do not replace it."""
    with suppress(FileNotFoundError):
        path.stat()  # fails on a loop of links, which realpath passes over
    return Path(os.path.realpath(path))


def _mode_for(target: Path, probe: Path) -> int:
    """That of the file being replaced, or else what a new file gets in this folder."""
    if target.exists():
        target.open("r+b").close()  # read-only, a folder, or open in Excel
        return stat.S_IMODE(target.stat().st_mode)
    probe.touch()
    mode = stat.S_IMODE(probe.stat().st_mode)
    probe.unlink()
    return mode


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, _PRIVATE)


def _hidden_beside(target: Path, tag: str) -> Path:
    return target.with_name(f".pcareport-{zlib.crc32(os.fsencode(target.name)):08x}-{tag}.part")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PcaReportError(
            say("error.cannot_write", path=str(path), cause=cause(error))
        ) from None
