"""Say what a component separates, in the data's own names and without inventing a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from pcareport.analysis.poles import Claim, Poles
from pcareport.compose.document import Table
from pcareport.compose.maps import Cast, named
from pcareport.compose.view import View
from pcareport.shortening import display_width, short_names
from pcareport.text import Name, Phrase, Text, say

_LONGEST_PAIR = 70  # half-width places
_ORDINALS = ("first", "second")


@dataclass(frozen=True)
class Meaning:
    view: View
    cast: Cast | None
    index: int

    @property
    def poles(self) -> Poles:
        return self.view.final.poles[self.index]

    def sentences(self) -> list[Phrase]:
        component = self.view.final.component(self.index)
        rank = say(f"finding.{_ORDINALS[self.index]}")
        if component.code in self.view.analysis.labels:
            rank = say("finding.named", rank=rank, name=Name(component.code))
        if not self.poles.variables(self.poles.main):
            return []
        return self._contrast(rank) if self.poles.kind == "contrast" else self._one_way(rank)

    def _contrast(self, rank: Phrase) -> list[Phrase]:
        ends = self.poles.main, -self.poles.main
        one, other = map(self._claim, ends)
        if one and other:
            named_ends = {"up": self._names(one.variables), "high": self._who(one.subjects)}
            named_ends |= {"down": self._names(other.variables), "low": self._who(other.subjects)}
            return [say(f"finding.contrast_{self._subject}", rank=rank, **named_ends)]
        up, down = (self._names(self.poles.variables(end)) for end in ends)
        key = "finding.contrast_faint" if self.poles.is_faint else "finding.contrast"
        return [say(key, rank=rank, up=up, down=down), *self._alone(one or other, "high", [])]

    def _one_way(self, rank: Phrase) -> list[Phrase]:
        kind, main = self.poles.kind, self.poles.main
        claim = self._claim(main)
        if self.cast and claim:
            subjects = self.cast.subjects
            opposite = subjects.at_end(self.index, -main)
            if low := [one for one in opposite if subjects.are(-1, one, claim.variables)][:2]:
                who = {"high": self._who(claim.subjects), "low": self._who(low)}
                up = self._names(claim.variables)
                key = "finding.level_across" if self.view.ordered else "finding.level_including"
                what = {"up": up, "level": say(key, up=up)}
                return [say(f"finding.{kind}_{self._subject}", rank=rank, **what, **who)]
        up = self._names(self.poles.variables(main))
        # Where no one stands out at the high end, someone may at the low.
        who_is = self._alone(claim, "high", up) or self._alone(self._claim(main, -1), "low", up)
        return [say(f"finding.{kind}", rank=rank, up=up), *who_is]

    def _alone(self, claim: Claim | None, way: str, just_named: Sequence[Text]) -> list[Phrase]:
        if claim is None:
            return []
        up, who = self._names(claim.variables), {way: self._who(claim.subjects)}
        if up == just_named:
            return [say(f"finding.there_{way}_{self._subject}", up=up, **who)]
        return [say(f"finding.{way}_{self._subject}", up=up, **who)]

    def _claim(self, end: int, way: int = 1) -> Claim | None:
        """Who is high, or low, in the variables of this end."""
        if self.cast is None or self.poles.is_faint:
            return None
        variables = self.poles.variables(end)
        return self.cast.subjects.claim(self.index, way * end, way, variables, self.view.ordered)

    @property
    def _subject(self) -> str:
        return "groups" if self.cast and self.cast.grouping else "rows"

    def _names(self, variables: list[int]) -> list[Name | Phrase]:
        """Two, or one where two would bury the sentence."""
        every = self.view.analysis.variables
        short = short_names(tuple(every))
        is_long = sum(display_width(short[every[at]]) for at in variables[:2]) > _LONGEST_PAIR
        return self.view.rated(named(every, variables, self.view.ordered)[: 1 if is_long else 2])

    def _who(self, subjects: list[int]) -> list[Text]:
        """Of rows in time, only the first: the next is merely its neighbour."""
        if self.cast is None:
            return []
        is_dated = self.cast.subjects.rows.dated and not self.cast.grouping
        names = [self.cast.names[at] for at in subjects[: 1 if is_dated else None]]
        return [name for at, name in enumerate(names) if name not in names[:at]]

    def cells(self, most: int) -> list[Text]:
        """From the low end to the high: who is there, and the variables that are high there."""
        low, high = (self._pole(end, most) for end in (-1, 1))
        if self.cast is None:
            return [low, high]
        ends = (self.cast.subjects.at_end(self.index, end)[:most] for end in (-1, 1))
        lowest, highest = (
            say("list.lines", items=self._who(end)) if end else say("poles.no_one") for end in ends
        )
        return [lowest, low, high, highest]

    def _pole(self, end: int, most: int) -> Text:
        variables = named(
            self.view.analysis.variables, self.poles.variables(end), self.view.ordered
        )
        if not variables:
            return say("poles.opposite_low" if end < 0 else "poles.opposite_high")
        return say("list.lines", items=variables[:most])


def poles_table(view: View, cast: Cast | None, count: int, most: int) -> Table:
    """So many components, each as two poles with `most` names."""
    axes = view.final
    rows: list[list[Text]] = [
        [
            say("poles.axis", component=_title(view, at), share=axes.shares[at]),
            *Meaning(view, cast, at).cells(most),
        ]
        for at in range(count)
    ]
    header: list[Text] = [say("poles.low"), say("poles.high")]
    widths: tuple[float, ...] = (0.1, 0.45, 0.45)
    if cast:
        who = cast.grouping.title if cast.grouping else view.noun
        header = [say("poles.lowest", who=who), *header, say("poles.highest", who=who)]
        outer = _share_for_names(cast, count)
        widths = (0.08, outer, 0.46 - outer, 0.46 - outer, outer)
    notes = [say("note.faint")] if any(poles.is_faint for poles in axes.poles[:count]) else []
    if count < view.analysis.k:
        notes.append(say("note.components", shown=count, k=view.analysis.k))
    header.insert(0, say("poles.component"))
    return Table("poles", None, header, rows, notes, widths=widths, divided=range(1, count))


def _share_for_names(cast: Cast, count: int) -> float:
    """Of the table's width: short names leave more to the variables."""
    shown = [one for at in range(count) for end in (-1, 1) for one in cast.subjects.at_end(at, end)]
    names = [name for at in shown if isinstance(name := cast.names[at], Name)]
    longest = max((display_width(name.text) for name in names), default=0)
    return 0.14 if longest <= 12 else 0.2


def _title(view: View, index: int) -> Text:
    component = view.final.component(index)
    if component.code not in view.analysis.labels:
        return component.code
    return say("poles.named", code=component.code, name=Name(component.code))
