"""Files of display names."""

import pytest
from read.kit import refused

from pcareport.analysis.labels import read_labels

LABELS = {"net sales": {"ja": "売上高", "en": "Sales"}}
PLAIN = "name,ja,en\nnet sales,売上高,Sales\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n"),
        PLAIN.replace(" ", "\u00a0"),
        "Labels for 2024, final\n\n" + PLAIN,
        f"```csv\n{PLAIN}```\n",
        "EN, JA, Name\nSales, 売上高, net sales\n,,\n",
        ",name,ja,en\n0,net sales,売上高,Sales\n",
        "| name | ja | en |\n|---|---|---|\n| net sales | 売上高 | Sales |\n",
    ],
)
def test_csv(save, content):
    assert read_labels(save(content)) == LABELS


def test_toml_json_and_mappings(save):
    toml = '[variables."net sales"]\nja = "売上高"\nen = "Sales"\n'
    assert read_labels(save(toml, suffix=".toml")) == LABELS
    assert read_labels(save('{"a": "A"}', suffix=".json")) == {"a": {"ja": "A", "en": "A"}}
    assert read_labels(LABELS) == LABELS


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ("", ".csv", "name,ja,en"),
        ("a,b\nc,d\n", ".csv", "name,ja,en"),
        ("name,ja,en\nsales,売上,Sales, net\n", ".csv", "Line 2.*quotes"),
        ("{", ".json", "Cannot read"),
        ("[1]", ".json", "not a table"),
        ('{"a": {"fr": "A"}}', ".json", "ja, en or both"),
    ],
)
def test_refusals(save, content, suffix, message):
    with refused(message):
        read_labels(save(content, suffix=suffix))
