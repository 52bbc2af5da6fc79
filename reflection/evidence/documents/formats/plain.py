"""Text that has only line breaks to show its shape: a .txt file, or a page of a PDF."""

import re
from collections.abc import Iterator

from reflection.evidence.documents.formats import Block
from reflection.evidence.documents.passages import join_lines

_ENDS_SENTENCE = re.compile(r"[.!?:。！？：][\"'”’)」]?$")
_ITEM = re.compile(r"[-*•▪–]\s|\d{1,2}[.)]\s|(?:\d{1,2}\.){2,}\s|[\[(]\w{1,3}[])] |[a-z][.)] |[¹²³⁴-⁹☐☑]")
_COLUMNS = re.compile(r"\t|\S {3,}\S|\|")
_UNDERLINE = re.compile(r"[-=_*]{3,}")


def blocks(text: str, page: int | None = None) -> Iterator[Block]:
    paragraphs = list(_paragraphs([line.strip() for line in text.splitlines()]))
    for at, paragraph in enumerate(paragraphs):
        stands_between_prose = (
            (at == 0 or _ENDS_SENTENCE.search(paragraphs[at - 1][-2:]))
            and at + 1 < len(paragraphs)
            and _ENDS_SENTENCE.search(paragraphs[at + 1][-2:])
        )
        yield Block(paragraph, 1 if stands_between_prose and _could_be_heading(paragraph) else 0, page)


def _could_be_heading(line: str) -> bool:
    return len(line) <= 60 and line[-1].isalpha() and not line[0].islower() and line[0].isalnum()


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """A line that was broken only because it was full is joined to the next."""
    widths = sorted(len(line) for line in lines if line)
    full = max(0.7 * widths[len(widths) * 9 // 10], 25) if widths else 0
    held: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if line and not _UNDERLINE.fullmatch(line):
            held.append(line)
        runs_on = (len(line) >= full or following[:1].islower()) and not _COLUMNS.search(line)
        starts_anew = (
            not following
            or _ITEM.match(following)
            or " | " in following
            or (_ENDS_SENTENCE.search(line[-2:]) and len(following) < full and _could_be_heading(following))
        )
        if held and (starts_anew or not runs_on):
            yield join_lines(held)
            held = []
