"""The user's logo."""

import io
from pathlib import Path

from PIL import Image

from pcareport.errors import PcaReportError


def read_logo(path: Path) -> tuple[bytes, str]:
    """The picture and its media type."""
    try:
        content = path.read_bytes()
        if path.suffix.lower() == ".svg":
            return content, "image/svg+xml"
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as picture:
            picture.load()
            return content, "image/png" if picture.format == "PNG" else "image/jpeg"
    except (OSError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole PNG, JPEG or SVG picture"
        raise PcaReportError(f"Cannot use the logo {path}: {cause}.") from None
