import json
import re

import pytest

import pcareport
from pcareport.compose.build import compose
from pcareport.options import Options
from pcareport.write.latex import escape, to_latex


@pytest.fixture(scope="module")
def iris(data):
    return pcareport.analyze(data / "reference/iris.csv")


def source(analysis, **options):
    return to_latex(compose(analysis, Options().updated({"style": "paper", **options})))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("50% & $_#", r"50\% \& \$\_\#"),
        ("[1em]*", "{[}1em{]}{*}"),
        ("^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("--k", r"-\kern.1em{}-k"),
        ("!`", r"!\textasciigrave{}"),
        ("a\n\nb", "a b"),
        ("−λΣ", r"\textminus{}\ensuremath{\lambda}\ensuremath{\Sigma}"),
        ("e\u0301\x7f", "é{[}U+007F{]}"),
    ],
)
def test_escape(text, expected):
    assert escape(text) == expected


def test_a_checksum_can_break_but_a_word_is_left_whole():
    assert max(map(len, escape("0123456789abcdef" * 4).split(r"\penalty500{}"))) == 4
    assert escape("Kaiser–Meyer–Olkin communality") == "Kaiser–Meyer–Olkin communality"


def test_the_file_is_complete(iris):
    text = source(iris, lang="en", paper="letter")
    sections = re.findall(r"\\section\*\{(.*)\}", text)
    assert sections == ["Methods", "Results", "References", "Tables"]
    assert sorted(re.findall(r"\\begin(\{\w+\})", text)) == sorted(
        re.findall(r"\\end(\{\w+\})", text)
    )
    assert "letterpaper" in text
    assert r"Efron, B., \& Tibshirani" in text
    assert "706.96" in text  # Bartlett's statistic, by R


def test_loadings_agree_with_r(iris, data):
    first, second, *_ = json.loads((data / "reference/iris.json").read_text())["standard"][
        "loadings"
    ][0]
    assert rf"sepal length (cm) & \textbf{{{first:.3f}}} & {second:.3f} & " in source(iris)


@pytest.mark.parametrize(
    ("options", "engines", "kind"),
    [
        ({"lang": "en", "author": "Müller"}, "pdflatex or lualatex", "article"),
        ({"lang": "en", "author": "山田"}, "lualatex", "article"),
        ({"lang": "ja"}, "lualatex", "ltjsarticle"),
        ({"lang": "both"}, "lualatex", "ltjsarticle"),
    ],
)
def test_the_first_line_names_the_engine(iris, options, engines, kind):
    first, second, *_ = source(iris, **options).splitlines()
    assert first == f"% Compile with {engines}."
    assert second.endswith(f"{{{kind}}}")


def test_long_tables_break_and_none_is_wider_than_the_line(planted):
    text = source(pcareport.analyze(planted(factors=(0, 1) * 20).add_prefix("x" * 90)), lang="en")
    assert r"\endhead" in text
    specifications = re.findall(r"\\begin\{(?:tabular|longtable)\}(.*)", text)
    assert len(specifications) == text.count(r"\caption{")
    for columns in specifications:
        assert 0.98 < sum(map(float, re.findall(r"[\d.]+", columns))) < 1.000001


def test_figures_written_alone_are_included(data, tmp_path):
    target, folder = tmp_path / "supplement.tex", tmp_path / "figures"
    pcareport.report(data / "reference/iris.csv", target, style="paper", lang="en", figures=folder)
    included = re.findall(r"\\figurefile\{(.*)\}", target.read_text("utf-8"))
    assert included == sorted(f"figures/{path.name}" for path in folder.iterdir())
