"""Finding written sums such as “3 boxes × $4 = $12”.

Each piece of a line becomes one letter, and a small grammar over those letters finds the two sides of each
equals sign. What looks like a sum but does not fit, such as algebra, is named as not checked.
"""

from collections.abc import Iterator
from functools import partial

import regex

from reflection.checks.quantities.amounts import Amount, amounts
from reflection.checks.quantities.reader import LINK
from reflection.checks.quantities.style import NumberStyle, style_of
from reflection.checks.working import NOT_CHECKED, Sum, SumToken, work_out
from reflection.text.language import COMMON_WORDS
from reflection.text.visible import UNSEEN, visible

_LATEX = [
    (regex.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:text|mathrm|textbf|mathbf|boxed)\{([^{}]*+)\}", "{1}"),
        (r"\{,\}", ","),
        (r"\^\{([^{}]*+)\}", "^({1})"),
        (r"(?<=\d) ?\\[dt]?frac\{(\d)\}\{(\d)\}", " {1}/{2}"),
        (r"\\[dt]?frac\{([^{}]*+)\}\{([^{}]*+)\}", "(({1})/({2}))"),
        (r"\\(?:times|cdot)(?![a-z])", "×"),
        (r"\\div(?![a-z])", "÷"),
        (r"\\approx", "≈"),
        (r"\\[()\[\],;! ]|\$\$|&(?==)|\\\\|\\quad", " "),
        (r"\\left|\\right", ""),
        (r"(?<=[\d)}%\x01])\$(?![\d\w])|\$(?=[(\\-])(?!-\d[\d.,]*+(?! ?[-+*/×]))", " "),
    )
]
_BEFORE_A_NUMBER = r"(?= *(?:[\d(\p{Sc}]|[-−.]\d))"
# A number is the letter n, and any other sign a comma.
_LETTERS = {
    # Ends what a sum may reach over: a line, a sentence, a cell, an address, a comparison or a label.
    "|": rf"{LINK}|[=<>!]=+|=>|[-=]+>|[\t;；。]|(?<!\.)\.(?=\s)|\n(?!\s{{0,40}}[=≈])"
    r"|(?<=^[ \t]{0,8}|[;.] )(?:\(?[a-z\d]\)(?= [^-+*/×=])"
    r"|(?:Step|Day|Week|Month|Year|Part|Option|Item) \d+ [-–] )",
    "=": r"[=＝]|等于|\b(?:equals|is equal to)\b",
    "≈": r"≈",
    "i": r"\b(?:is|makes|gives)\b",
    "+": r"[+＋]|\bplus\b",
    "-": r"(?!(?<=\d{4})-\d\d-\d\d)[-−–－]|\bminus\b",
    "^": r"\^|(?<=[\d)])(?:\*\*|⁻?[⁰¹²³⁴-⁹]+)",
    "*": rf"[*×✕·⋅＊]|(?<![^\W\d])[xX]{_BEFORE_A_NUMBER}|\bmultiplied by\b"
    rf"|\btimes\b(?:{_BEFORE_A_NUMBER}|(?= (?!as|a|per|the|more)\w+ (?:is|eq|=)))",
    "/": r"[/÷]|\b(?:divided by|out of)\b",
    "o": r"(?<=(?:[%)¼-¾]|cent|\d/\d{1,3}) )of\b",
    "(": r"[(（\[]",
    ")": r"[)）\]]",
    # Algebra, and what else is not worked out.
    "v": r"\\[a-z]+|[-√π%{}]|(?<=\d)(?:[:,](?=\d)|!(?= *[-+*/×=]))|(?<=\d ):(?= \d)"
    r"|\b(?:mod|sqrt|log|ln|sin|cos|tan|squared|cubed|half(?: of)?|twice|double|remainder|[ap]m|[AP]M)\b"
    r"|(?<![\p{L}'’])(?!a )[A-Za-z](?![\p{L}'’]|-\p{L}{2})",
    # A word that ends a clause, and any other word.
    "s": r"\b(?:and|or|so|then|but|which|that|than|are|was|were|has|have|had|if|because|since|be|gets?)\b(?:['’]s)?",
    "w": r"\p{L}[\p{L}\p{M}]*+(?:[-'’]\p{L}{2,}+|['’]s)*+",
}
_PIECE = regex.compile("|".join(f"({pattern})" for pattern in _LETTERS.values()) + r"|\S", regex.M)
_NAMED = r"(?:w|ow|/w|\(w{1,4}\)){0,6}+"
_OPERAND = rf"(?:-?\()*+-?n{_NAMED}(?:\){_NAMED})*+"
_SIDE = regex.compile(rf"{_OPERAND}(?:(?:[-+*/^o]|(?=\()|(?<=\))(?=n)){_OPERAND})*")
_LEADS_IN = regex.compile(r"(?:[-+*/^v)no]|[n)]w*[-+*/^o]w+)\(*$")
_GOES_ON = regex.compile(r"[+*/^]|v(?![ws])|-[v(]")
_OPERATION = regex.compile(r"[nv)w][-+*/^o]+[nv(w]|[nv]\(?[nv]|nw{1,3}n")
_BESIDE_A_SIGN = regex.compile(
    r"(?:[+×*=]|plus|minus|times|by|equals|is) ?\0|\0 ?(?:[+×*=]|plus|minus|times|div|equals)"
)
_MAX_PIECES = 400


