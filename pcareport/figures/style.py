"""Sizes and colours that all figures share."""

from dataclasses import dataclass

FULL_WIDTH = 480.0  # points: the text block, and two journal columns
COLUMN_WIDTH = 236.0
LOWEST, TALLEST = 230.0, 430.0  # for a figure that takes the room left on page 1
LARGE = 8.5
SIZE = 7.5
SMALL = 7.0
INK, QUIET, FAINT = "#222222", "#666666", "#d4d4d4"
DASHED, DOTTED = (4, 2), (1, 1.6)
MARKERS = "o^sDvPX*<>ph"
# Okabe and Ito (2008), safe for colour-blind readers; then Paul Tol's.
_DISTINCT = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 332288 999933 882255 44aa99 661100 555555"


@dataclass(frozen=True)
class Palette:
    accent: str
    warning: str
    positive: str
    negative: str
    groups: tuple[str, ...]

    @classmethod
    def of(cls, accent: str, monochrome: bool) -> "Palette":
        # Groups keep their colours on a monochrome page; in grey their markers tell them apart.
        groups = tuple(f"#{colour}" for colour in _DISTINCT.split())
        if monochrome:
            return cls("#333333", "#000000", "#444444", "#444444", groups)
        return cls(accent, "#b8480a", "#2166ac", "#b8480a", groups)

    @property
    def tint(self) -> str:
        """The accent, pale enough to stand behind text."""
        return (
            "#" + bytes(round(232 + 0.09 * part) for part in bytes.fromhex(self.accent[1:])).hex()
        )

    def shade(self, amount: float) -> str:
        """A tint for a value from −1 to 1, pale enough to stand behind text."""
        colour = bytes.fromhex((self.positive if amount >= 0 else self.negative)[1:])
        strength = 0.42 * min(abs(amount), 1) ** 2
        return "#" + bytes(round(255 - strength * (255 - part)) for part in colour).hex()

    @property
    def is_monochrome(self) -> bool:
        return self.positive == self.negative
