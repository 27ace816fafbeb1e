"""File names and paths for a job's groups."""

import os
import re
import unicodedata
from collections import Counter
from hashlib import sha256
from pathlib import Path

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|index)(\..*)?", re.IGNORECASE)
# Controls, marks that turn the direction of text, line separators and lone surrogates.
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve(), folder.resolve()), path.name).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def safe_name(value: str, always_marked: bool = False) -> str:
    """A file name for a value. One that had to be altered gets a mark, so that it stays unique."""
    visible = "".join("_" if unicodedata.category(each) in _UNSEEN else each for each in value)
    name = _plain(visible)
    if name == value and not always_marked and not _RESERVED.fullmatch(name):
        return name
    return _marked(name, value)


def history_names(value: str) -> list[str]:
    """Version 1's name for a group's folder, which kept unseen characters; then the present one.

    Both depend on the value alone, whatever other values come and go.
    """
    return [_marked(_plain(value), value), safe_name(value, always_marked=True)]


def _plain(value: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", value)[:50].strip(". ").lstrip("-~") or "blank"


def _marked(name: str, value: str) -> str:
    mark = sha256(value.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"{name.replace('.', '_')}-{mark}"


def file_names(values: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case."""
    keys = [unicodedata.normalize("NFKC", safe_name(value)).casefold() for value in values]
    uses = Counter(keys)
    return {
        value: safe_name(value, always_marked=uses[key] > 1)
        for value, key in zip(values, keys, strict=True)
    }
