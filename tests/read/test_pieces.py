"""A large text file is cut into pieces that are parsed side by side. No cut may show."""

import csv
import io
import threading
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.kit import NAMES, X, read, refused, shops, text

from pcareport.detect.dialect import open_delimited
from pcareport.formats import delimited
from pcareport.formats.cell import cell_text
from pcareport.formats.source import Bounds
from pcareport.options import Options
from pcareport.threads import ahead

QUOTED = st.text('a,"\n ', max_size=6).map(lambda cell: '"{}"'.format(cell.replace('"', '""')))
BARE = st.sampled_from(["", "a", '5" nail', 'a""', "店"])


@settings(max_examples=150)
@given(
    labels=st.lists(QUOTED | BARE, min_size=1, max_size=12),
    label_is_last=st.booleans(),
    rows_a_piece=st.integers(2, 5),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp932"]),
)
def test_the_rows_are_those_of_the_csv_module(
    tmp_path_factory, labels, label_is_last, rows_a_piece, ending, encoding
):
    rows = [[label, f"{at}.5"][:: 1 - 2 * label_is_last] for at, label in enumerate(labels)]
    content = "".join(",".join(row) + "\n" for row in [["p", "q"], *rows])
    path = tmp_path_factory.mktemp("pieces") / "table.csv"
    path.write_bytes(content.replace("\n", ending).encode(encoding))
    opened = open_delimited(path, path.name, Options().updated({"sep": ",", "encoding": encoding}))
    with patch.object(delimited, "block_rows", return_value=rows_a_piece):
        blocks = list(opened.rows(Bounds(1, 2, frozenset([int(label_is_last)]), ".")))
    ours = [(line, *map(cell_text, row)) for b in blocks for line, *row in b.itertuples()]
    theirs = enumerate(csv.reader(io.StringIO(content)), start=1)
    assert ours == [(line, *map(cell_text, row)) for line, row in theirs][1:]


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("extra", [1, 80])
@pytest.mark.parametrize("line", range(420, 430))
def test_an_overlong_row_is_named_by_its_line(save, line, extra):
    rows = shops() + shops()[1:] * 20
    rows[line - 1] = rows[line - 1] + [7] * extra
    with refused(f"Line {line} of .* more cells"):
        read(save(rows))


@pytest.mark.usefixtures("any_blocks")
def test_a_byte_order_mark_is_no_part_of_the_first_number(save):
    read(save(X.tolist(), encoding="utf-8-sig")).holds(X)


@pytest.mark.usefixtures("any_blocks")
def test_notes_like_a_header_may_end_the_file(save):
    for blank in range(9):
        content = text(shops()) + "\n" * blank + "By,k,l,mm,n\n" + "See the notes\n" * 9
        read(save(content)).holds(X, NAMES)


def test_another_encoding_far_down_the_file_is_refused(save):
    content = text(shops()) + text(shops()[1:]) * 1_500
    with refused("not all utf-8 text"):
        read(save(content.encode() + "店,1,2,3,4\n".encode("cp932")), encoding="utf-8")


def test_work_runs_only_a_little_ahead_and_leaves_no_thread():
    before, endless = set(threading.enumerate()), iter(range(10**9))
    squares = ahead(lambda number: number**2, endless)
    assert [next(squares) for _ in range(5)] == [0, 1, 4, 9, 16]
    squares.close()
    assert next(endless) < 10
    assert set(threading.enumerate()) <= before
