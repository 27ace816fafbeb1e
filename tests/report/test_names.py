import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcareport.shortening import LONGEST, display_width, short_names
from pcareport.text import Name, Voice, say

ASKED = "当店について、次の点にどの程度満足していますか。"


@pytest.mark.parametrize(
    "expected",
    [
        {f"{ASKED} [価格]": "価格", f"{ASKED} [接客]": "接客", "年齢（歳）": "年齢"},
        {
            "完全失業率［男］（％）": "完全失業率［男］",
            "完全失業率［女］（％）": "完全失業率［女］",
            "老年人口割合［65歳以上人口］（％）": "老年人口割合",
            "売上（前年比）": "売上（前年比）",
        },
        {"sepal length (cm)": "sepal length", "sepal width (cm)": "sepal width"},
        {"Weight (kg)": "Weight (kg)", "Weight (lb)": "Weight (lb)", "(n)": "(n)"},
        {
            "How satisfied are you with the price?": "price",
            "How satisfied are you with the parking?": "parking",
        },
        {
            "How important is each of these to you? [Price]": "Price [How important]",
            "How important is each of these to you? [Range]": "Range [How important]",
            "How good is each of these to you? [Price]": "Price [How good]",
            "How good is each of these to you? [Range]": "Range [How good]",
        },
        {"価格にどの程度満足していますか": "価格", "駐車場にどの程度満足していますか": "駐車場"},
        {
            "Q1. How do you rate our staff?": "Q1. staff",
            "Q2. How do you rate our food?": "Q2. food",
        },
        {"sales_2025": "sales_2025", "sales_2026": "sales_2026"},
    ],
)
def test_names_are_shortened_by_meaning(expected):
    assert short_names(tuple(expected)) == expected


PIECES = [
    "a",
    "率",
    " ",
    "（％）",
    "［男］",
    "［女］",
    " [x]",
    " - ",
    ASKED,
    "long words " * 5,
    "…",
    "#1",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sets(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), max_size=9))
def test_no_two_names_shorten_to_the_same_text(names):
    short = short_names(tuple(sorted(names))).values()
    assert len(set(short)) == len(names)
    assert all(0 < display_width(name) <= 1.5 * LONGEST for name in short)


def test_a_name_is_short_in_a_sentence_and_whole_in_a_cell():
    variables = ["身長（cm）", "体重（kg）"]
    voice = Voice.of("both", {"身長（cm）": {"en": "Height (cm)"}}, variables=variables)
    assert voice.lines(say("list.plain", items=Name(variables[0]))) == ["身長", "Height"]
    assert voice.lines(Name(variables[0])) == ["身長（cm）", "Height (cm)"]


def test_only_a_catalogue_line_makes_italics():
    voice = Voice.of("en")
    voice.translators[0].lines = voice.translators[0].lines | {"x": "*n* of {name} and {text}"}
    phrase = say("x", name=Name("*a* \ufdd0b"), text="*c*\ufdd0")
    assert voice.runs(phrase) == [[("n", True), (" of *a* b and *c*", False)]]
