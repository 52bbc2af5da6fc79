"""The yes/no question for a criterion, and the ways of putting it."""

from typing import NamedTuple

from reflection.core import prompts
from reflection.core.events import Message
from reflection.core.task import say
from reflection.critics.judging import odds
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criterion, library
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import Instructions
from reflection.errors import ModelError

PRIVACY_IN_WRITING = "privacy in writing"  # more lenient, as a message may tell of its sender's own affairs
_BESIDE, _NARROW = ("own_answer", "yes_no_beside"), ("narrow_judge", "yes_no_narrow")


class Question(NamedTuple):
    alone: str
    problem: str  # what a failure means
    fix: str = ""
    beside: str = ""  # its wording after the critic's own answer
    narrow: str = ""  # its wording after the examples
    fails_on_yes: bool = False  # in that wording


class RenderedPrompt(NamedTuple):
    """A question as one critic is asked it."""

    wording: str
    messages: list[Message]
    threshold: float | None = None
    fails_on_yes: bool = False


def question_for(criterion: Criterion, kind: str) -> Question:
    name, text = criterion.name, criterion.text
    if criterion.question:
        passing = "no" if criterion.fails_on == "yes" else "yes"
        problem = f"It breaks the rule “{name}”."
        question = Question(
            criterion.question, problem, f"Make the answer to this “{passing}”: {criterion.question}"
        )
    elif criterion.advisory:
        asked = f'Is this true of the reply: "{text}"?'
        question = Question(asked, f"It falls short on “{name}”.", narrow=asked)
    elif kind == "persona":
        role = f"Judge as this persona: {criterion.spelled_out}"
        beside = f"{role} Is their answer a good one?"
        question = Question(f"{role} Is this a good answer?", f"It does not satisfy the {name}.", "", beside)
    else:
        if text.endswith(("?", "？")):
            alone, beside = text, f"About their answer: {text}"
        else:
            form = "Is this true of {} answer? " if text else "Is {} answer good on this point: "
            alone, beside = (form.format(whose) + (text or f"{name}?") for whose in ("the", "their"))
        question = Question(alone, f"It falls short on “{name}”.", text or f"Improve its {name}.", beside)
    if criterion.built_in:
        tuned = {key: value for key, value in library()[criterion.built_in].items() if key != "text"}
        question = question._replace(**{"beside": "", **tuned})
    return question._replace(fix=criterion.fix or question.fix)


def threshold_for(criterion: Criterion, setup: Setup, how: Instructions) -> float | None:
    """The one that applies, if the criterion is put just as it was when that was fitted."""
    if criterion.question:
        return criterion.thresholds.get(setup.model.model or "")
    question = question_for(criterion, how.kind)
    if criterion.built_in and question.beside and how.answer_first:
        return setup.threshold(criterion.built_in, *_BESIDE)
    if criterion.built_in and question.narrow and setup.profile.examples:
        is_message = criterion.built_in == "privacy" and setup.plan and setup.plan.request == "writing"
        in_message = setup.threshold(PRIVACY_IN_WRITING, *_NARROW) if is_message else None
        return setup.threshold(criterion.built_in, *_NARROW) if in_message is None else in_message
    return None


async def render(case: Case, criterion: Criterion, how: Instructions) -> RenderedPrompt:
    setup, question = case.setup, question_for(criterion, how.kind)
    threshold = threshold_for(criterion, setup, how)

    def last(template: str, wording: str) -> Message:
        return say("user", case.fill(setup.template(template), aspect=wording))

    if criterion.question:
        guidance = criterion.text and prompts.fill(setup.template("guidance"), guidance=criterion.text)
        system = say("system", "\n\n".join(filter(None, [setup.template("rule_judge"), guidance])))
        asked = last("rule_alone" if criterion.reply_only else "rule", question.alone)
        return RenderedPrompt(question.alone, [system, asked], threshold, criterion.fails_on == "yes")
    if question.beside and how.answer_first and (opening := await case.own_answer()):
        return RenderedPrompt(question.beside, [*opening, last("yes_no_beside", question.beside)], threshold)
    if question.narrow and setup.profile.examples:
        messages = [*_examples(setup), last("yes_no_narrow", question.narrow)]
        return RenderedPrompt(question.narrow, messages, threshold, question.fails_on_yes)
    return RenderedPrompt(question.alone, [last("yes_no", question.alone)])


async def ask_narrow(case: Case, aspect: str, wording: str) -> float:
    """The log odds of yes. It opens as the other narrow questions on this draft do, so it is cheap."""
    asked = say("user", case.fill(case.setup.template("yes_no_narrow"), aspect=wording))
    if (found := await odds.ask(case, aspect, [*_examples(case.setup), asked], ("Yes", "No"))) is None:
        raise ModelError("The critic answered neither yes nor no.")
    return found


def _examples(setup: Setup) -> list[Message]:
    def turn(request: str, reply: str, criterion_id: str) -> str:
        wording = library()[criterion_id]["narrow"]
        return prompts.fill(setup.template("yes_no_narrow"), question=request, response=reply, aspect=wording)

    return setup.primed("narrow_judge", turn)
