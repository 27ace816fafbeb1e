"""The terminal: its language, and printing to it safely."""

import codecs
import errno
import io
import locale
import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from pcareport import values
from pcareport.errors import PcaReportError
from pcareport.system import cause
from pcareport.text import Text, Voice, say
from pcareport.write.safe_text import safe

_LOOKALIKES = dict(zip("–—−·×“”‘’", "---.x\"\"''", strict=True)) | {"≥": ">=", "≤": "<="}


@dataclass(frozen=True)
class Console:
    language: str
    quiet: bool = False

    def words(self, text: Text | Sequence[Text]) -> str:
        return Voice.of(self.language).inline(text)

    def tell(self, lines: Iterable[Text]) -> None:
        if not self.quiet and sys.stdout:
            with standard_output():
                self._print(lines, sys.stdout)

    def note(self, lines: Iterable[Text]) -> None:
        """On standard error. If that fails, there is nowhere left to say so."""
        if sys.stderr:
            try:
                self._print(lines, sys.stderr)
            except OSError:
                _discard(sys.stderr)

    def complain(self, *sentences: Text) -> None:
        self.note([f"pcareport: {self.words(sentences)}"])

    def _print(self, lines: Iterable[Text], stream: TextIO) -> None:
        print(*(safe(self.words(line)).replace("\r", " ") for line in lines), sep="\n", file=stream)
        stream.flush()


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    """A reader that has had enough, as in `| head`, is no error. A full disk is."""
    if sys.stdout is None:
        raise PcaReportError(say("error.standard_output", cause=say("system.EBADF")))
    try:
        yield sys.stdout.buffer
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise PcaReportError(say("error.standard_output", cause=cause(error))) from None


def _discard(stream: TextIO) -> None:
    """Otherwise Python would fail again, on the way out, over what is still buffered."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def mend_streams() -> None:
    """A closed input is empty, and a character that a log's encoding lacks gets a stand-in."""
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: PTH123, SIM115 (it lasts as long as we do)
    codecs.register_error("lookalike", _lookalike)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="lookalike")


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    letter = error.object[error.start]
    plain = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    escaped = letter.encode("ascii", "backslashreplace").decode()
    return _LOOKALIKES.get(letter) or plain or escaped, error.start + 1


def language_of(words: Sequence[str]) -> str:
    """That of --lang, or else of the job file, or else of the locale.

    It is needed before the arguments are parsed, since parsing may end in help or an error.
    """
    typed = re.findall(r"\0--lang[\0=]([^\0]*)", "\0".join(["", *words]))
    jobs = [word for word in words if word.endswith(".toml")] if "run" in words else []
    asked = values.typed(typed[-1] if typed else next(filter(None, map(_job_language, jobs)), ""))
    return asked if asked in ("ja", "en") else _locale_language()


def _job_language(name: str) -> object:
    with suppress(OSError, ValueError, RecursionError):  # reading the job proper will say why
        path = values.path(name)
        if path.is_file():
            return tomllib.loads(path.read_text("utf-8-sig", errors="replace")).get("lang")
    return None


def _locale_language() -> str:
    variables = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None)
    with suppress(ValueError):  # a locale that Python does not know
        name = name or locale.getlocale()[0]  # Windows sets no variable, and says Japanese_Japan
    return "ja" if re.match(r"ja(panese|(?![a-z]))", name or "", re.IGNORECASE) else "en"
