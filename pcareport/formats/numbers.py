"""Turn one cell, as a person typed it, into a number."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.words import pattern

_LONGEST = 100  # characters; longer text is no number, and would be slow to rule out
_CURRENCY = r"(?:US|[ACR]|HK|NZ)?[$¥\\€£₩₹]|USD|EUR|JPY|GBP|CHF"  # in CP932 a backslash is ¥
_UNITS = (
    r"[%‰°]|円|ドル|ユーロ|人|名|件|個|台|本|枚|冊|回|点|歳|才|倍|戸|世帯|社|頭|度|年|日|時間|分|秒"
    r"|[かヶカケヵ]月|坪|トン|pts?|pcs|°[CF]|[kmμ]?g|[kcmμn]?m[23]?|[mk]?[lL]|t|ha|lbs?|oz|ft|mi"
    r"|m?s|sec|min|h|hrs?|hours?|days?|years?|yrs?|k?cal|[kM]?Wh?|[kMG]?Hz|[hkM]?Pa|[kKMGT]B"
    r"|km/h|m/s|mph|mmHg|bpm|pp[mb]|dB|mg/[dm]?[lL]|yen|kr|zł"
    r"|rpm|hp|[mk]?V|k?J|m?mol/[lL]|acres?|sq ?ft"
)
UNIT = re.compile(rf"(?:[千万億兆]|百万)?(?:{_UNITS}|{_CURRENCY})")
_MAGNITUDES = {"千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "億": 1e8, "兆": 1e12}
# Only after a currency sign: alone, 5m is a length and 3B a class.
_MONEY_MAGNITUDES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}
_SAME_UNIT = {"円": "¥", "\\": "¥", "JPY": "¥", "yen": "¥", "名": "人", "才": "歳"}
_SIGN = r"[-−‐–—ー△▲+]"
_NUMBER = re.compile(
    rf"'?(?P<open>\()? ?(?P<sign>{_SIGN})? ?(?P<currency>{_CURRENCY})? ?(?P<inner>{_SIGN}|\()? ?"
    r"(?P<digits>[0-9][0-9.,'’ ]*?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+)? ?(?P<early>\))? ?"
    rf"(?P<magnitude>[百千]万|[千万億兆]|(?(currency)(?:[kKmMB]|bn)|(?!)))?"
    rf"(?P<unit>{_UNITS}|{_CURRENCY})? ?(?P<close>[-−)])?"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|(?P<grouped>[1-9][0-9]{{0,2}}(?:[{other}'’ ][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}))(?:[{mark}][0-9]*)?"  # the second is Indian
    )
    for mark, other in (".,", ",.")
}
_WIDE = re.compile(r"[０-９．，－−‐–—ー]")
_PLAIN = re.compile(r"-?[0-9]{1,99}(\.[0-9]+)?")
_FOOTNOTED = re.compile(r"\d[¹²³⁰-⁹]")  # NFKC would make 10² into 102
_COMPOUND = re.compile(r"(.*?\d[万億兆])(\d.*)")
_BELOW_LIMIT = re.compile(r"< ?([\d.,].*)|([\d.,].*?) ?未満")
_SAME_SHAPE = str.maketrans("23456789", "11111111")


class Quantity(NamedTuple):
    value: float
    forms: tuple[str, ...] = ()  # what had to be converted
    unit: str = ""


def is_marker(text: str) -> bool:
    """Whether a cell is empty or says that its value is missing."""
    return bool(pattern("cells.missing").fullmatch(unicodedata.normalize("NFKC", text).strip()))


@lru_cache(maxsize=1 << 16)  # a table is read more than once
def parse(text: str, decimal: str = ".") -> Quantity | None:
    """The number in a cell, or None where there is none."""
    if (plain := _PLAIN.fullmatch(text)) and (decimal == "." or not plain[1]):
        return Quantity(float(text))
    if len(text) > _LONGEST or _FOOTNOTED.search(text):
        return None
    narrow = unicodedata.normalize("NFKC", text).strip()
    if below := _BELOW_LIMIT.fullmatch(narrow):
        return _half(parse(below[1] or below[2], decimal))
    if compound := _COMPOUND.fullmatch(narrow):
        return _added(parse(compound[1], decimal), parse(compound[2], decimal))
    match = _NUMBER.fullmatch(narrow)
    digits = match and _DIGITS[decimal].fullmatch(match["digits"])
    if not match or not digits or (digits["grouped"] and match["exponent"]):
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "early", "close"))
    if signs != "()" and (len(signs) > 1 or signs in ("(", ")")):
        return None

    whole, _, fraction = match["digits"].partition(decimal)
    value = float(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}{match['exponent'] or ''}")
    value *= (_MAGNITUDES | _MONEY_MAGNITUDES).get(match["magnitude"], 1)
    value *= 1 if signs in ("", "+") else -1
    unit = match["currency"] or match["unit"] or ""
    seen = {
        "thousands": digits["grouped"],
        "decimal_comma": decimal == "," and fraction,
        "triangle": signs in ("△", "▲"),
        "negative": signs == "()" or match["close"],
        "wide": _WIDE.search(text),
        "unit": unit,
        "magnitude": match["magnitude"],
    }
    forms = tuple(form for form, present in seen.items() if present)
    return Quantity(value, forms, _SAME_UNIT.get(unit, unit)) if math.isfinite(value) else None


def _half(limit: Quantity | None) -> Quantity | None:
    """A value under a detection limit is low, not missing."""
    if not limit or limit.value <= 0:
        return None
    return Quantity(limit.value / 2, (*limit.forms, "below_limit"), limit.unit)


def _added(first: Quantity | None, rest: Quantity | None) -> Quantity | None:
    """1億2000万円 is 1億 and 2000万円."""
    if not first or not rest:
        return None
    value = first.value + math.copysign(rest.value, first.value)
    return Quantity(value, tuple(dict.fromkeys(first.forms + rest.forms)), first.unit or rest.unit)


def parse_either(text: str, marks: str = ".,") -> Quantity | None:
    """The number under the first of these decimal marks that gives one."""
    return parse(text, marks[0]) or parse(text, marks[-1])


class Parsed(NamedTuple):
    values: NDArray[np.float64]
    kinds: NDArray[np.intp]  # per cell, its place among the examples
    examples: list[Quantity | None]  # each has the forms and unit of its cells
    votes: Counter[str]


def parse_many(texts: list[str], repeats: NDArray[np.intp], marks: str) -> Parsed:
    """Parse each shape once: ¥1,234 and ¥5,678 differ only in digits, which are read in bulk."""
    joined = "\n".join(texts)
    kinds, shapes = pd.factorize(np.array(joined.translate(_SAME_SHAPE).split("\n"), object))
    votes = decimal_votes(zip(shapes, np.bincount(kinds, repeats).astype(int), strict=True))
    examples = [parse(shape, marks[0]) for shape in shapes]
    signs = np.array(list(map(_sign_if_literal, examples, _digits("\n".join(shapes), marks[0]))))
    values = signs[kinds]
    literal = ~np.isnan(values)
    values[literal] *= _digits(joined, marks[0])[literal].astype(float)
    for at in np.flatnonzero(~literal).tolist():
        number = parse_either(texts[at], marks)
        values[at], kinds[at] = number.value if number else np.nan, len(examples)
        examples.append(number)
    return Parsed(values, kinds, examples, votes)


def _digits(lines: str, decimal: str) -> NDArray[np.object_]:
    """Each line with nothing but its digits and a decimal point."""
    kept = f"0123456789\n{decimal}".encode()
    others = bytes(byte for byte in range(256) if byte not in kept)
    digits = lines.encode().translate(bytes.maketrans(b",", b"."), others)
    return np.array(digits.split(b"\n"), object)


def _sign_if_literal(number: Quantity | None, digits: bytes) -> float:
    """NaN unless the digits alone give the number's size, as they do not in 1e5 or 3万."""
    literal = number and digits.strip(b".") and abs(number.value) == float(digits)
    return math.copysign(1, number.value) if number and literal else math.nan


def decimal_votes(cells: Iterable[tuple[str, int]], enough: float = math.inf) -> Counter[str]:
    """Count the cells that only one decimal mark explains; "?" counts those that both do."""
    votes: Counter[str] = Counter()
    for cell, repeats in cells:
        if any(mark in cell for mark in ".,．，"):
            point, comma = parse(cell, "."), parse(cell, ",")
            if point or comma:
                votes["?" if point and comma else "." if point else ","] += int(repeats)
            if votes["."] + votes[","] >= enough:
                break
    return votes


def marks_in_use(votes: Counter[str], usual: str) -> str:
    """The decimal marks that cells use, commoner first. A rare odd cell is a stray, not a vote."""
    other = "," if usual == "." else "."
    if votes[other] <= max(1, votes["?"] / 20):
        return usual
    return other + usual if votes[other] > votes[usual] else usual + other
