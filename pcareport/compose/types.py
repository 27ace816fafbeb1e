"""The section on types: how many, how sharp, what marks each, and who is in which."""

from pcareport.analysis.portraits import Mark, Marks
from pcareport.analysis.types import Types
from pcareport.compose.document import Block, Bullets, Paragraph, Section, Table
from pcareport.compose.marks import MARK_HEADER, marked_rows, means_table, worded
from pcareport.compose.view import View
from pcareport.text import Name, Number, Phrase, Reference, Text, say

_ALL_NAMED_UP_TO, _MOST_OF_A_TYPE = 100, 8


def label_keys(letter: str) -> tuple[str, str]:
    """Under which --labels may name a type."""
    return f"Type {letter}", f"タイプ{letter}"


def name_of(view: View, letter: str) -> Phrase:
    """The letter stays beside the user's name, since the scores hold the letter."""
    for key in label_keys(letter):
        if key in view.analysis.labels:
            return say("types.named", letter=letter, name=Name(key))
    return say("types.name", letter=letter)


def type_name(view: View, at: int) -> Phrase:
    types = view.analysis.types
    return name_of(view, types.letters[at] if types else "")


def legend(view: View) -> list[Text]:
    """For each type its name and size, with a mark that no other type has more strongly."""
    types = view.analysis.types
    if types is None:
        return []
    keys: list[Text] = []
    for letter, size, mark in zip(types.letters, types.sizes, _signatures(types), strict=True):
        name = name_of(view, letter)
        if mark is None or name.key == "types.named":
            keys.append(say("types.key", type=name, size=size))
        else:
            keys.append(say("types.marked_key", type=name, size=size, mark=worded(view, mark)))
    return keys


def finding(view: View) -> list[Phrase]:
    """One line for page 1."""
    types = view.analysis.types
    if types is None:
        return []
    return [say(f"types.{types.sharpness}", rows=view.counted(sum(types.sizes)), count=types.count)]


def section(view: View) -> Section | None:
    types = view.analysis.types
    if types is None:
        return None
    lead = [*finding(view), *_largest(view, types)]
    method = [say(f"types.by_{types.distance}", k=view.analysis.k, table=Reference("types"))]
    if types.distinct:
        method.append(say("types.valleys"))
    if types.carried:
        method.append(say("types.carried"))
    blocks: list[Block] = [Paragraph(lead, "lead"), Paragraph(method), _table(view, types)]
    blocks += _members(view, types)
    if view.complete and types.portrait:
        sets = [name_of(view, letter) for letter in types.letters]
        caption = say("caption.type_means")
        blocks.append(means_table(view, "type_means", caption, sets, types.portrait))
    return Section("types", blocks)


def _in_a_cell(view: View, letter: str) -> Text:
    """The letter alone reads in both languages."""
    name = name_of(view, letter)
    return letter if view.bilingual and name.key == "types.name" else name


def _marks(types: Types) -> tuple[Marks, ...]:
    return types.portrait.marks if types.portrait else types.marks


def _signatures(types: Types) -> list[Mark | None]:
    marks = _marks(types)

    def is_outdone(mark: Mark) -> bool:
        rivals = (own[0] for own in marks if own and own[0].variable == mark.variable)
        return any(rival.gap / mark.gap > 1 for rival in rivals)

    return [min(own, key=is_outdone, default=None) for own in marks]


def _largest(view: View, types: Types) -> list[Phrase]:
    if list(types.shares).count(types.shares.max()) > 1:
        return []
    at = int(types.shares.argmax())
    values = {"type": type_name(view, at), "share": types.shares[at]}
    if mark := _signatures(types)[at]:
        return [say("types.largest_marked", mark=worded(view, mark), **values)]
    return [say("types.largest", **values)]


def _table(view: View, types: Types) -> Table:
    heads: list[list[Text]] = [
        [_in_a_cell(view, letter), Number(size, "int"), Number(share, "pct0")]
        for letter, size, share in zip(types.letters, types.sizes, types.shares, strict=True)
    ]
    rows, starts = marked_rows(heads, _marks(types))
    notes = [say("marks.note"), say("types.silhouette", value=types.silhouette)]
    if types.codes is not None and len(types.codes) < view.analysis.n:
        notes.append(say("types.sampled", count=len(types.codes)))
    header = [say("marks.type"), say("marks.size"), say("marks.share"), *MARK_HEADER]
    return Table("types", say("caption.types"), header, rows, notes, divided=starts[1:])


def _members(view: View, types: Types) -> list[Block]:
    rows = view.analysis.rows
    if rows is None or not view.rows_named:
        return []
    is_whole = view.analysis.n <= _ALL_NAMED_UP_TO
    most = view.analysis.n if is_whole else min(_MOST_OF_A_TYPE, _ALL_NAMED_UP_TO // types.count)
    lists = [
        _member_list(view, letter, [str(name) for name in rows.names[members[:most]]], size)
        for letter, members, size in zip(types.letters, types.members, types.sizes, strict=True)
    ]
    return [Paragraph([say("types.members_intro", noun=view.noun)]), Bullets(lists)]


def _member_list(view: View, letter: str, shown: list[str], size: int) -> Text:
    """In two languages, names that have no translation are listed once."""
    unnamed = size - len(shown)
    if view.bilingual and not view.analysis.labels.keys() & shown:
        return f"{letter}: {', '.join(shown)}" + (f" … (+{unnamed:,})" if unnamed else "")
    members = tuple(map(Name, shown))
    listed = say("list.more", items=members, count=unnamed) if unnamed else members
    return say("types.members", type=name_of(view, letter), members=listed)
