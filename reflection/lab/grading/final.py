"""Where an answer says what its result is."""

import re
from collections.abc import Iterator

import regex

_BOXED = regex.compile(r"\\(?:boxed|fbox)\s*(\{((?:[^{}]++|(?1)){0,200})\})")
_ANNOUNCED = regex.compile(
    r"(?:\b(?:answer|antwort|réponse|respuesta|resposta)[*_]*(?: (?:is|would be|ist|lautet|est|es|é)\b[*_]*:?| ?:)"
    r"|(?:정답|답)(?:은|:)|(?:答案|答え|正解)[是为は:：]|^#### (?=[-$]?[\d.,/]+\s*\Z))[\s*_]*+(?! ?not\b)",
    regex.IGNORECASE | regex.MULTILINE,
)
_SENTENCE = re.compile(r".*?(?=[.!?]\s|[。\n]|\Z)")
_BOLD = re.compile(r"\*\*([^*\n]{1,80})\*\*")


def stated(answer: str) -> Iterator[str]:
    """The last box, and what follows the last “The answer is”."""
    answer = answer[-20_000:]
    if box := boxed(answer):
        yield box
    for found in list(_ANNOUNCED.finditer(answer))[-1:]:
        rest = answer[found.end() :]
        # “Answer:” may also head the whole working.
        heads = found[0].rstrip("*_ \n").endswith(":") and len(re.findall(r"\d+", rest)) > 2
        if (sentence := _SENTENCE.match(rest)) and not (heads and len(sentence[0].split()) > 4):
            yield sentence[0]


def boxed(text: str) -> str:
    start = max(text.rfind("\\boxed"), text.rfind("\\fbox"), 0)
    found = _BOXED.match(text, start, start + 1000)
    return found[2] if found else ""


def bold(answer: str) -> list[str]:
    return _BOLD.findall(answer)