def sums(draft: str) -> Iterator[Sum]:
    seen = visible(_without_latex(draft))
    pieces = list(_pieces(seen.text, style_of(seen.text)))
    letters = "".join(piece.letter for piece in pieces)
    for sign in regex.finditer("[=≈i]", letters):
        if found := _sum_at(sign.start(), letters, pieces):
            first, last, outcome = found
            yield outcome._replace(quote=draft[seen.written(pieces[first].start, pieces[last].end)])


def _without_latex(text: str) -> str:
    """Of the same length, so that a quote can be cut from the draft."""
    for _ in range(3 if "\\" in text or "$" in text else 0):  # commands nest
        for pattern, plain in _LATEX:
            text = pattern.sub(partial(_padded, plain), text)
    return text


def _padded(plain: str, match: regex.Match[str]) -> str:
    new = match.expandf(plain)
    return new[:-1] + UNSEEN * (len(match[0]) - len(new)) + new[-1:]


def _pieces(text: str, style: NumberStyle) -> Iterator[SumToken]:
    at, letters = 0, ["", *_LETTERS]
    ends_a_clause = () if style.language == "en" else COMMON_WORDS.get(style.language, ())
    for amount in [*(one for one in amounts(text, style) if _takes_part(one, text)), None]:
        limit = amount.start if amount else len(text)
        while (match := _PIECE.search(text, at)) and match.start() < limit:
            letter = letters[match.lastindex or 0] or ","
            at = min(match.end(), limit) if letter == "w" else match.end()
            written = text[match.start() : at]
            yield SumToken("s" if written in ends_a_clause else letter, match.start(), at, written)
            if letter == "^" and written not in ("^", "**"):
                yield SumToken("n", match.start(), at, written)
        if amount and amount.start >= at:
            at = amount.end
            yield SumToken("n" if amount.number.values else "v", limit, at, text[limit:at], amount)


def _takes_part(amount: Amount, text: str) -> bool:
    """A number in words counts only beside a sign."""
    near = text[max(0, amount.start - 12) : amount.start] + "\0" + text[amount.end : amount.end + 12]
    return not amount.number.spelt or bool(_BESIDE_A_SIGN.search(near))


