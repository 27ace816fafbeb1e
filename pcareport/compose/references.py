"""The reference list: the works in templates/references.toml that a text cites."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from pcareport.text import Phrase, Voice, say


@dataclass(frozen=True)
class Work:
    authors: str
    year: int
    title: str
    journal: str = ""  # with the volume
    pages: str = ""
    editors: str = ""  # of a book, named in `journal`, in which this is a chapter
    edition: str = ""
    publisher: str = ""
    doi: str = ""

    def is_cited_in(self, text: str) -> bool:
        """As in "Horn, 1965", "Hubert et al. (2005)" or "Josse & Husson, 2012"."""
        surname = self.authors.partition(",")[0]
        citation = rf"{surname}[^;()\d]{{1,24}}\(?{self.year}"
        return surname in text and re.search(citation, text) is not None

    @property
    def entry(self) -> Phrase:
        """In APA style."""
        kind = "chapter" if self.editors else "article" if self.journal else "book"
        return say(
            f"reference.{kind}",
            authors=self.authors,
            year=str(self.year),
            title=self.title,
            editors=self.editors,
            publisher=self.publisher,
            source=self.journal or self.publisher,
            detail=self.pages or (f" ({self.edition})" if self.edition else ""),
            link=f" https://doi.org/{self.doi}" if self.doi else "",
        )


@cache
def works() -> list[Work]:
    text = files("pcareport.templates").joinpath("references.toml").read_text("utf-8")
    return [Work(**fields) for fields in tomllib.loads(text)["work"]]


def cited(sentences: Sequence[Phrase]) -> list[Phrase]:
    text = Voice.of("en").inline(sentences)
    return [work.entry for work in works() if work.is_cited_in(text)]
