"""The paper style, and its prose in Word and LaTeX."""

import io
import re
import string

import docx
import numpy as np
import pandas as pd
import pytest

import pcareport
from pcareport.compose.build import compose
from pcareport.compose.document import Paragraph
from pcareport.compose.references import cited, works
from pcareport.compose.results import TOPICS
from pcareport.compose.supplement import limitation, with_paragraphs
from pcareport.options import Options
from pcareport.text import Voice, catalogue, say
from pcareport.write.html import to_html
from pcareport.write.latex import to_latex
from pcareport.write.word import write_docx

CAUTIONS = [key for key in catalogue("en") if key.startswith("caution.")]


def composed(analysis, **options):
    return compose(analysis, Options().updated({"lang": "en", "style": "paper", **options}))


def in_word(document, analysis):
    stream = io.BytesIO()
    write_docx(with_paragraphs(document, analysis), stream)
    return docx.Document(stream)


def placeholders(line):
    return {field for _, field, _, _ in string.Formatter().parse(line) if field}


@pytest.fixture(scope="module")
def short_series():
    """Few rows, in time order, each like the last."""
    walks = np.sin(np.outer(np.arange(30), [0.7, 0.9]))
    values = np.repeat(walks, 8, axis=1) + np.random.default_rng(2).normal(0, 0.3, (30, 16))
    table = pd.DataFrame(values, columns=list("abcdefghijklmnop"))
    table.insert(0, "date", pd.date_range("2026-01-01", periods=30).strftime("%Y-%m-%d"))
    return pcareport.analyze(table)


@pytest.mark.parametrize("key", CAUTIONS)
def test_every_caution_has_the_wording_of_a_paper(key):
    worded = limitation(say(key)).key
    assert worded.startswith("limitation.")
    assert placeholders(catalogue("en")[worded]) <= placeholders(catalogue("en")[key])
    assert not re.search("です。|ます。|ました。|ません。|ください", catalogue("ja")[worded])


def test_a_caution_without_such_wording_is_kept_as_it_is():
    assert limitation(say("list.plain", items="x")) == say("list.plain", items="x")


def test_cautions_reach_the_paper_style_word_and_latex(short_series, no_drawing):
    paper, business = composed(short_series), composed(short_series, style="business")
    expected = ["The sample was small", "serially correlated"]
    texts = [
        to_html(paper),
        to_latex(paper),
        *("".join(each.text for each in in_word(document, short_series).paragraphs)
          for document in (paper, business)),
    ]  # fmt: skip
    assert [[phrase in text for phrase in expected] for text in texts] == [[True, True]] * 4
    [limitations] = [each for each in paper.sections if each.name == "limitations"]
    assert len(limitations.blocks[0].sentences) == len(business.cautions)
    assert "The sample was small" not in to_html(business)


def test_doubts_about_a_comparison_are_limitations_too(planted):
    analysis = pcareport.analyze(planted(n=100, seed=1), baseline=pcareport.analyze(planted(n=400)))
    assert "The periods differed greatly in size" in to_latex(composed(analysis))


def test_symbols_and_journals_are_italic(short_series, no_drawing):
    paper = composed(short_series)
    paragraphs = in_word(paper, short_series).paragraphs
    italic = {run.text for each in paragraphs for run in each.runs if run.italic}
    assert {"n", "p", "Psychometrika, 30"} <= italic
    assert r"(\textit{n} = 30)" in to_latex(paper)
    assert re.search(r"\(<(i|em)>n</(i|em)> = 30\)", to_html(paper))


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_supplement_names_no_flags(planted, lang):
    table = np.exp(planted(factors=(0, 1, 2) * 20))
    analysis = pcareport.analyze(table, rotate="varimax", exclude="v01")
    text = to_latex(composed(analysis, lang=lang)).replace(r"\kern.1em{}", "")
    assert not re.search(r"--[a-z]|-o ", text)


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_every_citation_in_the_methods_has_a_reference(lang):
    for key, line in catalogue(lang).items():
        if key.startswith(("methods.", "step.")):
            years = re.findall(r"\b(?:19|20)\d\d\b", line, re.ASCII)
            listed = [work for work in works() if work.is_cited_in(catalogue("en")[key])]
            assert {str(work.year) for work in listed} == set(years), key


def test_the_text_cites_every_table_and_figure_in_order(planted):
    table = planted().assign(area=["north", "south"] * 100)
    paper = composed(pcareport.analyze(table, rotate="oblimin", types=2, rank="RC1"))
    blocks = [block for section in paper.sections for block in section.blocks]
    text = " ".join(
        paper.voice.inline(each.sentences) for each in blocks if isinstance(each, Paragraph)
    )
    for kind, count in (("Table", len(paper.tables)), ("Figure", len(paper.figures))):
        runs = re.findall(rf"{kind} (\d+)(?: to {kind} (\d+))?", text)
        cited = [n for first, last in runs for n in range(int(first), int(last or first) + 1)]
        assert cited == list(range(1, count + 1))


def test_every_section_with_exhibits_is_a_topic_of_the_results(planted):
    before = pcareport.analyze(planted())
    table = planted(seed=1).assign(area=["north", "south"] * 100)
    report = composed(
        pcareport.analyze(table, types=2, rank="PC1", baseline=before), style="business"
    )
    assert {section.name for section in report.sections} == {*TOPICS, "appendix"}


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        ({"transform": "hellinger", "scale": "none"}, ["Legendre", "covariance matrix"]),
        ({"correlation": "polychoric", "rotate": "oblimin"}, ["Olsson", "Jennrich", "Cronbach"]),
        ({"correlation": "spearman", "positive": "PC1=v02"}, ["Spearman", "“v02” on PC1"]),
        ({"missing": "impute"}, ["Dempster"]),
        ({"weight": "v07"}, ["Kish"]),
        ({"group": "v07", "rank": "PC1"}, ["“v07”", "standard deviation of 10"]),
        ({"types": 3}, ["3 clusters", "Lloyd"]),
    ],
)
def test_the_methods_state_what_was_done(planted, options, phrases):
    ratings = (planted() + 3).round().clip(1, 5)
    ratings.iloc[0, 0] = np.nan
    analysis = pcareport.analyze(ratings, **options)
    paper = composed(analysis)
    text = " ".join(paper.voice.inline(each.sentences) for each in paper.sections[0].blocks)
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search("です。|ます。", to_latex(composed(analysis, lang="ja")))


def test_the_group_test_is_that_of_r(data):
    """oneway.test(prcomp(iris[1:4], scale = TRUE)$x[, 1] ~ iris$Species)"""
    text = to_latex(composed(pcareport.analyze(data / "reference/iris.csv")))
    assert r"\textit{F}(2, 81.8) = 1,553.15" in text


def test_only_the_works_cited_are_listed():
    [entry] = cited([say("methods.varimax")])
    assert Voice.of("en").inline(entry) == (
        "Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor analysis. "
        "Psychometrika, 23, 187–200. https://doi.org/10.1007/BF02289233"
    )
