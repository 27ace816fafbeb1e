"""The JSON that travels with a report: it holds no text of the user's that the pages do not print.

Every text is taken for the user's unless it is one of the product's own terms, or fits the `enum`
or `pattern` in its schema. So a field that is added later is private until it is shown harmless.
"""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pcareport.analysis.result import Analysis
from pcareport.options import Options
from pcareport.store.saving import in_pieces, to_content
from pcareport.store.schema import Schema, resolved, root
from pcareport.text import catalogue
from pcareport.values import CRITERIA

# Without these parts of the recipe, rows could not be scored. They name and code the variables.
_FOR_SCORING = (
    "variables", "candidates", "supplementary", "label", "groups", "scales", "weight", "per",
    "pivot", "dummies", "notation",
)  # fmt: skip
# Lists of rows just get shorter. Other lists run beside numbers, so each text gets a stand-in.
_LISTS_OF_ROWS = re.compile(r"outliers|labels|rows_\w+")
_SCRIPTS = ("0-9A-Za-zÀ-ɏ", "ァ-ヺー", "一-鿿々")


def confidential_json(analysis: Analysis, page: str) -> Iterator[bytes]:
    """`page` is the report as HTML."""
    content: Any = to_content(analysis)
    needed = {key: value for key, value in content["recipe"].items() if key in _FOR_SCORING}
    censor = _Censor(_text_of(page), {*analysis.variables, *_texts_in(needed), *_own_terms()})
    return in_pieces(censor.applied(content, root()))


class _Censor:
    def __init__(self, printed: str, exempt: set[str]) -> None:
        self.stand_ins: dict[str, str] = {}
        self.allows = cache(lambda text: text in exempt or _stands_in(printed, text))

    def applied(self, value: Any, schema: Schema, key: str = "") -> Any:
        schema = resolved(schema)
        if isinstance(value, str):
            return self._stand_in(value) if self._hides(value, schema) else value
        if isinstance(value, dict) and "properties" in schema:
            own = schema["properties"]
            return {name: self.applied(each, own[name], name) for name, each in value.items()}
        if isinstance(value, dict):
            names, own = schema.get("propertyNames", {}), schema.get("additionalProperties", {})
            return {
                name: self.applied(each, own)
                for name, each in value.items()
                if not self._hides(name, names) and not self._hides(each, own)
            }
        if isinstance(value, list) and value and not isinstance(value[0], float):
            if _LISTS_OF_ROWS.fullmatch(key):
                value = [each for each in value if isinstance(each, dict) or self.allows(str(each))]
            return [self.applied(each, schema.get("items", {})) for each in value]
        return value

    def _hides(self, value: object, schema: Schema) -> bool:
        if not isinstance(value, str):
            return False
        schema = resolved(schema)
        is_ours = value in schema.get("enum", ()) or re.search(schema.get("pattern", "^$"), value)
        return not is_ours and not self.allows(value)

    def _stand_in(self, text: str) -> str:
        return self.stand_ins.setdefault(text, f"(withheld {len(self.stand_ins) + 1})")


@cache
def _own_terms() -> frozenset[str]:
    """The words of the catalogue's keys and of the options, such as a column's role or a method."""
    options = Options.declared()
    sources = [*catalogue("en"), *options, *(each.metadata["metavar"] for each in options.values())]
    words = re.split("[.|]", ".".join(sources))
    return frozenset(["PC", "RC", *filter(str.islower, words), *CRITERIA])


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from _texts_in(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from _texts_in(each)


def _text_of(page: str) -> str:
    joined = re.sub("</?(nobr|wbr|i)>", "", page)  # these stand inside a name
    return html.unescape(re.sub("<[^<>]*>", "\n", joined))


def _stands_in(printed: str, text: str) -> bool:
    """As a whole: shop 1 is not printed where shop 12 is, nor 京都 where 東京都 is."""
    if text not in printed:
        return False
    before = "".join(f"(?<![{each}])" for each in _SCRIPTS if re.match(f"[{each}]", text[:1]))
    after = "".join(f"(?![{each}])" for each in _SCRIPTS if re.match(f"[{each}]", text[-1:]))
    return bool(re.search(before + re.escape(text) + after, printed))
