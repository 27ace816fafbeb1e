import io
import zipfile

import pytest

import pcareport
from pcareport.compose.build import compose
from pcareport.options import Options
from pcareport.write.excel import write_xlsx
from pcareport.write.latex import to_latex
from pcareport.write.safe_text import safe
from pcareport.write.slides import write_pptx
from pcareport.write.word import write_docx

ACTIVE = "\x1b\x9b\u202e\u2066"


def test_ordinary_text_in_any_script_is_left_alone():
    text = "שלום\u200f می\u200cخواهم 葛\U000e0100\n\ta"
    assert safe(text) == text


@pytest.mark.parametrize("form", ["docx", "pptx", "xlsx", "tex"])
def test_no_control_or_override_reaches_a_file(planted, no_drawing, form):
    table = planted(n=30).add_suffix(ACTIVE)
    table.insert(0, "shop", [f"shop {ACTIVE}{at}x" for at in range(30)])
    table["area"] = [f"north{ACTIVE}n", f"south{ACTIVE}s"] * 15
    analysis = pcareport.analyze(table, id="shop", group="area")
    given = dict.fromkeys(["title", "author", "footer", "note"], f"a{ACTIVE}b")
    document, stream = compose(analysis, Options().updated(given)), io.BytesIO()
    if form == "tex":
        text = to_latex(document).replace(r"\penalty500{}", "")
    else:
        if form == "xlsx":
            write_xlsx(document, analysis.score_blocks(), stream)
        else:
            {"docx": write_docx, "pptx": write_pptx}[form](document, stream)
        archive = zipfile.ZipFile(stream)
        text = "".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".xml"))
    assert "U+202E" in text
    assert not set(ACTIVE) & set(text)
    assert "_x001B_" not in text  # how these formats store a control character