def _sum_at(sign: int, letters: str, pieces: list[SumToken]) -> tuple[int, int, Sum] | None:
    """The first and last piece of the sum around this equals sign, and how it came out."""
    earliest = max(0, sign - _MAX_PIECES)
    sentence = max(earliest, *(letters.rfind(end, earliest, sign) + 1 for end in "|=≈si"))
    clause = max(sentence, letters.rfind(",", sentence, sign) + 1)
    start = next((at for at in range(clause, sign) if _is_side(letters, at, sign)), sign)
    right = _SIDE.match(letters, sign + 1, sign + _MAX_PIECES)
    if not right:
        return _unread(sentence, sign, letters)
    end = _balanced_end(letters, sign + 1, right.end())
    last = letters.rindex("n", sign, end)
    last += len(letters[last + 1 : end]) - len(letters[last + 1 : end].lstrip(")"))
    left, before = letters[start:sign], letters[clause:start]
    has_a_rest = letters[last : last + 3] == "nsn" and _are_alike(pieces[last], pieces[last + 2])
    goes_on = has_a_rest or _GOES_ON.match(letters, end) or _is_glued(pieces, last + 1, last)
    is_part = (
        _LEADS_IN.search(before) or _is_glued(pieces, start - 1, start) or _is_taken_of(pieces[clause:start])
    )
    after_a_dash = left[:1] == "-" and before and pieces[start].end < pieces[start + 1].start
    start += bool(after_a_dash)
    operates = left.count("n") > 1
    if letters[sign] == "i" and not (
        operates and _reads_as_sum(pieces[start:sign], pieces[last + 1 : last + 2])
    ):
        return None
    if not left or is_part or goes_on or not (operates or letters.count("n", sign, end) > 1):
        return _unread(clause if operates and not is_part else sentence, sign, letters)
    outcome = work_out(pieces[start:sign], pieces[sign + 1 : end], roughly=letters[sign] == "≈")
    if after_a_dash and outcome.status != "right":
        return start, last, NOT_CHECKED  # Apples - 3 × $2 has a dash, and the price - 3 + 2 a minus
    if not operates and outcome.status != "right":
        if letters[end : end + 1] in ("=", "≈") or letters[start - 1 : start] in ("=", "≈"):
            return None  # a label, as in Day 2 = 5 + 3 = 8, or a step that its own sign answers for
        if left != "n" or before:
            outcome = NOT_CHECKED
    return start, last, outcome


def _unread(start: int, sign: int, letters: str) -> tuple[int, int, Sum] | None:
    """What does not fit the grammar is a sum all the same if it does something to numbers and gives one."""
    left = letters[start:sign]
    result = regex.match(r"[-(vws]{0,3}n", letters[sign + 1 : sign + 5])
    ends_in_a_number = regex.search(r"n[^,]*$|\)$", left) and "n" in left
    if letters[sign] == "i" or not (
        result and ends_in_a_number and _OPERATION.search(regex.sub("/w|ww+", "w", left))
    ):
        return None
    return start + len(left) - len(left.lstrip("w,-+*/^o)")), sign + result.end(), NOT_CHECKED


def _is_side(letters: str, start: int, end: int) -> bool:
    if letters[start] not in "-(n" or letters.count("(", start, end) != letters.count(")", start, end):
        return False
    follows_a_term = letters[start] == "-" and letters[start - 1 : start] in ("v", ")")
    return not follows_a_term and _SIDE.fullmatch(letters, start, end) is not None


def _balanced_end(letters: str, start: int, end: int) -> int:
    """Short of a bracket that closes around the whole sum, or opens a remark after it."""
    depth, balanced = 0, start
    for at in range(start, end):
        if letters[at] == "(" and not depth and at > start and letters[at - 1] in "nw":
            return at
        depth += (letters[at] == "(") - (letters[at] == ")")
        if depth < 0:
            break
        if not depth:
            balanced = at + 1
    return balanced if "n" in letters[start:balanced] else letters.index("n", start) + 1


def _is_glued(pieces: list[SumToken], outside: int, inside: int) -> bool:
    """Whether Latin letters stand hard against the sum, as in f(2 + 3) or 2x."""
    if not 0 <= outside < len(pieces):
        return False
    word, edge = pieces[outside], pieces[inside]
    return (
        word.letter in "vw" and word.written.isascii() and (word.end == edge.start or edge.end == word.start)
    )


def _are_alike(first: SumToken, second: SumToken) -> bool:
    """Two units of one family, as in 1 hour and 30 minutes."""
    ours, theirs = (piece.amount.units if piece.amount else frozenset() for piece in (first, second))
    return ours != theirs and bool({unit.family for unit in ours} & {unit.family for unit in theirs})


def _is_taken_of(before: list[SumToken]) -> bool:
    """3 boxes of 4 + 2, or 3 apples at $2 + $1."""
    return any(piece.letter == "n" for piece in before[-3:]) and before[-1].written in ("of", "at", "off")


def _reads_as_sum(left: list[SumToken], after: list[SumToken]) -> bool:
    """With “is” for a sign, 3-5 and 24/7 are no sums, and nor is “5 + 5 is 2 more than 8”."""
    plain = all(piece.letter != "w" and piece.written not in ("-", "–", "/", "out of") for piece in left)
    return plain and not any(
        piece.written in ("more", "less", "fewer", "times", "of", "higher", "lower") for piece in after
    )
