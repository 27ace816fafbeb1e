import csv
import gc
import logging
import os
import warnings

import matplotlib
import pandas as pd
import pytest
from matplotlib import font_manager

import pcareport


def process_state():
    return (
        dict(os.environ),
        {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"},
        len(font_manager.fontManager.ttflist),
        gc.isenabled(),
        list(logging.getLogger().handlers),
        list(warnings.filters),
    )


def test_the_callers_data_and_settings_neither_change_nor_leak_in(planted, tmp_path):
    table = planted()
    original = table.copy()
    pcareport.report(table, tmp_path / "plain.pdf", date="2027-01-02", lang="en")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "savefig.bbox": "tight"}):
        before = process_state()
        pcareport.report(table, tmp_path / "styled.pdf", date="2027-01-02", lang="en")
        assert process_state() == before
    pd.testing.assert_frame_equal(table, original)
    assert (tmp_path / "plain.pdf").read_bytes() == (tmp_path / "styled.pdf").read_bytes()


def test_labels_translate_variables_groups_and_components(data, tmp_path):
    labels = {
        "petal length (cm)": {"ja": "花弁の長さ", "en": "Petal length"},
        "setosa": {"ja": "セトサ"},
        "PC1": {"ja": "総合力", "en": "Overall ability"},
    }
    analysis = pcareport.analyze(data / "reference/iris.csv")
    pcareport.report(analysis, tmp_path / "ja.html", labels=labels, lang="ja")
    page = (tmp_path / "ja.html").read_text("utf-8")
    assert "「総合力」" in page and "「花弁の長さ」" in page and "セトサ" in page
    assert "petal length" not in page and "Overall ability" not in page


def test_a_finished_analysis_refuses_options_that_would_change_it(planted, tmp_path):
    with pytest.raises(pcareport.PcaReportError, match=r"Pass it to analyze\(\)"):
        pcareport.report(pcareport.analyze(planted()), tmp_path / "x.json", k=3)


def test_a_misspelt_option_gets_a_suggestion(planted):
    with pytest.raises(pcareport.PcaReportError, match="Did you mean 'threshold'"):
        pcareport.analyze(planted(), treshold=0.9)


def test_a_saved_analysis_can_be_reported_without_its_rows(data, tmp_path):
    pcareport.report(data / "reference/wine.csv", tmp_path / "wine.json", rotate="varimax")
    pcareport.report(pcareport.load(tmp_path / "wine.json"), tmp_path / "wine.html", lang="en")
    page = (tmp_path / "wine.html").read_text("utf-8")
    assert "66.5%" in page and "Loadings after varimax" in page and "Biplot of" not in page


def test_the_scores_file_is_safe_in_japanese_excel(data, tmp_path):
    path = tmp_path / "scores.csv"
    analysis = pcareport.report(data / "awkward/special-characters.csv", path)
    assert path.read_bytes().startswith("\ufeff店舗,PC1,PC2,立地\r\n".encode())
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = {row[0]: row[1:] for row in csv.reader(stream)}
    assert float(rows["'=2+3"][0]) == analysis.scores.loc["=2+3", "PC1"]


def test_the_notebook_view_shows_the_result_and_escapes_names(data):
    view = pcareport.analyze(data / "awkward/special-characters.csv")._repr_html_()
    assert "36 rows × 6 variables, k = 2" in view
    assert "&lt;b&gt;面積&lt;/b&gt;" in view
