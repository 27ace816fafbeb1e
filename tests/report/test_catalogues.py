import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcareport.shortening import shortened
from pcareport.text import Component, Name, Voice, catalogue, format_number, names, say

JAPANESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def placeholders(line):
    """Without those that only choose between singular and plural."""
    fields = string.Formatter().parse(line)
    return {field for _, field, style, _ in fields if field and "|" not in style}


def test_the_catalogues_have_the_same_keys_and_placeholders():
    ja, en = catalogue("ja"), catalogue("en")
    assert ja.keys() == en.keys()
    assert [key for key in ja if placeholders(en[key]) - placeholders(ja[key])] == []
    offered = {key: {field for _, field, _, _ in string.Formatter().parse(en[key])} for key in en}
    assert [key for key in ja if placeholders(ja[key]) - offered[key]] == []


def test_english_has_no_japanese():
    assert [key for key, line in catalogue("en").items() if JAPANESE.search(line)] == []


def test_japanese_follows_the_house_style():
    text = "".join(catalogue("ja").values())
    assert not re.search("欠損値|並列分析|因子分析|サンプル数|[，．]|[ｦ-ﾟ]|[０-９]", text)
    for key, line in catalogue("ja").items():
        if key.startswith(("methods.", "results.", "note.", "caption.")):  # these go into papers
            assert not re.search("です。|ます。|ました。|ません。", line), key


@pytest.mark.parametrize(
    ("value", "style", "expected"),
    [
        (-0.004, "f2", "0.00"),
        (-0.46, "f2", "−0.46"),
        (0.96498, "f2", "0.96"),
        (0.0003, "num", "0.000300"),
        (3_000_000, "num", "3,000,000"),
        (0.7296, "pct1", "73.0%"),
        (0.99997, "pct1", ">99.9%"),
        (1, "pct1", "100.0%"),
        (0.855, "pct", "85.5%"),
        (0.26, "s1", "+0.3"),
        (1e-9, "p", "< 0.001"),
    ],
)
def test_numbers(value, style, expected):
    assert format_number(value, style) == expected


def test_lists_plurals_and_labels():
    voice = Voice.of("both", {"a": {"ja": "甲", "en": "Alpha"}, "PC1": {"ja": "総合力"}})
    assert voice.lines(say("note.logged", columns=names(["a", "{b}", "c"]))) == [
        "「甲」「{b}」「c」は自然対数に変換した値。",
        "Values of Alpha, {b} and c are natural logarithms.",
    ]
    assert voice.lines(say("read.count", count=1)) == ["1行", "1 row"]
    assert voice.lines(say("read.count", count=1200)) == ["1,200行", "1,200 rows"]
    assert voice.lines(say("list.plain", items=names(list("uvwxyz"), 2)))[1] == "u, v and 4 more"
    assert voice.inline(Component(0)) == "PC1 総合力"
    assert voice.inline(Name("same")) == "same"


@given(st.text("aあ", max_size=80))
def test_a_shortened_name_keeps_both_ends(name):
    head, cut, tail = shortened(name, 30).partition("…")
    assert name.startswith(head) and name.endswith(tail)
    assert bool(cut) == (len(name) + name.count("あ") > 30)
