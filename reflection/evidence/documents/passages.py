"""Cutting a document into passages short enough for a small model to read several."""

import re
from collections.abc import Iterable, Iterator

from reflection.evidence.documents.formats import Block
from reflection.text.words import is_word, segments, sentences, words

MAX_WORDS = 120
_ENOUGH_WORDS = 40
_MAX_HEADING_WORDS = 15
_LETTERS_PER_WORD = 12  # so that a URL or an encoded blob counts for what it costs to read
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u2e80-\U0003ffff]")  # from Thai to Khmer, and East Asian
_UNSPACED_END = re.compile("[\u3000-\u9fff\uff00-\uffef]$")

PageText = tuple[int | None, str]


def could_be_label(text: str) -> bool:
    return _size(text) <= _MAX_HEADING_WORDS


def join_lines(lines: Iterable[str]) -> str:
    """With a space between, except in Chinese and Japanese."""
    return "".join(line if _UNSPACED_END.match(line[-1:]) else f"{line} " for line in lines).strip()


def split(blocks: Iterable[Block]) -> list[PageText]:
    """Passages never cross a heading or a page, and each starts with the heading that it is under."""
    found: list[PageText] = []
    for heading, page, paragraphs in _sections(list(_cleaned(blocks))):
        room = max(MAX_WORDS - _size(heading), _ENOUGH_WORDS)
        found += [(page, f"{heading}\n{text}".strip()) for text in _pack(paragraphs, room) or [""]]
    return found


def _cleaned(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if text := _UNPRINTABLE.sub("", block.text).strip():
            is_heading = block.level and could_be_label(text)
            yield Block(text, block.level if is_heading else 0, block.page)


def _sections(blocks: list[Block]) -> Iterator[tuple[str, int | None, list[str]]]:
    levels = [block.level for block in blocks if block.level]
    # A document's title would make every passage match its words, so only the first carries it.
    title_level = min(levels) if len(levels) > 1 and levels.count(min(levels)) == 1 else 0
    trail: list[Block] = []
    paragraphs: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.level:
            trail = [*(above for above in trail if above.level < block.level), block]
            ends = following is None or 0 < following.level <= block.level
        else:
            paragraphs.append(block.text)
            ends = following is None or following.level > 0 or following.page != block.page
        if ends:
            yield " › ".join(above.text for above in trail), block.page, paragraphs
            paragraphs = []
            if following and following.level:
                trail = [above for above in trail if above.level != title_level]


def _pack(paragraphs: list[str], room: int) -> list[str]:
    pieces = [piece for paragraph in paragraphs for piece in _pieces(paragraph, room)]
    packed: list[tuple[list[str], int]] = []
    for piece in pieces:
        size = _size(piece)
        lines, used = packed[-1] if packed else ([], room)
        if lines and used + size <= room and (used < _ENOUGH_WORDS or used + size <= 2 * _ENOUGH_WORDS):
            packed[-1] = ([*lines, piece], used + size)
        else:
            packed.append(([piece], size))
    return ["\n".join(lines) for lines, _ in packed]


def _pieces(paragraph: str, room: int) -> Iterator[str]:
    """A long paragraph in parts of about equal length, cut between sentences where it has them."""
    total = _size(paragraph)
    if total <= room:
        yield paragraph
        return
    even = total / -(-total // room)
    part: list[str] = []
    used = 0
    for sentence in sentences(paragraph):
        for stretch in _stretches(sentence, room):
            size = _size(stretch)
            if part and (used + size > room or used >= even):
                yield join_lines(part)
                part, used = [], 0
            part.append(stretch)
            used += size
    if part:
        yield join_lines(part)


def _stretches(sentence: str, room: int) -> Iterator[str]:
    if _size(sentence) <= room:
        yield sentence
        return
    longest = room * _LETTERS_PER_WORD
    stretch, count = "", 0
    for segment in segments(sentence):
        for start in range(0, len(segment), longest):
            bit = segment[start : start + longest]
            count += is_word(bit)
            if count > room or len(stretch) + len(bit) > longest:
                yield stretch.strip()
                stretch, count = "", is_word(bit)
            stretch += bit
    yield stretch.strip()


def _size(text: str) -> int:
    has_spaces = text.isascii() or not _UNSPACED.search(text)
    return max(len(text.split() if has_spaces else words(text)), -(-len(text) // _LETTERS_PER_WORD))
