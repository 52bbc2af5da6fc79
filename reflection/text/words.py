"""Words, sentences, terms and quotes in any script. Every offset counts code points, as Python does."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import BaseBreaker, SentenceBreaker, WordBreaker

from reflection.text.language import language_of

Span = tuple[int, int]

_SURROGATE = re.compile("[\ud800-\udfff]")
_WORDLIKE = regex.compile(r"(?![0-9]\ufe0f?\u20e3)[\p{L}\p{N}]")
_CHARACTER = regex.compile(r"\X")
# Scripts in which words or particles attach with no space between.
_ATTACHING = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_ATTACHES = regex.compile(f"[{_ATTACHING}]")
_ANY_ENDING = rf"(?:(?![{_ATTACHING}])[\p{{L}}\p{{M}}\p{{N}}])*"
# ICU keeps these inside a word, though a reader sees one end: Acme's, l'eau, acme.com, _refund_.
_INNER_EDGE = regex.compile(
    r"(?<=\w)['’](?=s\b)|(?<=\b(?:[cdjlmnst]|qu|dell|all|un))['’]|(?<=\p{L})[.:@](?=\p{L})|\b_++|(?<!_)_++\b",
    regex.IGNORECASE,
)
_LEADS_ON = regex.compile(r"^[#*\s]{0,8}(?:\d{1,2}|(?:P\.){1,2}S)\.\**$")
_WRAPPING = regex.compile(r"""(?:^|(?<=[\s。！？]))["“„«「(*_]+|(?<=[.!?。！？])["”“»」)*_]+""")
_SAID = regex.compile(r"""(?<=[!?]["”)]) \p{Ll}""")  # "Stop!" he said.
# sentencex knows "me." and "no." as abbreviations.
_AFTER_A_PLAIN_WORD = regex.compile(r"(?<= (?!vs|cf)[a-z]{2,12})\.(?= [A-Z])|(?<=\b(?:me|no|us))\.(?= [a-z])")
_CLOSING = regex.compile(r"""["”“»」)*_]+""")
_JOINING_HYPHEN = regex.compile(r"(?<=\w)-(?=\p{L})")
_PLAIN = str.maketrans("‘’ʼ“”‐‑", "'''\"\"--", "\u00ad\u200b\ufe0f\ufeff")
_QUOTED = regex.compile(r'["“«「]([^"“”«»「」]+)["”»」]')
_QUOTE_MARKS = "\"'`“”‘’„«»‹›「」『』"


def segments(text: str) -> list[str]:
    """Words, spaces and punctuation, which join back to the text exactly."""
    return _split(text, WordBreaker)


def is_word(segment: str) -> bool:
    return _WORDLIKE.search(segment) is not None


def words(text: str) -> list[str]:
    return [segment for segment in segments(text) if is_word(segment)]


def sentences(text: str) -> list[str]:
    """The sentences, without the space around them. A line break ends one too."""
    return [sentence for part in _split(text, SentenceBreaker) if (sentence := part.strip())]


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence stands, as a reader counts them. “1.”, “Dr.” and “J. K.” end none."""
    from sentencex import segment

    language, spans = language_of(text) or "en", []
    # Sentences inside quotes or brackets count too, and sentencex would keep them together.
    for line in re.finditer(r".+", _SURROGATE.sub("\ufffd", text)):
        unwrapped = _WRAPPING.sub(lambda marks: " " * len(marks[0]), line[0])
        if language == "en":
            unwrapped = _AFTER_A_PLAIN_WORD.sub("!", unwrapped)
        start = end = 0
        for sentence in filter(None, map(str.strip, segment(language, unwrapped))):
            end = unwrapped.index(sentence, end) + len(sentence)
            end = closed.end() if (closed := _CLOSING.match(line[0], end)) else end
            part = line[0][start:end]
            goes_on = _SAID.match(line[0], end) or (_LEADS_ON.search(part) and end < len(line[0].rstrip()))
            if is_word(part) and not goes_on:
                spans.append((line.start() + end - len(part.lstrip()), line.start() + end))
                start = end
    return spans


def find_term(text: str, term: str) -> list[Span]:
    """Where a word or phrase stands whole, in any letter case. `refund*` takes any ending.

    A hyphen and a space between words are the same. In scripts where particles attach
    (Chinese, Japanese, Korean, Thai) it matches anywhere.
    """
    parts = [
        regex.escape(part[:-1]) + _ANY_ENDING
        if part.endswith("*") and part[-2:-1] not in ("", "*")
        else regex.escape(part)
        for part in _JOINING_HYPHEN.sub(" ", _fold(term, caseless=True)[0]).split()
    ]
    return list(_find(text, parts, caseless=True, whole=True, gap="(?: +|[-–])"))


def find_quote(text: str, quote: str) -> Span | None:
    """Where the quote really is, but for wrapping quote marks, spacing and the style of apostrophes."""
    unwrapped = quote.strip().strip(_QUOTE_MARKS)
    if not unwrapped.strip():
        return None
    for whole in (True, False):  # "cat" means the word, if it is there, and not a part of "education"
        for wanted in (quote, unwrapped):
            parts = [regex.escape(part) for part in _fold(wanted, caseless=False)[0].split()]
            if span := next(_find(text, parts, caseless=False, whole=whole), None):
                return span
    return None


def quoted_from(text: str, remark: str) -> str:
    """The first words that a remark puts in quote marks, and that really are in the text."""
    spans = filter(None, (find_quote(text, quoted.strip(" .,")) for quoted in _QUOTED.findall(remark)))
    return next((text[start:end] for start, end in spans), "")


def _split(text: str, breaker: type[BaseBreaker]) -> list[str]:
    # A breaker holds a position, so each call has its own. It refuses lone surrogates.
    safe, replaced = _SURROGATE.subn("\ufffd", text)
    parts = list(breaker(safe, "en"))
    if not replaced:
        return parts
    return [text[start:end] for start, end in pairwise(accumulate(map(len, parts), initial=0))]


def _find(text: str, parts: list[str], *, caseless: bool, whole: bool, gap: str = " +") -> Iterator[Span]:
    if not parts:
        return
    folded, origins = _fold(text, caseless=caseless)
    pattern = regex.compile(gap.join(parts))
    position = 0
    while match := pattern.search(folded, position):
        first, last = match.span()
        start, end = origins[first], origins[last]
        splits_character = (first > 0 and origins[first - 1] == start) or origins[last - 1] == end
        if splits_character or (whole and not (_is_edge(text, start) and _is_edge(text, end))):
            position = first + 1
        else:
            yield start, end
            position = last


def _is_edge(text: str, offset: int) -> bool:
    return offset in _word_edges(text) or _ATTACHES.search(text[offset - 1 : offset + 1]) is not None


@lru_cache(maxsize=4)
def _word_edges(text: str) -> frozenset[int]:
    inner = (offset for match in _INNER_EDGE.finditer(text) for offset in match.span())
    return frozenset((*accumulate(map(len, segments(text)), initial=0), *inner))


@lru_cache(maxsize=8)
def _fold(text: str, *, caseless: bool) -> tuple[str, Sequence[int]]:
    """The text in a form for comparing, and for each offset in it where that character began."""
    if text.isascii():
        return re.sub(r"\s", " ", text.lower() if caseless else text), range(len(text) + 1)
    characters = _CHARACTER.findall(text)
    forms = {character: _fold_character(character, caseless) for character in set(characters)}
    starts = accumulate(map(len, characters), initial=0)
    origins = [start for start, character in zip(starts, characters, strict=False) for _ in forms[character]]
    return "".join(forms[character] for character in characters), [*origins, len(text)]


def _fold_character(character: str, caseless: bool) -> str:
    if character.isspace():
        return " "
    if len(character) > 32:  # no real character; normalising a pile of accents takes quadratic time
        return character
    if caseless:
        # Turkish İ folds to an i with a second dot.
        character = unicodedata.normalize("NFKC", character).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", character).translate(_PLAIN)
