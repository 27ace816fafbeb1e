"""Fill a page that a tall figure left half empty, by setting the next table before the figure."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

_FULL_ENOUGH = 2 / 3
_MOST_MOVES = 2  # each costs a layout of the whole report


def filled(html: str, lay_out: Callable[[str], Any]) -> Any:
    """WeasyPrint's document. Most reports need no move, and are laid out once."""
    document = lay_out(html)
    for _ in range(_MOST_MOVES):
        moves = (_after_next_table(html, name) for name in _figures_after_gaps(document.pages))
        if (moved := next(filter(None, moves), None)) is None:
            break
        html, document = moved, lay_out(moved)
    return document


def _figures_after_gaps(pages: list[Any]) -> list[str]:
    openers = []
    for page, following in pairwise(pages):
        before, after = _blocks(page), _blocks(following)
        if before and after and after[0].element_tag == "figure":
            area = page._page_box
            used = before[-1].border_box_y() + before[-1].border_height() - area.content_box_y()
            if used < _FULL_ENOUGH * area.height:
                openers.append(after[0].element.get("id", ""))
    return openers


def _blocks(page: Any) -> list[Any]:
    """The boxes directly in the page's body."""
    root = page._page_box.children[0]
    return [block for body in root.children[:1] for block in getattr(body, "children", ())]


def _after_next_table(html: str, figure: str) -> str | None:
    """None unless a table follows the figure, or its row of figures, directly."""
    figures = (
        rf'<figure id="{re.escape(figure)}"(?:(?!</figure>).|</figure>\s*<figure)*</figure>\s*'
    )
    table = r'<table.*?</table>\s*(?:<p class="footnote">.*?</p>)?'
    moved, count = re.subn(f"({figures})({table})", r"\2\1", html, count=1, flags=re.DOTALL)
    return moved if count else None
