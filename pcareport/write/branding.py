"""The user's logo."""

import html
import io
import re
from pathlib import Path

from PIL import Image, ImageOps

from pcareport.errors import PcaReportError
from pcareport.system import cause
from pcareport.text import say


def read_logo(path: Path) -> tuple[bytes, str]:
    """The picture and its media type."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PcaReportError(say("error.logo", path=str(path), cause=cause(error))) from None
    if _is_svg(path):
        return content, "image/svg+xml"
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as picture:
            picture.load()
            if picture.mode == "CMYK":  # which an sRGB PDF/A may not hold
                return _as_rgb(picture), "image/png"
            return content, "image/png" if picture.format == "PNG" else "image/jpeg"
    except (OSError, Image.DecompressionBombError):
        problem = say("error.not_a_picture")
        raise PcaReportError(say("error.logo", path=str(path), cause=problem)) from None


def logo_text(path: Path) -> str:
    """The words of an SVG logo, for which the embedded font needs letters."""
    if not _is_svg(path):
        return ""
    return html.unescape(re.sub("<[^<>]*>", "", read_logo(path)[0].decode(errors="ignore")))


def _is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _as_rgb(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    ImageOps.exif_transpose(picture).convert("RGB").save(buffer, "PNG", icc_profile=None)
    return buffer.getvalue()
