"""Spell out the call that would read a table rightly, for a message."""

import os
import re

from pcareport.options import Options, flag
from pcareport.prepare.grid import Grid
from pcareport.values import as_typed


def command(grid: Grid, options: Options, **more: object) -> str:
    """With the options that were given, and `more`."""
    if not grid.files:
        keywords = ", ".join(f"{name}={value!r}" for name, value in more.items())
        return f"pcareport.analyze(data, {keywords})"
    given = {
        name: value
        for name, entry in Options.declared().items()
        if (value := getattr(options, name)) != entry.default
    }
    words = ["pcareport", options.command, *(os.fspath(file.given) for file in grid.files[:20])]
    for name, value in (given | more).items():
        if name == "header":
            value = "-".join(map(str, value)) or "none"  # type: ignore[call-overload]
        for each in value if isinstance(value, tuple) else [value]:
            words += [flag(name)] if each is True else [flag(name), _as_word(each)]
    return " ".join(map(_quoted, words))


def _as_word(value: object) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return as_typed(value) if isinstance(value, tuple) else str(value)


def _quoted(text: str) -> str:
    """In double quotes, which every shell knows."""
    if re.fullmatch(r"[\w,.:/=+-]+", text):
        return text
    return '"' + re.sub(r'(["$`])', r"\\\1", text) + '"'
