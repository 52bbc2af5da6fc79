"""Which option an answer picks, and whether it says yes or no."""

import re

from reflection.lab.grading import final
from reflection.text.words import find_term

_OPTION = re.compile(r"(?<![^\s,;])\(?([A-Ja-j])[).:]\s+")
_EXPECTED = re.compile(r"(?:[Oo]ption )?[(\[]?([A-Za-z])(?:[)\].]*|[).] (.+))")
_LEADING = re.compile(
    r"[\W_]*(?:text\w*\W+)?(?:(?i:option|choice|letter)\W+)?"
    r"(?:([A-Z])(?![A-Za-z\d'’]|\.[A-Z]\b)|([a-z])(?=[)\].*:]|$))(?![)*]*(?:,| or| and) \(?[A-Z]\b)"
)
_LETTER = re.compile(r"(?<![A-Za-z\d'’°.])(?:([A-Z])(?![A-Za-z\d'’]|\.[A-Z]\b)|(?<=[ (])([a-j])(?=\)))")
_A_WORD = re.compile(r"[AI] (?!(?:is|or|and|because)\b)[a-z]")
_RULED_OUT = re.compile(
    r"\b(?i:not|nor|neither|than) (?:option )?\W?[A-Z]\b|\b[A-Z]\b\)?(?: \w+)? is (?:wrong|incorrect|not)"
)
_CALLED_RIGHT = re.compile(
    r"\b([A-Z])\b[).*]* (?:\(?\w+[)*]* ){0,3}?is (?:the )?(?:correct|right|best)|(?:correct|right|best) \w+ is (.{1,20})"
)
_YES = "yes|yep|true|correct|ja|oui|sí|sim|да|예|네|是|是的|はい"
_NO = "no|nope|false|incorrect|nein|non|não|нет|아니요|아니오|否|不是|いいえ"
_SAID = re.compile(
    rf"(?<![\w-])(?<!yes or )(?P<not>(?:not|n't) )?(?:(?P<yes>{_YES})|{_NO})(?=[*_\"”)]*(?: ?[^\w\s/-]| - |\s*$|\n))",
    re.IGNORECASE,
)
_OPENS = re.compile(
    r"[\W_]*(?:(?P<yes>yes)\b(?! (?:or|and) )|no (?:it|there|you|they|he|she|we|i|the|that)\b)", re.I
)


def options(question: str) -> dict[str, str]:
    """Those that a question lists, from A on."""
    found: dict[str, str] = {}
    parts = _OPTION.split(question)
    for letter, text in zip(parts[1::2], parts[2::2], strict=True):
        if letter.upper() == "A":
            found = {}
        if ord(letter.upper()) == ord("A") + len(found):
            found[letter.upper()] = text.partition("\n")[0].strip(" ,;.?").removesuffix(" or")
    return found if len(found) > 1 else {}


def letter(expected: str, offered: dict[str, str]) -> str | None:
    """Of “B”, “(b)” or “B) Paris”. “J. Smith” is a name, unless the question has that option."""
    found = _EXPECTED.fullmatch(expected.strip("* "))
    if not found or (found[2] and ")" not in expected[:3] and offered.get(found[1].upper()) != found[2]):
        return None
    return found[1].upper()


def picked(answer: str, offered: dict[str, str]) -> str | None:
    """None for an answer that picks none, or several."""
    called = [found[1] or found[2] for found in _CALLED_RIGHT.finditer(answer)][-1:]
    for text in (*final.stated(answer), *called):
        if one := _leading(text) or _named(text, offered):
            return one
    answer = _RULED_OUT.sub("", answer)
    letters = {
        (found[1] or found[2]).upper()
        for found in _LETTER.finditer(answer)
        if not _is_a_word(answer, found.start())
    }
    if len(letters := letters & set(offered or letters)) == 1:
        return letters.pop()
    if len(bold := {one for part in final.bold(answer) if (one := _leading(part))}) == 1:
        return bold.pop()
    if len(options(answer)) > 1:  # it goes through the list, and may then conclude
        last = answer.strip().splitlines()[-1]
        return None if _OPTION.match(last.lstrip("-* ")) or options(last) else picked(last, offered)
    return _leading(answer) or (None if letters else _named(answer, offered))


def yes_or_no(expected: str) -> bool | None:
    word = expected.strip(" .!。*").casefold()
    return True if word in _YES.split("|") else False if word in _NO.split("|") else None


def said(answer: str) -> bool | None:
    """The “no” of “there is no fee” is not an answer."""
    for text in (*final.stated(answer), answer):
        if opening := _OPENS.match(text):
            return bool(opening["yes"])
        if found := list(_SAID.finditer(text)):
            first = not re.search(r"\w[.!?。\n]", text[: found[0].start()])  # in the first sentence
            one = found[0 if first else -1]
            return bool(one["yes"]) != bool(one["not"])
    return False if re.match(r"[\W_]*No (?!one|doubt|problem|idea|worries)", answer) else None


def _is_a_word(text: str, at: int) -> bool:
    """The speaker, or the article that opens a sentence."""
    in_a_sentence = text[at] == "A" and re.search(r"[\w,] $", text[max(0, at - 2) : at])
    return not in_a_sentence and bool(_A_WORD.match(text, at))


def _leading(text: str) -> str | None:
    found = _LEADING.match(text.strip())
    if not found or (found[1] and _is_a_word(text.strip(), found.start(1))):
        return None
    return (found[1] or found[2]).upper()


def _named(text: str, offered: dict[str, str]) -> str | None:
    named = {one: words for one, words in offered.items() if find_term(text, words)}
    whole = [one for one, words in named.items() if all(find_term(words, other) for other in named.values())]
    return whole[0] if len(whole) == 1 else None
