"""The user's logo."""

from pathlib import Path

from pcareport.errors import PcaReportError

_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def read_logo(path: Path) -> tuple[bytes, str]:
    """The picture and its media type."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PcaReportError(f"Cannot read the logo {path}: {error.strerror}.") from None
    for signature, media_type in _SIGNATURES.items():
        if content.startswith(signature):
            return content, media_type
    if b"<svg" in content[:4096]:
        return content, "image/svg+xml"
    raise PcaReportError(f"The logo {path} is not a PNG, JPEG or SVG picture.")
