"""Open a file as text, plain or gzipped, in the encoding that it was saved in."""

import codecs
import csv
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TextIO

import charset_normalizer

from pcareport.errors import PcaReportError
from pcareport.read.grid import too_long

ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
SAMPLE_BYTES = 1 << 20


def read_text(path: Path) -> str:
    """A small side file, such as labels or a job, in whichever encoding it was saved."""
    try:
        with open_text(path, path.name, detect_encoding(path, path.name)) as stream:
            return stream.read()
    except OSError as error:
        raise PcaReportError(f"Cannot read {path}: {error.strerror}.") from None


def is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


@contextmanager
def _bytes(path: Path, name: str, progress: bool = False) -> Iterator[Any]:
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
        raise PcaReportError(f"{name} is cut short or damaged. Copy or export it again.") from None
    except UnicodeError as error:
        raise PcaReportError(
            f"{name} is not all {getattr(error, 'encoding', 'in one encoding')} text. "
            "Name its encoding, such as --encoding cp932, or save it again as UTF-8."
        ) from None
    except csv.Error:
        raise too_long() from None


@contextmanager
def open_text(path: Path, name: str, encoding: str, progress: bool = False) -> Iterator[TextIO]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    with _bytes(path, name, progress) as stream, io.TextIOWrapper(stream, codec) as text:
        yield text


@contextmanager
def open_utf8(path: Path, name: str, recode_from: str | None, progress: bool) -> Iterator[Any]:
    """The text as UTF-8 bytes without a byte order mark, to `read` and `readline` from."""
    if recode_from:
        with open_text(path, name, recode_from, progress) as text:
            yield SimpleNamespace(
                read=lambda size: text.read(size).encode(),
                readline=lambda: text.readline().encode(),
            )
    else:
        with _bytes(path, name, progress) as stream:
            stream.read(3 * stream.peek(3).startswith(codecs.BOM_UTF8))
            yield stream


def detect_encoding(path: Path, name: str) -> str:
    with _bytes(path, name) as stream:
        sample = stream.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:  # do not end inside a character
        sample = sample.rpartition(b"\n")[0] or sample
    # Every candidate must decode the whole sample, but only its first words are judged as prose:
    # by that standard a column of −12 or £1,200 is a mess, and mojibake would look better.
    match = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, steps=1, chunk_size=16, threshold=math.inf
    ).best()
    if match is None:
        raise not_text(name)
    return codecs.lookup(match.encoding).name


def not_text(name: str) -> PcaReportError:
    return PcaReportError(
        f"{name} is a binary file, or text in an unusual encoding. "
        "Save the table as CSV or .xlsx, or name the encoding with --encoding."
    )
