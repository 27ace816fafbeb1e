"""File names and paths for a job's groups."""

import os
import re
import unicodedata
from collections import Counter
from hashlib import sha256
from pathlib import Path

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|index)(\..*)?", re.IGNORECASE)
_FORBIDDEN = '<>:"/\\|?*'
# Controls, marks that turn the direction of text, line separators and lone surrogates.
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve(), folder.resolve()), path.name).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def safe_name(value: str, always_marked: bool = False) -> str:
    """A file name for a value. One that had to be altered gets a mark, so that it stays unique."""
    letters = (
        "_" if letter in _FORBIDDEN or unicodedata.category(letter) in _UNSEEN else letter
        for letter in value[:50]
    )
    name = "".join(letters).strip(". ").lstrip("-~") or "blank"
    if name == value and not always_marked and not _RESERVED.fullmatch(name):
        return name
    return f"{name.replace('.', '_')}-{mark(value)}"


def mark(value: str) -> str:
    return sha256(value.encode(errors="surrogatepass")).hexdigest()[:8]


def file_names(values: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case."""
    keys = [unicodedata.normalize("NFKC", safe_name(value)).casefold() for value in values]
    uses = Counter(keys)
    return {
        value: safe_name(value, always_marked=uses[key] > 1)
        for value, key in zip(values, keys, strict=True)
    }
