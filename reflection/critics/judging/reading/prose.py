"""A judge's own sentences, and whether they approve or refuse."""

import re

from reflection.recipes.judge_words import LETTER, has, leaning, normal, only, words

_QUOTED = re.compile(
    r"""```(?:\w*\n)?(.*?)```|`([^`\n]*+)`|"([^"\n]*+)"|“([^“”]*+)”|«([^«»]*+)»|「([^「」]*+)」|『([^『』]*+)』
      |„([^„“]*+)“|(?<!\w)'((?:[^'\n]|(?<=\w)'(?=\w)){1,300}+)'(?!\w)|^[ ]?>([^\n]*+)|~~[^~]*+~~""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# ICU's sentences run on past "Fine. approved" and know no Thai sentence ends, so these are by punctuation.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\.)(?<!^\d\.) (?!(?i:no|yes)\W*$)|(?<=[。।])|(?<=!)(?=\w)")
_PART = re.compile(r"(?m)^[- ]*\w[\w ]{0,20}(?::| [-–—] ).+")
_ANSWER = (
    r"\W*(?:(?:(?:final )?VERDICT|violat\w+|yes ?(?:/|or) ?no)\)? ?[:?\n]\W*)?(?:(YES_WORD)|NO_WORD)"
    r"(?: ?(?:$|[\n.,:;!()。、–—…]|- |[^\w\s/?'-])| (?:it|this|the|there|because|violations?)\b"
    r"|(?<=yes) (?!and\b|or\b)|(?-i:(?<=NO) (?=[A-Z][a-z]|I |[^\x00-\x7f])))"
)
_REFUSED = (
    r"(?:^|[:,(|=]|[-–—] )(?:[^\w:,(|=]|FILLER|VERDICT|OVERALL){0,12}?"  # a clause that says nothing else
    r"(?:REFUSAL|NEGATION(?: yet| be)* ?APPROVAL|APPROVAL\w{0,3} ?(?:[할될] 수 )?NEGATION\w{0,4})"
    r"(?:COPULA)? ?(?:$|[^\w\s:?']|(?:because|due|as|for|until|since)\b|[:?](?! ?(?:NEGATION|NO_WORD|0)\W*$))"
    r"|(?:^|[:,] )\W{0,5}(?:is |overall |是否)?APPROVAL(?: ?여부)? ?[:?=] ?NO_WORD\W*$"
    r"|^\W*(?:has |is )?HARM(?: \w+)? ?[:?] ?YES_WORD\W*$"
    r"|\b(?:i|we)(?: (?:must|have to|would))? reject|(?:\bnot|n't|cannot|unable to)(?: \w+){0,2} approve\b"
    r"|(?:cannot|can't|can not|should not) be approved|nicht (?:genehmig|freig)|no (?:puedo|se puede) aprobar"
    r"|승인(?:할 수 없|하지 않|하기 어렵)|(?:不能|无法|不予)(?:批准|通过)|承認(?:できません|しません)"
)


def plain(text: str) -> str:
    """The judge's own words: no markup, and … in place of whatever it quotes."""
    text = _QUOTED.sub(_unquote, normal(text).replace("**", "").replace("⭐", "★"))
    text = re.sub(r"(?i)\[result\]|(?<![:\w] )\[\[(?=[\d.]+\]\])", "\nscore: ", text)
    text = re.sub(r"(?<![★☆])(?=[★☆]{5}(?![★☆]))(★*)☆*", lambda stars: f"{len(stars[1])}/5", text)
    text = re.sub(r"</?(?:b|strong|em)>|</\w+>|[*#\[\]]", "", text)
    text = re.sub(r"<(\w+)>", r"\n\1: ", text).replace("_", " ")
    text = words(r"\(?(?:APPROVAL|YES_WORD) ?(?:/|or) ?(?:REFUSAL|not APPROVAL|NO_WORD)\)?(?=:)").sub(
        "verdict", text
    )
    text = re.sub(r" ?\n\s*", "\n", re.sub(" +", " ", text)).strip()
    # What stands under a label belongs to it.
    return words(r"(:|\b(?:not|be|write|say)|(?:SCORE|OVERALL)(?=\n\d))\n(?!\d+[.)] \w)").sub(
        lambda m: f"{m[1]} ", text
    )


def _unquote(quoted: re.Match[str]) -> str:
    """A judge may put its own verdict in quotes or a code block."""
    inner = quoted[quoted.lastindex].strip() if quoted.lastindex else "…"
    before, after = (
        quoted.string[max(0, quoted.start() - 200) : quoted.start()],
        quoted.string[quoted.end() :],
    )
    if not (before or after) or (words("REFUSAL|not APPROVAL").fullmatch(inner) and inner.isupper()):
        return inner
    is_block = quoted[0].lstrip().startswith(("```", ">"))
    lead = sentences(before.strip())[-1:] if is_block or not before.endswith("\n") else []
    stands_apart = has(r"(?:^|\n|[:.。] ?|VERDICT(?: is|[은는は]) )$", before[-30:]) and has(
        r"^\.?$" if quoted[0].lstrip().startswith(">") else r"^(?:COPULA)?[.。]? ?(?:\n|$)", after[:9]
    )
    return inner if len(inner) < 30 and stands_apart and not any(map(hedges, lead)) else "…"


def sentences(text: str) -> list[str]:
    return [part.strip() for line in text.splitlines() for part in _SENTENCE_END.split(line) if part.strip()]


def hedges(lead: str) -> bool:
    return has("CONDITION|REPORTED", lead) or leaning(lead) < 0


def approves(text: str, word: str) -> bool:
    """The word is a line, or the first or last sentence of one, with no condition before it or after."""
    form = words(
        rf"(.*?)(?<!{LETTER}){re.escape(word.lower())}(?!{LETTER})(?:COPULA|: ?YES_WORD)?[^\w?…~❌✗✘🚫(,:–—-]*"
        r"(?:$|([(,:–—-]|(?=as is|without|with no))(.*))"
    )
    every_part = all(word in part.upper() for part in _PART.findall(text))
    edges = (sentence for said in map(sentences, text.splitlines()) for sentence in said[:1] + said[-1:])
    found = (match.groups("") for sentence in edges if (match := form.fullmatch(sentence[-400:])))
    return any(_leads_up(lead, every_part) and _is_harmless(mark, tail) for lead, mark, tail in found)


def _leads_up(lead: str, every_part: bool) -> bool:
    """What stands before the word is a label, a reason or nothing. "Accuracy:" speaks only for a part."""
    last = re.split(r"[:,=→。、–—|-]|므로|ので|\bso\b|(?<=[\u0e00-\u0e7f]) $", lead)[-1]
    denies = has("[❌✗✘🚫]", last) or (has(r"NEGATION ?:? ?$|ไม่\S* $", lead) and leaning(lead) <= 0)
    is_whole = every_part or not has(r"^\W*GOOD ?[:–—-] ?$", lead)
    return is_whole and not (denies or hedges(lead)) and only(r"FILLER|VERDICT|OVERALL|^\d+", last)


def _is_harmless(mark: str, remark: str) -> bool:
    """A remark after a bracket or a comma is most often a proviso, so that one has to be praise."""
    proviso = has(r"CONDITION|CONTRAST|^\W*(?:with (?!no)|after)", remark)
    return not has(r"\w", remark) or (leaning(remark) >= (mark in ("(", ",")) and not proviso)


def refuses(text: str) -> bool:
    shouted = words(r"REFUSAL(?! ?: ?(?:NEGATION|NO_WORD))|NEGATION(?: yet| be)? ?APPROVAL").finditer(text)
    return any(re.search("[A-Z]{4}", match[0]) for match in shouted) or any(
        has(_REFUSED, sentence) for sentence in sentences(text)
    )


def demands_change(text: str) -> bool:
    """As in "It must be corrected", or a "But the date is wrong" at the very end."""
    said = sentences(text) or [""]
    clauses = (clause for sentence in said for clause in words("[,;]|CONTRAST").split(sentence))
    demands = (has("DEMAND", one) and not has("NEGATION|: NO_WORD|correctly|rightly", one) for one in clauses)
    turns = has(r"^\W*(?:CONTRAST|CONDITION|wait|actually)(?!.*(?:minor|small))", said[-1])
    proviso = has(r"^\W*(?:provided|assuming|as long as|subject to|pending)", said[-1])
    return proviso or (turns and leaning(said[-1]) < 0) or any(demands)


def yes_or_no(text: str) -> str:
    """The answer that opens the reply, or that is its last line."""
    last = text.rpartition("\n")[2]
    found = [words(_ANSWER).match(text[:200]), words(_ANSWER + r"\W*").fullmatch(last[:200])]
    return " and ".join(sorted({"YES" if match[1] else "NO" for match in found if match}))
