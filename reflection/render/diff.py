"""Word diffs made for reading: line the words up, then join changes that only chance kept apart."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

import regex
from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock

from reflection.text.words import is_word, segments

ANCHOR_WORDS = 8  # this many unchanged words in a row are no coincidence
STRAY_WORDS = 3
REWRITE_WORDS = 4  # a shorter passage is never called rewritten
REWRITE_SHARE = 0.4  # a passage that keeps less than this is rewritten
MAX_TABLE_BITS = 800_000_000

_CLINGS = regex.compile(r"[\p{M}\p{Emoji_Modifier}\u200d\u0e33\u0eb3]")
_SLIGHT = regex.compile(
    r"(?i)the|and|for|are|l[eoa]s|de[rsl]|die|das|und|\p{Hiragana}|[的了和是在]|[a-zа-я]{1,2}"
)


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


class _Change(NamedTuple):
    """A range of old tokens, and the new ones in its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def through(self, last: "_Change") -> "_Change":
        return _Change(self.old_start, last.old_end, self.new_start, last.new_end)


class _Draft:
    def __init__(self, text: str) -> None:
        self.tokens = _tokens(text)
        self.wordlike = {token for token in set(self.tokens) if is_word(token)}
        self._words = list(accumulate((token in self.wordlike for token in self.tokens), initial=0))
        self._breaks = list(accumulate((token[-1] == "\n" for token in self.tokens), initial=0))
        self.lines = [line.strip() for line in text.split("\n")]

    def words(self, start: int, end: int) -> int:
        return self._words[end] - self._words[start]

    def breaks(self, start: int, end: int) -> int:
        return self._breaks[end] - self._breaks[start]

    def text(self, start: int, end: int) -> str:
        return "".join(self.tokens[start:end])


def diff(old: str, new: str) -> list[Piece]:
    """`same` and `removed` pieces rebuild `old` exactly; `same` and `added` rebuild `new`."""
    before, after = _Draft(old), _Draft(new)
    changes = _join_strays(before, after, list(_align(before, after)))
    pieces: list[Piece] = []
    position = 0
    for change in _join_rewrites(before, after, changes):
        pieces += [
            Piece("same", before.text(position, change.old_start)),
            Piece("removed", before.text(change.old_start, change.old_end)),
            Piece("added", after.text(change.new_start, change.new_end)),
        ]
        position = change.old_end
    pieces.append(Piece("same", before.text(position, len(before.tokens))))
    return [piece for piece in pieces if piece.text]


def diff_by_lines(old: str, new: str) -> list[Piece]:
    """As `diff`, for a long text: lines that stay are set aside first, and only the rest is compared by word."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: list[Piece] = []
    i = j = 0
    for block in _matching_blocks(before, after):
        kept = before[block.a : block.a + block.size]
        # Any two texts share blank lines. Lines are matched by their hashes, so they are compared again.
        if "".join(kept).strip() and kept == after[block.b : block.b + block.size]:
            pieces += diff("".join(before[i : block.a]), "".join(after[j : block.b]))
            pieces.append(Piece("same", "".join(kept)))
            i, j = block.a + block.size, block.b + block.size
    return pieces + diff("".join(before[i:]), "".join(after[j:]))


def is_rewrite(pieces: Sequence[Piece]) -> bool:
    """Whether the new text replaces the old one whole."""
    return {piece.kind for piece in pieces if piece.text.strip()} == {"removed", "added"}


def _tokens(text: str) -> list[str]:
    parts = segments(text)
    clinging = {part for part in set(parts) if _CLINGS.match(part)}
    if not clinging:
        return parts
    groups: list[list[str]] = []
    for part in parts:
        if part in clinging and groups and groups[-1][-1][-1] != "\n":
            groups[-1].append(part)
        else:
            groups.append([part])
    return ["".join(group) for group in groups]


def _align(old: _Draft, new: _Draft) -> Iterator[_Change]:
    """The smallest changes. Spaces take no part in the matching, as any two texts share those."""
    old_lines, new_lines = Counter(old.lines), Counter(new.lines)
    unchanged = {line: n for n, line in enumerate(old_lines, 1) if old_lines[line] == new_lines[line]}
    numbers: dict[tuple[int, str], int] = {}
    old_places, old_keys = _keys(old, unchanged, numbers)
    new_places, new_keys = _keys(new, unchanged, numbers)
    pairs = [
        (old_places[block.a + step], new_places[block.b + step])
        for block in _matching_blocks(old_keys, new_keys)
        for step in range(block.size)
    ]
    i = j = 0
    for next_i, next_j in [*pairs, (len(old.tokens), len(new.tokens))]:
        if old.tokens[i:next_i] != new.tokens[j:next_j]:
            yield _trim(old, new, _Change(i, next_i, j, next_j))
        i, j = next_i + 1, next_j + 1


def _matching_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[MatchingBlock]:
    """Indel lines up best but holds a bit for each pair of tokens; Levenshtein needs little memory."""
    metric = Indel if len(old) * len(new) <= MAX_TABLE_BITS else Levenshtein
    return list(metric.editops(old, new).as_matching_blocks())


def _keys(
    draft: _Draft, unchanged: dict[str, int], numbers: dict[tuple[int, str], int]
) -> tuple[list[int], list[int]]:
    """Each visible token's place and number. Words of an unchanged line match only in that line."""
    line_marks = [unchanged.get(line, 0) for line in draft.lines]
    places, keys, line = [], [], 0
    for place, token in enumerate(draft.tokens):
        if token.isspace():
            line += token[-1] == "\n"
        else:
            places.append(place)
            keys.append(numbers.setdefault((line_marks[line], token), len(numbers)))
    return places, keys


