"""What Word and PowerPoint files share: a template, the logo, properties and a dateless archive."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO, Protocol

from PIL import Image, ImageOps

from pcareport.compose.document import Document
from pcareport.errors import PcaReportError
from pcareport.figures.style import Palette
from pcareport.shortening import shortened
from pcareport.text import say
from pcareport.write.branding import read_logo
from pcareport.write.safe_text import safe

_ACCENT, _TINT = b"1F5F8B", b"EBF1F5"  # wherever a template uses these, the report's take over
_LONGEST_PROPERTY = 255


class Properties(Protocol):
    title: str
    author: str
    language: str
    last_modified_by: str
    created: datetime.datetime
    modified: datetime.datetime


def template(name: str, palette: Palette) -> BinaryIO:
    """A file of the templates folder, in the report's colours."""
    colours = {_ACCENT: palette.accent, _TINT: palette.tint}
    stand_in = re.compile(b"|".join(colours))

    def recoloured(part: bytes) -> bytes:
        return stand_in.sub(lambda found: colours[found[0]][1:].upper().encode(), part)

    return io.BytesIO(
        _repacked(files("pcareport.templates").joinpath(name).read_bytes(), recoloured)
    )


def set_properties(properties: Properties, document: Document) -> None:
    title = document.voice.inline(document.title)
    properties.title = shortened(safe(title), _LONGEST_PROPERTY)
    properties.author = shortened(safe(document.options.author or ""), _LONGEST_PROPERTY)
    properties.last_modified_by = ""
    properties.language = "ja-JP" if document.voice.language == "ja" else "en-GB"
    midnight = datetime.datetime.combine(document.date, datetime.time())
    properties.created = properties.modified = midnight


def write_undated(save: Callable[[BinaryIO], None], stream: BinaryIO) -> None:
    """Both libraries stamp each part with the time of day, so the parts are packed again."""
    stamped = io.BytesIO()
    save(stamped)
    stream.write(_repacked(stamped.getvalue(), lambda part: part))


def logo(path: Path, widest: float, tallest: float) -> tuple[BinaryIO, float, float]:
    """The picture, its width and its height. Saved afresh: the libraries refuse some JPEG files."""
    content, media_type = read_logo(path)
    if media_type == "image/svg+xml":
        raise PcaReportError(say("error.svg_logo_in_office", path=str(path)))
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGBA")
    picture.thumbnail((1200, 1200))
    saved = io.BytesIO()
    picture.save(saved, "png", icc_profile=None)
    scale = min(widest / picture.width, tallest / picture.height)
    return saved, scale * picture.width, scale * picture.height


def _repacked(archive: bytes, edit_xml: Callable[[bytes], bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            part = edit_xml(old.read(name)) if name.endswith(".xml") else old.read(name)
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            new.writestr(zipfile.ZipInfo(name), part, method)
    return packed.getvalue()
