"""What to call the rows: shops, prefectures, respondents, or just rows."""

import re
import unicodedata
from functools import cache

from pcareport.analysis.result import Analysis
from pcareport.text import Name, Phrase, say
from pcareport.words import word_file

OWN_NOUN = "rows"  # the entry of --labels in which the user tells
_KEY_SUFFIX = re.compile(r"[\s_.-]*(名称?|コード|番号|name|code|id|no\.?|number)$")
_SURVEYED = ("noun.respondent", "noun.participant")
_SERIAL = re.compile(r"[A-Za-z_.-]{0,5}\d+|R_\w{8,}|[\da-f-]{12,}")
# Rows' own names say more than a heading such as 地域.
_ENDINGS = {
    "prefecture": re.compile("北海道|東京都|京都府|大阪府|.{2,3}県"),
    "shop": re.compile(".*[^支]店"),
}


def noun_of(analysis: Analysis) -> Phrase:
    if OWN_NOUN in analysis.labels:
        return say("noun.own", name=Name(OWN_NOUN))
    rows = analysis.rows
    if rows is not None and rows.labelled:
        for noun, pattern in _ENDINGS.items():
            if all(pattern.fullmatch(str(name)) for name in rows.names[:100]):
                return say(f"noun.{noun}")
    nouns = [
        _nouns_by_heading().get(_subject(column)) for column in analysis.reading.named("label")
    ]
    if nouns and all(nouns):  # with a year beside it, a row is no longer one shop
        return say(f"noun.{nouns[-1]}")
    if analysis.recipe.dated:
        return say("noun.time")
    return say("noun.response" if analysis.reading.is_survey and not nouns else "noun.row")


def are_named(analysis: Analysis) -> bool:
    """Whether a row's label tells a reader something. A respondent's number does not."""
    rows = analysis.rows
    if rows is None or not rows.labelled:
        return False
    are_people = analysis.reading.is_survey or noun_of(analysis).key in _SURVEYED
    return not (are_people and all(_SERIAL.fullmatch(str(name)) for name in rows.names[:100]))


def _subject(heading: str) -> str:
    """店舗コード is about 店舗, and `Shop name` about shop."""
    return _KEY_SUFFIX.sub("", unicodedata.normalize("NFKC", heading).casefold().strip())


@cache
def _nouns_by_heading() -> dict[str, str]:
    return {heading: noun for noun, headings in word_file("nouns").items() for heading in headings}
