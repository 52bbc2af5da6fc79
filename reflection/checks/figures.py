"""An answer's figures against its sources: each is confirmed, found wrong, or named as not checked."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import regex

from reflection.checks import worker
from reflection.checks.quantities.amounts import Figure, Meaning
from reflection.checks.quantities.reader import figures
from reflection.checks.quantities.style import NumberStyle, style_of
from reflection.checks.quantities.units import Unit, unit_names
from reflection.core.verdict import Finding, Passage, Reading
from reflection.evidence.relevance import Search, most_about
from reflection.text.visible import parser, visible

Status = Literal["confirmed", "wrong", "not checked"]
_CLAUSE_END = regex.compile(r"[.,;!?]\s|[。，；\n]| and | but ")
_MOST_CITED = 50
_DAY = 86_400
_CHARS_A_SECOND = 10_000  # of documents, on a slow and busy machine
_SPACED = regex.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_EMPHASIS = regex.compile(r"\*\*|__|`")
# Where a table's head names the unit of its bare numbers: Price ($), Weight in kg, days: 30.
_HEAD = regex.compile(r"[(\[]([^()\[\]\n]{1,20})[)\]]|([^\s\d(_]{1,20}+) ?[:|]|\bin (\S{1,20}+)")
_NUMBER = regex.compile(r"\d{1,9}(?:\.\d{1,9})*")
_LOSS = regex.compile(
    r"\b(?:f[ae]ll|down|los[st]|drop|decl|decr|reduc|shr[aiu]nk|discount|off\b|owe|deficit)", regex.I
)


class Stated(NamedTuple):
    quote: str  # as the draft has it
    at: int
    figure: Figure
    status: Status
    why: str = ""  # it is not checked


class _Given(NamedTuple):
    """What tells one mention of a value from another."""

    sure: bool
    written: str
    per: frozenset[Unit]
    counts: tuple[str, ...]


class Sources:
    """The figures of some texts, by value."""

    def __init__(self, texts: Iterable[tuple[str, NumberStyle]]) -> None:
        self.given: dict[Meaning, set[_Given]] = defaultdict(set)
        self.stated: set[Meaning] = set()  # in so many words, and not only implied
        self.with_unit: set[Fraction] = set()
        self.counted: set[str] = set()
        for text, around in texts:
            self._add(_EMPHASIS.sub("", text), style_of(text, around))

    def _add(self, text: str, style: NumberStyle) -> None:
        found = figures(text, style)
        names = unit_names(style.language)
        bare = any(not figure.family for figure in found)
        heads = {name for head in _HEAD.findall(text) for name in head if name} if bare else set()
        units = {unit for name in heads for unit in names.get(name)}
        for figure in found:
            written = _digits(text[figure.start : figure.end])
            meanings = set(figure.meanings | figure.implies)
            if figure.family:
                self.with_unit |= figure.numbers
            else:
                self.counted.update(map(_stem, figure.counts))
                values = () if figure.counts else figure.numbers
                meanings |= {(unit.dimension, value * unit.size) for unit in units for value in values}
            self.stated |= figure.meanings
            for meaning in meanings:
                self.given[meaning].add(_Given(figure.sure, written, figure.per, figure.counts))
        if "," not in (style.decimal, style.usual_decimal) and _SPACED.search(text):
            for figure in figures(_SPACED.sub("\t", text), style):  # 10 120 may be two cells of a table
                for meaning in figure.meanings:
                    self.given[meaning].add(_Given(False, "", figure.per, figure.counts))


@lru_cache(maxsize=2)
def _read(passages: tuple[Passage, ...]) -> Sources:
    def styled() -> Iterator[tuple[str, NumberStyle]]:
        for _, of_one_file in groupby(passages, lambda passage: passage.file):
            texts = [passage.text for passage in of_one_file]
            style = style_of("\n".join(texts))
            yield from ((text, style) for text in texts)

    return Sources(styled())


def check_figures(
    draft: str, question: str, passages: Sequence[Passage], likely: Sequence[Passage] = ()
) -> list[Stated]:
    """Each figure of the draft, once. All `passages` are read only if the `likely` ones leave a doubt."""
    seen, asked = visible(draft), style_of(question)
    found = figures(seen.text, style_of(seen.text, asked))
    files = {passage.file for passage in likely}
    styles = {name: style_of("\n".join(p.text for p in passages if p.file == name)) for name in files}
    sources = [Sources([(question, asked), *((p.text, styles[p.file]) for p in likely)])]
    stated: dict[Hashable, Stated] = {}
    counting = _numbering(draft)
    for figure in found:
        if figure.family in ("", "code") and seen.origins[figure.start] in counting:
            continue
        status, why = _judge(figure, seen.text, sources)
        if status != "confirmed" and len(sources) == 1:
            sources.append(_read(tuple(passages)))
            status, why = _judge(figure, seen.text, sources)
        place = seen.written(figure.start, figure.end)
        stated.setdefault((figure.meanings, status), Stated(draft[place], place.start, figure, status, why))
    return list(stated.values())


def _numbering(markdown: str) -> set[int]:
    """Where the numbers start that only count a list, or 1, 2, 3 down a first column, headings or bold lead-ins."""
    starts = [0, *(found.end() for found in regex.finditer(r"\r\n?|\n", markdown))]
    series = defaultdict(list)
    for name, line, text in _labels(markdown):
        if _NUMBER.search(text) and (number := _NUMBER.search(markdown, starts[line])):
            series[name].append(number)
    found = {number.start() for number in series.pop("list", [])}
    for numbers in series.values():
        counts = [int(number[0].rpartition(".")[2]) for number in numbers]
        if 2 in counts and all(count in (1, last + 1) for last, count in pairwise([0, *counts])):
            found.update(number.start() for number in numbers)
    return found


def _labels(markdown: str) -> Iterator[tuple[Hashable, int, str]]:
    """The series, the line and the text of each place where a number may count."""
    tokens, table = parser().parse(markdown), None
    for at, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        if token.type == "list_item_open":
            yield "list", line, token.info
        elif token.type == "heading_open":
            yield token.tag, line, tokens[at + 1].content
        elif token.type == "paragraph_open":
            for offset, text in enumerate(tokens[at + 1].content.split("\n")):
                yield "bold", line + offset, text.split("**")[1] if text.startswith("**") else ""
        elif token.type == "thead_open":  # under "Days", 1 and 2 are amounts
            head = regex.findall(r"\p{L}{2,}|[\p{Sc}%]", tokens[at + 3].content)
            table = None if any(map(unit_names("").get, head)) else line
        elif token.type == "tr_open" and table is not None and line > table:
            yield table, line, tokens[at + 2].content


async def checked_in_time(
    draft: str, question: str, passages: Sequence[Passage], likely: Sequence[Passage] = ()
) -> list[Stated]:
    """Raises Unfinished past the deadline, which grows with the documents."""
    reading = sum(len(passage.text) for passage in passages) / _CHARS_A_SECOND
    return await worker.run(check_figures, draft, question, passages, likely, extra_seconds=reading)


def as_reading(
    stated: Sequence[Stated], draft: str, question: str, likely: Sequence[Passage], search: Search
) -> Reading:
    if not stated:
        return Reading(score=100, shown="none stated", reason="Code found no figure, date or amount.")
    wrong = [one for one in stated if one.status == "wrong"]
    unchecked = [Finding(quote=one.quote, problem=one.why) for one in stated if one.status == "not checked"]
    findings = [
        Finding(
            quote=one.quote,
            problem=f'"{one.quote}" is in neither the documents nor the question.',
            fix="Use only the figures that the source gives.",
            passage=_cited(one, draft, question, likely, search) if number < _MOST_CITED else None,
        )
        for number, one in enumerate(wrong)
    ]
    found = len(stated) - len(wrong) - len(unchecked)
    every = "No figure was found wrong, but not all were checked." if unchecked else ""
    return Reading(
        score=100 * found / (found + len(wrong)) if wrong else 100,
        shown=f"{found} of {len(stated)} found" + f", {len(unchecked)} not checked" * bool(unchecked),
        reason=" ".join(finding.problem for finding in findings)
        or every
        or "Every figure is in the documents or the question.",
        findings=tuple(findings),
        unchecked=tuple(unchecked),
    )


def _cited(
    wrong: Stated, draft: str, question: str, likely: Sequence[Passage], search: Search
) -> Passage | None:
    """Of the matches that have a like figure, a price for a price, the one about this one's clause."""
    before, after = draft[max(0, wrong.at - 150) : wrong.at], draft[wrong.at + len(wrong.quote) :][:150]
    clause = f"{_CLAUSE_END.split(before)[-1]} {_CLAUSE_END.split(after)[0]}"
    ranked = [*search(f"{question} {clause}", 10), *search(clause, 5), *likely]
    alike = ([p for p in ranked if like in _likenesses(p)] for like in _likeness(wrong.figure))
    return most_about(clause, next(filter(None, alike), ranked))


