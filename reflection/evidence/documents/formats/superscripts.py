"""Raised and lowered text, written so that it keeps its meaning on one line: 10⁶, H₂O, $49[1].

A reader puts such text between RAISE or LOWER and END. What it means is settled once the whole is read,
since a 2 is a footnote's mark where there is a footnote 2.
"""

import re
from collections.abc import Container

import regex

RAISE, LOWER, END = "\x01", "\x02", "\x03"

_PLAIN = "0123456789+-−–=()ni"
_HIGH = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ"
_UP = str.maketrans(_PLAIN, _HIGH)
_DOWN = str.maketrans(_PLAIN[:-2], "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_TYPED = str.maketrans(_HIGH[:10], _PLAIN[:10])

_ANY = re.compile(f"[{RAISE}{LOWER}{_HIGH[:10]}]")
_INSIDE = f"[^{RAISE}{LOWER}{END}]*"
_SCRIPT = re.compile(f"([{RAISE}{LOWER}])({_INSIDE}){END}|(?<=[0-9%])[{_HIGH[:10]}]+")
_FRACTION = re.compile(rf"(\d?){RAISE}(\d+){END}[/⁄]{LOWER}(\d+){END}")
_NOTE = re.compile(rf"(?:- )?(?:{RAISE}\s*\[?(\w{{1,3}})\W{{0,2}}{END}|([{_HIGH[:10]}]+)|\[(\d+)\] )")
_MARKS = re.compile(r"\(?(?:\d{1,3}|[a-z])\)?(?:\s*[,–-]\s*(?:\d{1,3}|[a-z]))*")
_ORDINAL = regex.compile(r"st|nd|rd|th|[eè]re?|e|[eè]me|o|\p{Sc}|[.,]\d\d")
# These look back from where the raised text starts.
_PRICE = regex.compile(r"(?r)(?:\p{Sc}\x03?|\b(?:USD|EUR|GBP|CHF)) ?\d[\d,.]*$")
_NUMBER = regex.compile(r"(?r)\d(?:[\d,.]*\d)?$")
_LENGTH = regex.compile(r"(?r)(?<!\p{L})(?:[kcdmµμn]?m|ft|in|yd|mi|/s|[ксдм]?м|met(?:er|re)s?|inch|feet)$")
_IN_FORMULA = regex.compile(r"(?r)[=+×] ?\p{L}{1,2}$")
_TERM = regex.compile(r"(?r)(?:(?<!\p{L})(?:[\p{Latin}\p{Greek}]{1,2}|sin|cos|tan)|[)₀-₉\x03])$")


def power(text: str) -> str:
    return text.translate(_UP) if set(text) <= set(_PLAIN) else f"^{grouped(text)}"


def index(text: str) -> str:
    return text.translate(_DOWN) if set(text) <= set(_PLAIN[:-2]) else f"_{grouped(text)}"


def grouped(term: str) -> str:
    return term if term.isalnum() else f"({term})"


def settled(texts: list[str]) -> list[str]:
    """The texts are the paragraphs or lines of one document or page."""
    notes = {"".join(note.groups("")).translate(_TYPED) for text in texts if (note := _NOTE.match(text))}
    return [_settle(text, notes) if _ANY.search(text) else text for text in texts]


def _settle(text: str, notes: Container[str]) -> str:
    def written(match: re.Match[str]) -> str:
        before = match.string[max(match.start() - 30, 0) : match.start()]
        if not match[1]:  # typed as a superscript
            digits = match[0].translate(_TYPED)
            return f"[{digits}]" if _is_mark(before, digits, notes) else match[0]
        if not (inner := match[2].strip()):
            return match[2]
        after = match.string[match.end() : match.end() + 1]
        if match[1] == LOWER:
            meant = index(inner) if before[-1:].strip() and len(inner) < 12 else inner
        else:
            meant = _meaning(before, inner, after, notes)
        return match[2].replace(inner, meant)

    text = _FRACTION.sub(lambda match: f"{match[1]} {match[2]}/{match[3]}".lstrip(), text)
    for _ in range(2):  # a script may have a script of its own
        text = _SCRIPT.sub(written, text)
    return re.sub(f"[{RAISE}{LOWER}{END}]", " ", text)


def _meaning(before: str, text: str, after: str, notes: Container[str]) -> str:
    follows_digit = before[-1:].isdigit()
    if text not in notes:
        if _ORDINAL.fullmatch(text):
            return text
        if re.fullmatch(r"0\d|[2-9]\d", text) and (price := _PRICE.search(before)) and "." not in price[0]:
            return f".{text}"  # cents
    if _MARKS.fullmatch(text):
        if not before[-1:].strip() and text.isdigit() and after.isupper() and before:
            return power(text)  # an isotope
        if _is_mark(before, text, notes):
            return f"[{text.strip('()')}]" + (" " if after.isalnum() and not before else "")
        return power(text)
    is_exponent = len(text) < 12 and regex.fullmatch(r"[-−–+(]?[\w(][\w.+/()−–-]*|[-−+]", text)
    if is_exponent and not regex.match(r"\p{L}{2}", text) and before[-1:].strip():
        return power(text)
    return f" {text}" if follows_digit and text[0].isalnum() else text


def _is_mark(before: str, text: str, notes: Container[str]) -> bool:
    if _PRICE.search(before) or text == "1" or not text.isalnum():
        return not (re.fullmatch(r"[a-z][–-]\d", text) and before[-1:].isalnum())
    if number := _NUMBER.search(before):
        if text.isalpha():
            return text in notes or text not in "nxkt"
        return number[0] != "10" and (text in notes or (len(number[0]) > 2 and "." not in number[0]))
    if (text in ("2", "3") and _LENGTH.search(before)) or _IN_FORMULA.search(before):
        return False
    return text in notes or not _TERM.search(before)
