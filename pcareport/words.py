"""The word lists in templates/words, and the forms in which text is compared with them."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def word_file(name: str) -> dict[str, Any]:
    path = files("pcareport.templates").joinpath("words", f"{name}.toml")
    return tomllib.loads(path.read_text("utf-8"))


@cache
def pattern(key: str) -> re.Pattern[str]:
    """The list `FILE.NAME` as one expression. In a list, <NAME> stands for another of its file."""
    file, name = key.split(".")
    either = "|".join(word_file(file)[name])
    whole = re.sub(r"<(\w+)>", lambda other: pattern(f"{file}.{other[1]}").pattern, either)
    return re.compile(f"(?:{whole})", re.IGNORECASE)


def folded(text: str) -> str:
    """A form in which differently typed spellings of one name are equal."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_key(text: str) -> str:
    """Folded, and as a spreadsheet leaves a code: 007 is 7."""
    key = folded(text)
    return key.lstrip("0") or "0" if key.isdecimal() else key


def bare_label(text: str) -> str:
    """A row label without spaces, brackets or a bracketed remark: 【合　計】 is 合計."""
    label = folded(text[:200])
    return re.sub(r"(?<=.)\(.*\)$", "", label).strip("【】[]()<>:.*")


def is_code_like(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{0,3}[-_]?\d+", text))


def natural_order(text: str) -> list[str]:
    """A key under which branch 2 comes before branch 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]
