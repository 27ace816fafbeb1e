from itertools import count

import pytest
from cli.harness import command  # noqa: F401
from read.kit import text

from pcareport.formats import source


@pytest.fixture
def save(tmp_path):
    """Writes rows, text or bytes to a new file."""
    serial = count()

    def write(content, separator=",", encoding="utf-8", suffix=".csv"):
        content = text(content, separator) if isinstance(content, list) else content
        path = tmp_path / f"table{next(serial)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture(params=["one block", "many blocks"])
def any_blocks(request, monkeypatch):
    """Runs a test again with the table cut up as a huge one is."""
    if request.param == "many blocks":
        monkeypatch.setattr(source, "BLOCK_CELLS", 0)
        monkeypatch.setattr(source, "FEWEST_BLOCK_ROWS", 8)
        monkeypatch.setattr(source, "HEAD_LINES", 14)
