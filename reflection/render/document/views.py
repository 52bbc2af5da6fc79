"""A text as its reader will see it: clean, with its changes from another, or beside that one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from reflection.render import html
from reflection.render.diff import Piece, diff, is_rewrite
from reflection.render.document.alignment import align
from reflection.render.document.lines import Document, Line, LineBlock, Wrap, document, within
from reflection.text.phrases import counted
from reflection.text.words import words

Quotes = Mapping[str, str]  # by the ids of their notes
_FOLD_WORDS = 40


class _Frame(NamedTuple):
    """The HTML around a block and around each of its lines, and what stands opposite a line with no match."""

    block: str = "{}"
    line: str = '<div class="{}" dir="auto">{}</div>'
    filler: str = ""


_PROSE = _Frame()
_FRAMES = {
    "text": _PROSE,
    "heading": _PROSE,
    "code": _Frame("<pre>{}</pre>", '<span class="rs-line {}">{}</span>', '<span class="rs-line"></span>'),
    "table": _Frame(
        '<div class="rs-wide"><table>{}</table></div>',
        '<tr class="{}">{}</tr>',
        '<tr class="rs-filler"><td>&nbsp;</td></tr>',
    ),
}


class DiffViews(NamedTuple):
    changes: str
    sides: str


class _Shown(NamedTuple):
    """A line or a block: on the left, on the right, and with both in one."""

    old: str
    new: str
    both: str
    changed: bool = True


def clean(text: str, quotes: Quotes | None = None) -> str:
    page = document(text)
    marks = page.marks(quotes or {})
    return _prose(_row(_whole(block, "", marks)) for block in page.blocks)


def compared(old: str, new: str, old_quotes: Quotes | None = None, quotes: Quotes | None = None) -> DiffViews:
    before, after = document(old), document(new)
    return _compared(before, after, before.marks(old_quotes or {}), after.marks(quotes or {}))


def verbatim_changes(old: str, new: str) -> str:
    """Between texts that are not Markdown, such as prompts."""
    return html.block(_compared(Document(old, verbatim=True), Document(new, verbatim=True), [], []).changes)


def _compared(before: Document, after: Document, old_marks: list[Wrap], marks: list[Wrap]) -> DiffViews:
    rows: list[tuple[_Shown, LineBlock]] = []
    for i, j, moved in align([b.text for b in before.blocks], [b.text for b in after.blocks]):
        left, right = None if i is None else before.blocks[i], None if j is None else after.blocks[j]
        shown = _blocks(left, right, old_marks, marks)
        if moved and left and not right:
            trace = html.tag("p", html.escape(" ".join(left.text.split()[:8])), "rs-moved-away")
            shown = _Shown(trace, "", trace)
        elif moved:
            shown = _framed([shown], '<div class="rs-moved">{}</div>')._replace(changed=True)
        rows += [(shown, block) for block in [right or left] if block]
    changes = [_row(shown.both, shown.changed) for shown, _ in rows]
    sides = [_row(html.tag("div", s.old) + html.tag("div", s.new), s.changed) for s, _ in rows]
    return DiffViews(_prose(_folded(changes, rows)), _prose(_folded(sides, rows), "rs-beside"))


def _blocks(old: LineBlock | None, new: LineBlock | None, old_marks: list[Wrap], marks: list[Wrap]) -> _Shown:
    if not (old and new and _FRAMES[old.kind] == _FRAMES[new.kind]):
        left = _whole(old, "del", old_marks) if old else ""
        right = _whole(new, "ins", marks) if new else ""
        return _Shown(left, right, left + right)
    lines = [_lines(new.kind, left, right, old_marks, marks) for left, right in _line_pairs(old, new)]
    return _framed(lines, _FRAMES[new.kind].block)


def _framed(parts: Sequence[_Shown], frame: str) -> _Shown:
    old, new, both = (frame.format("".join(str(part[side]) for part in parts)) for side in range(3))
    return _Shown(old, new, both, any(part.changed for part in parts))


def _line_pairs(old: LineBlock, new: LineBlock) -> Iterator[tuple[Line | None, Line | None]]:
    """A line that moved within its block is a removed one and an added one."""
    for i, j, moved in align([line.text for line in old.lines], [line.text for line in new.lines]):
        right = None if j is None else new.lines[j]
        yield None if i is None or (moved and right) else old.lines[i], right


def _lines(kind: str, old: Line | None, new: Line | None, old_marks: list[Wrap], marks: list[Wrap]) -> _Shown:
    pieces = diff(old.text, new.text) if old and new and old.text != new.text else []
    # A change of form alone, such as bold or a heading's level, has no words to mark. An item's number is none.
    reshaped = old and new and not pieces and _form(old) != _form(new)
    if not (old and new) or reshaped or is_rewrite(pieces):
        left = _line(kind, old, "del", old_marks) if old else ""
        right = _line(kind, new, "ins", marks) if new else ""
        filler = _FRAMES[kind].filler
        return _Shown(left or filler, right or filler, left + right)
    faults, found = within(old, old_marks), within(new, marks)
    removed, added, carried, inserts = [], [], [], {}
    i = j = 0
    for change, text in pieces or [Piece("same", new.text)]:
        size = len(text)
        touched = [fault for fault in faults if fault.start < i + size and fault.end > i]
        if change == "added":
            added.append(Wrap(j, j + size, "ins"))
        elif change == "removed":
            removed.append(Wrap(i, i + size, "del"))
            inserts[j] = html.tag("del", html.escape(text))
            for fault in touched:
                inserts[j] = fault.around(inserts[j])
        else:
            carried += [
                f._replace(start=max(f.start - i, 0) + j, end=min(f.end - i, size) + j) for f in touched
            ]
        i, j = i + size * (change != "added"), j + size * (change != "removed")
    frame = _FRAMES[kind].line
    left = frame.format("rs-del" * bool(pieces), old.marked(removed + faults))
    right = frame.format("rs-ins" * bool(pieces), new.marked(added + found))
    if kind == "code" and pieces:
        return _Shown(left, right, left + right)
    return _Shown(left, right, frame.format("", new.marked(added + found + carried, inserts)), bool(pieces))


def _form(line: Line) -> str:
    return (
        line.markup.partition("<li>")[2].replace("<p>", "").replace("</p>", "").replace("\n", "")
        or line.markup
    )


def _whole(block: LineBlock, tag: str, marks: list[Wrap]) -> str:
    return _FRAMES[block.kind].block.format(
        "".join(_line(block.kind, line, tag, marks) for line in block.lines)
    )


def _line(kind: str, line: Line, tag: str, marks: list[Wrap]) -> str:
    wraps = within(line, marks) + [Wrap(0, len(line.text), tag)] * bool(tag)
    return _FRAMES[kind].line.format(tag and f"rs-{tag} rs-whole", line.marked(wraps))


def _folded(drawn: Sequence[str], rows: Sequence[tuple[_Shown, LineBlock]]) -> Iterator[str]:
    """Long stretches with no change and no finding. A change keeps its heading."""
    stays = [shown.changed or "<mark" in shown.both for shown, _ in rows] + [False]
    for at, (_, block) in enumerate(rows):
        stays[at] |= block.kind == "heading" and stays[at + 1]
    for in_view, group in groupby(range(len(rows)), stays.__getitem__):
        places = list(group)
        whole = "".join(drawn[at] for at in places)
        size = 0 if in_view or not any(stays) else sum(_word_count(rows[at][1].text) for at in places)
        summary = f"{counted(size, 'word')} unchanged"
        yield whole if size < _FOLD_WORDS else html.folded(summary, whole, "rs-fold")


@lru_cache(maxsize=512)
def _word_count(block: str) -> int:
    """Most blocks recur in each pair of drafts, and in both views."""
    return len(words(block))


def _row(inner: str, changed: bool = False) -> str:
    return html.tag("div", inner, "rs-block rs-changed" if changed else "rs-block")


def _prose(rows: Iterable[str], classes: str = "") -> str:
    return html.tag("div", "".join(rows).replace("\n", "&#10;"), f"rs-prose {classes}".strip())