@lru_cache(maxsize=1000)
def _likenesses(passage: Passage) -> set[str]:
    return {like for figure in figures(passage.text, style_of(passage.text)) for like in _likeness(figure)}


def _likeness(figure: Figure) -> list[str]:
    return [*(f"of {_stem(word)}" for word in figure.counts), figure.family]


def _judge(figure: Figure, text: str, sources: Sequence[Sources]) -> tuple[Status, str]:
    def mentions(meanings: Collection[Meaning]) -> list[_Given]:
        return [given for one in sources for meaning in meanings for given in one.given.get(meaning, ())]

    same = [given for given in mentions(figure.meanings) if _fits_rate(figure, given)]
    alike = [given for given in same if _counts_the_same(figure, given)]
    written = _digits(text[figure.start : figure.end])
    if figure.sure and figure.family == "clock":
        written = ""  # 5:00 pm says more than 5:00
    if any((given.sure and figure.sure) or (written and given.written == written) for given in alike):
        return "confirmed", ""
    if alike:
        return "not checked", "It, or the like figure in the sources, can be read in two ways."
    with_unit = not figure.family and any(figure.numbers & one.with_unit for one in sources)
    if with_unit and figure.sure and not figure.counts:
        return "confirmed", ""
    if figure.passing and not any(_stem(word) in one.counted for word in figure.counts for one in sources):
        return "not checked", "The sources do not have it, but it may be no figure."
    if same and not figure.passing:
        return "not checked", "The sources have this number, but may count something else."
    bare = mentions([("", number) for number in figure.numbers]) if figure.family else []
    if any(not _is_plural(given.counts) for given in bare) or (with_unit and not _is_plural(figure.counts)):
        return "not checked", "The sources have this number, but its unit can't be compared."
    days = [count for count in figure.numbers if ("time", count * _DAY) in figure.meanings]
    if mentions([("workdays", count) for count in days]):
        return "not checked", "The sources count working days."
    if figure.family == "date" and _lacks_only_the_year(figure, sources):
        return "not checked", "The sources give this day with no year."
    opposite = [(dimension, -value) for dimension, value in figure.meanings if isinstance(value, Fraction)]
    if mentions(opposite) and _LOSS.search(text, max(0, figure.start - 40), figure.end + 20):
        return "not checked", "The sources have it with the other sign, which the words may stand for."
    return "wrong", ""


def _fits_rate(figure: Figure, given: _Given) -> bool:
    return not (figure.per and given.per) or bool(figure.per & given.per)


def _counts_the_same(figure: Figure, given: _Given) -> bool:
    ours, theirs = ({_stem(word) for word in words} for words in (figure.counts, given.counts))
    return not (ours and theirs) or bool(ours & theirs)


def _lacks_only_the_year(figure: Figure, sources: Sequence[Sources]) -> bool:
    days = {meaning for meaning in figure.implies if isinstance(meaning[1], tuple) and meaning[1][2]}
    return any(days & one.stated for one in sources)


def _is_plural(words: tuple[str, ...]) -> bool:
    """50 employees are surely not $50, but 50 flat may be."""
    return any(word.isascii() and len(word) > 3 and word.endswith("s") for word in words[:1])


def _stem(word: str) -> str:
    return word.removesuffix("s")[:4]


def _digits(written: str) -> str:
    return " ".join(regex.findall(r"\d+(?:[.,:/-]\d+)*", written))
