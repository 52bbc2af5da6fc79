"""Warnings about a prompt's placeholders."""

import difflib
import re
from collections.abc import Sequence

from reflection.recipes import registry
from reflection.recipes.style import BRIEF, FULL

_BRACED = re.compile(r"([{｛]{1,3})(\s{0,3})(\w{1,40})(\s{0,3})([}｝]{1,3})")
_OTHER_NAMES = {
    "question": "input prompt query instruction 질문 質問 问题",
    "response": "answer output draft reply completion 답변 응답 回答",
    "critique": "feedback findings review 비평 피드백",
}
_MEANT = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
_UNSEEN = {
    "response": "the draft",
    "critique": "the findings",
    "task": "what to judge",
    "most": "how many to list",
    "problem": "what was wrong",
}


def warnings(text: str, allowed: Sequence[str], needed: Sequence[str] = ()) -> list[str]:
    found, meant = [], set()
    for match in _BRACED.finditer(text):
        opening, _, word, _, closing = match.groups()
        if word in allowed and f"{{{word}}}" in match[0]:
            if len(opening) > 1 and len(closing) > 1:
                found.append(f"{match[0]} leaves braces around the text; write {{{word}}}.")
        elif not word.isdigit():
            near = _nearest(word.casefold(), allowed)
            meant.add(near)
            found.append(f"{match[0]} is sent as it stands: {_why(word.casefold(), near, allowed)}")
    missing = [
        f"There is no {{{name}}}, so the model is not told {_UNSEEN.get(name, f'the {name}')}; add it."
        for name in needed
        if f"{{{name}}}" not in text and name not in meant
    ]
    return list(dict.fromkeys([*found, *missing]))


def _nearest(word: str, allowed: Sequence[str]) -> str | None:
    close = difflib.get_close_matches(_MEANT.get(word, word), allowed, n=1, cutoff=0.75)
    return close[0] if close else None


def _why(word: str, near: str | None, allowed: Sequence[str]) -> str:
    if near:
        return f"did you mean {{{near}}}?"
    known = {name for template in registry.templates().values() for name in template.placeholders}
    cause = "it does not apply here" if word in known else "it is not a placeholder"
    return f"{cause}. This text takes {listed(allowed) or 'none'}."


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in names)


def template_warnings(name: str, text: str) -> list[str]:
    """A template needs what its default has in both the long and the short form."""
    template = registry.templates()[name]
    allowed = template.placeholders
    forms = [template.default(style) for style in (FULL, BRIEF)]
    return warnings(text, allowed, [word for word in allowed if all(f"{{{word}}}" in form for form in forms)])


def refine_needs(text: str, revise: str | None) -> tuple[str, ...]:
    """A refine prompt that shows no draft starts a new conversation, so it has to hold the question."""
    return ("question",) if revise != "edit" and "{response}" not in text else ()