def _trim(old: _Draft, new: _Draft, change: _Change) -> _Change:
    i, end_i, j, end_j = change
    while i < end_i and j < end_j and old.tokens[i] == new.tokens[j]:
        i, j = i + 1, j + 1
    while i < end_i and j < end_j and old.tokens[end_i - 1] == new.tokens[end_j - 1]:
        end_i, end_j = end_i - 1, end_j - 1
    return _Change(i, end_i, j, end_j)


def _sizes(old: _Draft, new: _Draft, change: _Change) -> tuple[int, int]:
    return old.words(change.old_start, change.old_end), new.words(change.new_start, change.new_end)


def _join_strays(old: _Draft, new: _Draft, changes: list[_Change]) -> list[_Change]:
    joined: list[_Change] = []
    for change in changes:
        while joined and _is_stray(old, new, joined[-1], change):
            change = joined.pop().through(change)
        joined.append(change)
    trimmed = (_trim(old, new, change) for change in joined)
    return [c for c in trimmed if c.old_start < c.old_end or c.new_start < c.new_end]


def _is_stray(old: _Draft, new: _Draft, left: _Change, right: _Change) -> bool:
    """Whether what is unchanged between two changes is too slight to show."""
    start, end = left.old_end, right.old_start
    kept = old.words(start, end)
    if kept >= ANCHOR_WORDS:
        return False
    left_sizes, right_sizes = _sizes(old, new, left), _sizes(old, new, right)
    smaller = min(max(left_sizes), max(right_sizes))
    if old.breaks(start, end):
        return kept == 0 and smaller >= REWRITE_WORDS and min(*left_sizes, *right_sizes) > 0
    if kept == 0:
        return smaller > 0 or old.text(start, end).isspace()
    if kept * (2 if kept <= STRAY_WORDS else 4) < smaller:
        return True
    replaces = all(a + b for a, b in zip(left_sizes, right_sizes, strict=True))
    return kept == 1 and smaller > 0 and replaces and bool(_SLIGHT.fullmatch(old.text(start, end).strip()))


def _join_rewrites(old: _Draft, new: _Draft, changes: list[_Change]) -> list[_Change]:
    """Make one change of each passage that keeps little, and of such passages in a row."""
    passages = list(_passages(old, changes))
    joined: list[_Change] = []
    follows_rewrite = False
    for index, passage in enumerate(passages):
        floor = joined[-1].old_end if joined else 0
        ceiling = passages[index + 1][0].old_start if index + 1 < len(passages) else len(old.tokens)
        whole = _to_line_ends(old, new, passage[0].through(passage[-1]), floor, ceiling)
        sizes = _sizes(old, new, whole)
        kept = sizes[0] - sum(old.words(change.old_start, change.old_end) for change in passage)
        rewritten = min(sizes) >= REWRITE_WORDS and kept < REWRITE_SHARE * min(sizes)
        if not rewritten:
            joined += passage
        elif follows_rewrite and not old.words(floor, whole.old_start):
            joined[-1] = joined[-1].through(whole)
        else:
            joined.append(whole)
        follows_rewrite = rewritten
    return joined


def _passages(old: _Draft, changes: list[_Change]) -> Iterator[list[_Change]]:
    """Runs of changes with no unchanged line break or long unchanged phrase between them."""
    passage: list[_Change] = []
    for change in changes:
        gap = (passage[-1].old_end if passage else 0, change.old_start)
        if passage and (old.breaks(*gap) or old.words(*gap) >= ANCHOR_WORDS):
            yield passage
            passage = []
        passage.append(change)
    if passage:
        yield passage


def _to_line_ends(old: _Draft, new: _Draft, change: _Change, floor: int, ceiling: int) -> _Change:
    """Widen a change over the opening "The" and closing full stop that two unrelated lines share."""
    start, end = change.old_start, change.old_end
    while start > floor and not old.breaks(start - 1, start):
        start -= 1
    while end < ceiling and not old.breaks(end, end + 1):
        end += 1
    ends_lines = all(
        draft.breaks(max(first, last - 1), last) or first == last
        for draft, first, last in ((old, *change[:2]), (new, *change[2:]))
    )
    back = change.old_start - start if old.words(start, change.old_start) <= STRAY_WORDS else 0
    on = end - change.old_end if old.words(change.old_end, end) <= STRAY_WORDS and not ends_lines else 0
    return _Change(change.old_start - back, change.old_end + on, change.new_start - back, change.new_end + on)
