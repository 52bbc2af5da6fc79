"""Warnings about a prompt's placeholders."""

import difflib
import re
from collections.abc import Sequence

from reflection.core import prompts
from reflection.core.prompts import fill, holds
from reflection.core.settings import described
from reflection.critics.critic import ModelCritic
from reflection.recipes.recipe import Recipe

_MOST_ON_A_RUN = 10
_LOOKALIKE = re.compile(
    r"""\\[a-zA-Z]+(?:\{\w*\})+  # LaTeX
      | \$?[{｛]{1,3}\s{0,3}(?P<braced>[^\W\d][\w.]{0,40})(?:\s?[|!][^{}\n]{1,30})?\s{0,3}[}｝]{1,3}
      | (?:\$|%\(|<<)(?P<other>[^\W\d]\w{0,40})(?:\)s|>>)?""",
    re.VERBOSE,
)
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
    for match in _LOOKALIKE.finditer(fill(text, **dict.fromkeys(allowed, " "))):
        word = (match["braced"] or match["other"] or "").rpartition(".")[2].casefold()
        near = _nearest(word, allowed)
        if near or match["braced"]:
            meant.add(near)
            found.append(f"{match[0]} is sent as it stands: {_why(word, near, allowed)}")
    missing = [
        f"There is no {{{name}}}, so the model is not told {_UNSEEN.get(name, f'the {name}')}; add it."
        for name in needed
        if not holds(text, name) and name not in meant
    ]
    return list(dict.fromkeys([*found, *missing]))


def run_warnings(recipe: Recipe) -> list[str]:
    """What looks like a placeholder and is none, and guidance that goes unused."""
    texts = [
        (f"the {n} template", t, prompts.templates()[n].placeholders) for n, t in recipe.templates.items()
    ]
    for owner in (recipe, *recipe.critics):
        for name, about in described(type(owner)).items():
            label, takes = about.label.lower(), about.takes
            if isinstance(owner, ModelCritic) and name == "prompt":
                label, takes = f"{owner.name} prompt", (*takes, *owner.placeholders)
            if takes and getattr(owner, name):
                texts.append((f"the {label}", getattr(owner, name), takes))
    found = [f"In {where}, {said}" for where, text, takes in texts for said in warnings(text, takes)]
    for judge in (critic for critic in recipe.critics if isinstance(critic, ModelCritic)):
        if judge.prompt and getattr(judge, "guidance", None):
            found.append(f"The {judge.name} guidance is not used, as its own prompt is sent as written.")
    return found[:_MOST_ON_A_RUN]


def _nearest(word: str, allowed: Sequence[str]) -> str | None:
    close = difflib.get_close_matches(_MEANT.get(word, word), allowed, n=1, cutoff=0.75)
    return close[0] if close else None


def _why(word: str, near: str | None, allowed: Sequence[str]) -> str:
    if near:
        return f"did you mean {{{near}}}?"
    known = {name for template in prompts.templates().values() for name in template.placeholders}
    cause = "it does not apply here" if word in known else "it is not a placeholder"
    return f"{cause}. This text takes {listed(allowed) or 'none'}."


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in names)


def template_warnings(name: str, text: str) -> list[str]:
    """A template needs what its default has in both the long and the short form."""
    template = prompts.templates()[name]
    allowed = template.placeholders
    forms = [template.default(brief) for brief in (False, True)]
    return warnings(text, allowed, [word for word in allowed if all(holds(form, word) for form in forms)])


def refine_needs(text: str, revise: str | None) -> tuple[str, ...]:
    """A refine prompt that shows no draft starts a new conversation, so it has to hold the question."""
    return ("question",) if revise != "edit" and not holds(text, "response") else ()
