"""Turn one cell, as a person typed it, into a number."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

MARKERS = frozenset(
    "na n/a n.a. nan null none nil nd n.d. missing unknown x ? <na> #n/a #div/0! #value! #ref! "
    "#num! #name? #null! 欠測 欠損 不明 不詳 なし 無回答 未回答 該当なし 秘匿 ×".split()
)
_PUNCTUATION_ONLY = re.compile(r"[-‐–—―−ー.・*/:_#]*")

_CURRENCY = r"(?:US|[ACR]|HK|NZ)?[$¥\\€£₩₹]|USD|EUR|JPY|GBP|CHF"
_UNITS = (
    r"[%‰°]|円|ドル|ユーロ|人|名|件|個|台|本|枚|冊|回|点|歳|才|倍|戸|世帯|社|頭|度|年|日|時間|分|秒"
    r"|[かヶカケヵ]月|坪|トン|pts?|pcs|°[CF]|[kmμ]?g|[kcmμn]?m[23]?|[mk]?[lL]|t|ha|lbs?|oz|ft|mi"
    r"|m?s|sec|min|h|hrs?|hours?|days?|years?|yrs?|k?cal|[kM]?Wh?|[kMG]?Hz|[hkM]?Pa|[kKMGT]B"
    r"|km/h|m/s|mph|mmHg|bpm|pp[mb]|dB|mg/[dm]?[lL]|yen|kr|zł"
)
UNIT = re.compile(rf"(?:[千万億兆]|百万)?(?:{_UNITS}|{_CURRENCY})")
_MAGNITUDES = {"千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "億": 1e8, "兆": 1e12}
_SAME_UNIT = {"円": "¥", "\\": "¥", "JPY": "¥", "yen": "¥", "名": "人", "才": "歳"}
_SIGN = r"[-−‐–—ー△▲+]"
_NUMBER = re.compile(
    rf"'?(?P<open>\()? ?(?P<sign>{_SIGN})? ?(?P<currency>{_CURRENCY})? ?(?P<inner>{_SIGN}|\()? ?"
    r"(?P<digits>[0-9][0-9.,'’ ]*?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+)? ?(?P<early>\))? ?"
    rf"(?P<magnitude>[百千]万|[千万億兆])?(?P<unit>{_UNITS}|{_CURRENCY})? ?(?P<close>[-−)])?"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|(?P<grouped>[1-9][0-9]{{0,2}}(?:[{other}'’ ][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}))(?:[{mark}][0-9]*)?"  # the second is Indian
    )
    for mark, other in (".,", ",.")
}
_WIDE = re.compile(r"[０-９．，－−‐–—ー]")
_PLAIN = re.compile(r"-?[0-9]+")


class Number(NamedTuple):
    value: float
    forms: tuple[str, ...] = ()  # what had to be converted
    unit: str = ""


def is_marker(text: str) -> bool:
    """Whether a cell is empty or says that its value is missing."""
    text = unicodedata.normalize("NFKC", text).strip()
    return text.casefold() in MARKERS or bool(_PUNCTUATION_ONLY.fullmatch(text))


@lru_cache(maxsize=1 << 16)  # a table is read more than once
def parse(text: str, decimal: str = ".") -> Number | None:
    """The number in a cell, or None where there is none."""
    if _PLAIN.fullmatch(text):
        return Number(float(text))
    narrow = unicodedata.normalize("NFKC", text).strip()
    match = _NUMBER.fullmatch(narrow)
    digits = match and _DIGITS[decimal].fullmatch(match["digits"])
    if not match or not digits:
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "early", "close"))
    if signs != "()" and (len(signs) > 1 or signs in ("(", ")")):
        return None

    whole, _, fraction = match["digits"].partition(decimal)
    value = float(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}{match['exponent'] or ''}")
    value *= _MAGNITUDES.get(match["magnitude"], 1) * (1 if signs in ("", "+") else -1)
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
    return Number(value, forms, _SAME_UNIT.get(unit, unit)) if math.isfinite(value) else None


def parse_either(text: str) -> Number | None:
    return parse(text, ".") or parse(text, ",")


def decimal_votes(cells: Iterable[str], enough: int = 300) -> Counter[str]:
    """Count the cells that only one decimal mark explains; "?" counts those that both do."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if any(mark in cell for mark in ".,．，"):
            point, comma = parse(cell, "."), parse(cell, ",")
            if point or comma:
                votes["?" if point and comma else "." if point else ","] += 1
            if votes["."] + votes[","] >= enough:
                break
    return votes


def winner(votes: Counter[str], otherwise: str) -> str:
    """The mark that the cells favour. One odd cell alone is a stray, not evidence."""
    other = "," if otherwise == "." else "."
    return other if votes[other] > max(votes[otherwise], 1) else otherwise
