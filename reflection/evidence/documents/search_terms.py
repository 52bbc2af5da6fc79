"""The terms by which a query finds a passage, in any script."""

import threading
import unicodedata
from functools import lru_cache

import regex
import Stemmer

from reflection.text.words import is_word, segments

_TOO_COMMON = frozenset(
    regex.findall(
        r"\S+",
        """a about am an and any are as at be been but by can could did do does for from had has have how i
        if in into is it its me much my of on or our s should so than that the their them then there these they
        this to us was we were what when where which who why will with would you your
        的 了 是 在 吗 呢 我 你 和 有 可以 什么 です ます ますか ですか から まで
        니다 습니 합니 입니 됩니 나요 하나 세요 에서 으로 는 은 이 가 을 를 수
        ที่ และ ของ ได้ ไหม ใน การ มี เป็น จะ ครับ ค่ะ""",
    )
)
_HANGUL = regex.compile(r"\p{Hangul}+")
_HAN = regex.compile(r"\p{Han}+")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{4,}")
_LONE_HIRAGANA = regex.compile(r"\p{Hiragana}")
_KOREAN_PARTICLES = regex.compile(
    "(?:[은는이가을를의에도만과와로]|에서|에게|으로|부터|까지|이나|입니다|인가요){0,2}"
)
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_PARTS = regex.compile(r"\d+(?:[.,]\d+)*|[\p{L}\p{M}]+")

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def query_terms(text: str) -> list[str]:
    if text.isascii():
        return [term for segment in segments(text) for term in _word_terms(segment)]
    # Full-width and half-width forms become plain ones. ICU's Thai dictionary needs its ำ back in one piece.
    text = unicodedata.normalize("NFKC", text).replace("\u0e4d\u0e32", "\u0e33")
    # A dictionary may cut the same compound differently in a query and in a passage; overlaps still match.
    overlaps = [
        *(pair for run in _HAN.findall(text) for pair in _overlaps(run, 2)),
        *(triple for run in _KATAKANA.findall(text) for triple in _overlaps(run, 3)),
    ]
    found = [term for segment in segments(text) for term in _word_terms(segment)]
    return found + [term for term in overlaps if term not in _TOO_COMMON]


def passage_terms(text: str) -> list[str]:
    """Single Han characters too, so that 猫 finds 小猫."""
    return query_terms(text) + ([] if text.isascii() else list("".join(_HAN.findall(text))))


@lru_cache(maxsize=100_000)
def _word_terms(segment: str) -> tuple[str, ...]:
    if not is_word(segment) or _LONE_HIRAGANA.fullmatch(segment):
        return ()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", segment.casefold()))
    word = unicodedata.normalize("NFC", bare)
    korean = [term for run in _HANGUL.findall(word) for term in _korean_terms(run)]
    parts = [part.replace(",", "") for part in _PARTS.findall(_HANGUL.sub(" ", word))]
    if len(parts) > 1 and word.isalnum():  # a code such as XM5 is also a term as a whole
        parts.append(word)
    with _stemming:
        stems: list[str] = _stemmer.stemWords([part for part in parts if part not in _TOO_COMMON])
    return (*stems, *(term for term in korean if term not in _TOO_COMMON))


def _korean_terms(word: str) -> list[str]:
    """Pairs of syllables match whatever is attached; a word of one syllable is freed of its particles."""
    return _overlaps(word, 2) + ([word[0]] if _KOREAN_PARTICLES.fullmatch(word[1:]) else [])


def _overlaps(run: str, length: int) -> list[str]:
    return [run[start : start + length] for start in range(len(run) - length + 1)]
