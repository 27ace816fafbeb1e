"""Open a file as text, plain or gzipped, in the encoding that it was saved in."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from pcareport.errors import PcaReportError, unreadable
from pcareport.formats.cell import too_long
from pcareport.formats.source import damaged
from pcareport.text import say

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252"]
SAMPLE_BYTES = 1 << 20
LONGEST_LINE = 1 << 22


def read_text(path: Path) -> str:
    """A small side file, such as labels or a job, in whichever encoding it was saved."""
    try:
        with open_text(path, path.name, encoding_of(path, path.name)) as stream:
            return stream.read()
    except OSError as error:
        raise unreadable(path, error) from None


def is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


@contextmanager
def open_bytes(path: Path, name: str, progress: bool = False) -> Iterator[Any]:
    """The file's bytes. Whatever goes wrong while they are parsed becomes a plain message."""
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb"))
            if progress and (size := path.stat().st_size) > 50_000_000:
                from tqdm import tqdm

                bar = tqdm.wrapattr(stream, "read", size, desc=name, leave=False)
                stream = stack.enter_context(bar)
                stream.wrapper_setattr("read1", stream.read)
            yield stack.enter_context(gzip.open(stream)) if is_gzip(path) else stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise damaged(name) from None
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "UTF-16")
        raise PcaReportError(say("error.mixed_encoding", file=name, encoding=encoding)) from None
    except csv.Error:
        raise too_long() from None


@contextmanager
def open_text(path: Path, name: str, encoding: str, progress: bool = False) -> Iterator[TextIO]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    with open_bytes(path, name, progress) as stream, io.TextIOWrapper(stream, codec) as text:
        yield text


def encoding_of(path: Path, name: str) -> str:
    import chardet

    with open_bytes(path, name) as stream:
        sample = stream.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:  # do not end inside a character
        sample = sample.rpartition(b"\n")[0] or sample
    found = chardet.detect(_clues(sample), include_encodings=ENCODINGS, no_match_encoding="cp932")
    if found["encoding"] is None:
        raise not_text(name)
    return codecs.lookup(found["encoding"]).name.removesuffix("-sig")


def _clues(sample: bytes) -> bytes:
    """The cells beyond ASCII. Numbers would drown them out, as would 円 a thousand times over."""
    lines = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    alike = defaultdict(list)
    for cell in dict.fromkeys(re.split(rb'[,;\t\n"]', lines)):
        if not cell.isascii():
            alike[frozenset(byte for byte in cell if byte > 127)].append(cell)
    return b" ".join(cell for cells in alike.values() for cell in cells[:2])


def not_text(name: str) -> PcaReportError:
    return PcaReportError(say("error.not_text", file=name))
