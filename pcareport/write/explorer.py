"""What a browser adds to the HTML: page 1's map to point at and search, and tables that sort.

The script reads the data written here. Without it, the page is the same report.
"""

import json
import math
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files

import numpy as np
from matplotlib.colors import to_hex

from pcareport.compose.document import Document
from pcareport.figures.cloud import GREY, SHADES, Cloud
from pcareport.figures.map import Map
from pcareport.stats import Array
from pcareport.text import Name, Text, Voice, format_number, say

_WORDS = ("search", "across", "up", "none", "several", "keys", "hint", "plain_hint", "mean")
_SCRIPTS = ("drawing.js", "tables.js", "map.js")
Json = dict[str, object]


@dataclass(frozen=True)
class Explorer:
    markup: str  # for the end of the body
    policy: str  # lets this script run, and no other


def explorer(document: Document) -> Explorer:
    folder = files("pcareport.templates").joinpath("explorer")
    script = '"use strict";\n' + "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    plots = (figure.plot for figure in document.figures if figure.name == "map")
    plot = next((each for each in plots if isinstance(each, Map)), None)
    content = json.dumps(plot and _map(plot, document), ensure_ascii=False, separators=(",", ":"))
    # No name can end the element, or open a comment in it.
    content = content.replace("<", "\\u003c")
    return Explorer(
        f'<script type="application/json" id="explorer-data">{content}</script>\n'
        f"<script>{script}</script>\n",
        f"script-src 'sha256-{digest}'",
    )


def _map(plot: Map, document: Document) -> Json:
    voice, palette = document.voice, document.palette
    cloud = plot.everyone or plot.cloud
    axes = [
        {
            "name": voice.inline(axis.component),
            "title": f"{voice.inline(axis.component)} ({format_number(axis.share, 'pct1')})",
            "decimals": min(max(_decimals(scores), 0), 12),
            "low": voice.lines(axis.low) if axis.low else [],
            "high": voice.lines(axis.high) if axis.high else [],
        }
        for axis, scores in zip(plot.axes, cloud.points.T, strict=False)
    ]
    slots = cloud.slots or range(len(cloud.groups))
    groups = [
        {"name": voice.inline(name), "colour": palette.groups[slot], "shape": slot}
        for name, slot in zip(cloud.groups, slots, strict=True)
    ]
    attributes = plot.attributes and {
        "points": _rounded(plot.attributes.tips),
        "names": [voice.inline(say("list.plain", items=name)) for name in plot.attributes.names],
    }
    return {
        "axes": axes,
        "plane": plot.plane,
        "groups": groups,
        "scale": _scale(cloud, voice),
        "rows": _rows(cloud, plot.before, voice) if plot.rows_drawn or cloud.names else None,
        "rowsDrawn": plot.rows_drawn,
        "means": plot.means and _means(plot.means, voice),
        "attributes": attributes,
        "outlined": plot.outlined,
        "colours": {"plain": palette.accent, "other": GREY},
        "words": {word: voice.inline(say(f"explorer.{word}")) for word in _WORDS},
    }


def _rows(cloud: Cloud, before: Array | None, voice: Voice) -> Json:
    # Anonymous rows lose their order, which would lead back to the lines of the table.
    order = np.arange(len(cloud.points)) if cloud.names else np.argsort(cloud.points[:, 0])
    codes = cloud.scale.steps if cloud.scale else cloud.codes
    return {
        "points": _rounded(cloud.points[order]),
        "names": _names(cloud.names, voice),
        "before": None if before is None else _rounded(before[order]),
        "codes": None if codes is None else codes[order].tolist(),
        "highlighted": np.flatnonzero(np.isin(order, cloud.highlighted)).tolist(),
    }


def _means(cloud: Cloud, voice: Voice) -> Json:
    return {
        "points": _rounded(cloud.points, finer=2),  # so that they round as the tables do
        "names": _names(cloud.names, voice),
        "highlighted": list(map(int, cloud.highlighted)),
    }


def _names(names: Sequence[Text], voice: Voice) -> list[str]:
    return [voice.inline(Name(name) if isinstance(name, str) else name) for name in names]


def _scale(cloud: Cloud, voice: Voice) -> Json | None:
    if cloud.scale is None:
        return None
    return {
        "title": voice.inline(cloud.scale.title),
        "ends": [voice.inline(end) for end in cloud.scale.ends],
        "shades": [to_hex(shade) for shade in SHADES],
    }


def _rounded(points: Array, finer: int = 0) -> list[list[float | None]]:
    """A list for each axis."""
    columns = (column.round(_decimals(column) + finer).tolist() for column in points.T)
    return [[None if math.isnan(value) else value for value in column] for column in columns]


def _decimals(scores: Array) -> int:
    """For a few hundred steps along the axis: about what a picture shows."""
    reach = np.abs(scores[np.isfinite(scores)]).max(initial=0) or 1
    return math.floor(math.log10(2_000 / reach))
