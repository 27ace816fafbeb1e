import io

import pytest
from PIL import Image


@pytest.fixture
def no_drawing(monkeypatch):
    """Drawing takes most of the time."""

    def blank(document, figure, dpi=None):
        picture = io.BytesIO()
        Image.new("L", (round(figure.width), round(figure.height))).save(picture, "png")
        return picture.getvalue()

    for writer in ("word", "slides"):
        monkeypatch.setattr(f"pcareport.write.{writer}.as_png", blank)
