"""What the writer is told: the question at first, then the critics' findings too."""

import json

from reflection.core import prompts
from reflection.core.draft import Draft
from reflection.core.events import Called, Message, Planned, Slot, Synthesized
from reflection.core.task import say
from reflection.core.verdict import Finding, Verdict, numbered
from reflection.runs.run import Run
from reflection.text.words import words

_POLISH_GROWTH, _POLISH_WORDS = 1.3, 20  # a polished draft may be this much longer
_TIGHT_SHARE, _TIGHT_WORDS = 0.8, 50


def answered_by(run: Run, iteration: int) -> list[tuple[Draft, Verdict, Finding]]:
    """The findings that the writer of this draft was given."""
    return [
        (draft, verdict, finding)
        for draft in _drafts_heard(run, iteration)
        for verdict, finding in draft.advice
    ]


def second_answer(run: Run, iteration: int) -> str | None:
    """The critic's own answer, if it is whole and a critic that answered first objects to the draft."""
    if reference := _reference(run, iteration):
        return reference
    if not (run.own_answers and _objections(run, iteration)):
        return None
    return next((event.call.reply.strip() for event in run.own_answers if not event.call.cut), None) or None


def _answer_to_show(run: Run, iteration: int) -> str | None:
    """Only for a fault that was found beside it: a rude draft is mended, not replaced."""
    own = second_answer(run, iteration)
    if own is None or run.recipe.revise in run.recipe.templates:
        return None
    if _reference(run, iteration):
        return own
    calls = [event for event in run.all(Called) if event.critic]
    beside = {event.slot for event in calls if say("assistant", own) in event.call.messages}
    apart = {event.slot for event in calls} - beside
    return own if _objections(run, iteration) - apart else None


def _reference(run: Run, iteration: int) -> str:
    if not any(verdict.reference for draft in run.drafts for verdict in draft.verdicts):
        return ""  # the usual case, which needs no ranking of the drafts
    return next((verdict.reference for _, verdict, _ in answered_by(run, iteration) if verdict.reference), "")


def first_passing(run: Run) -> Draft:
    return next((draft for draft in run.contenders() if draft.passed), run.drafts[0])


def _objections(run: Run, iteration: int) -> set[Slot]:
    """Those of critics that answer first."""
    judges = {critic.name for critic in run.recipe.critics if critic.answers_first(run.recipe.setup)}
    return {
        Slot(draft.iteration, verdict.critic, verdict.aspect)
        for draft, verdict, _ in answered_by(run, iteration)
        if verdict.critic in judges
    }


def base_draft(run: Run, iteration: int) -> Draft | None:
    """The best draft before this iteration."""
    return max(run.contenders(iteration - 1), key=lambda draft: (draft.rank, draft.iteration), default=None)


def _drafts_heard(run: Run, iteration: int) -> list[Draft]:
    base = base_draft(run, iteration)
    if base and (base.passed or any(draft.patched for draft in run.drafts[iteration - 1 : iteration])):
        return [base]
    first = base.iteration if base and run.recipe.revise == "edit" else 1
    first = max([first, *(draft.iteration for draft in run.drafts[: iteration - 1] if draft.commented)])
    return run.drafts[first - 1 : iteration - 1]


def opening_and_task(run: Run) -> tuple[list[Message], str]:
    """The messages before the writer's task, and the task."""
    recipe = run.recipe
    # A writer prompt with {question} is the whole request; one without it is the system message.
    wraps = prompts.holds(recipe.writer_prompt, "question")
    task = prompts.fill(recipe.writer_prompt or "", question=_asked(run)) if wraps else _asked(run)
    ours = (
        recipe.template("brief_writer") if recipe.writer_style.brief and not run.started.own_writer else None
    )
    system = None if wraps else recipe.writer_prompt or ours
    return [*([say("system", system)] if system else []), *run.started.messages], _with_context(run, task)


def writer_messages(run: Run, iteration: int) -> list[Message]:
    recipe, (opening, task) = run.recipe, opening_and_task(run)
    base = base_draft(run, iteration)
    tool_turns = run.started.tool_turns
    if base is None:
        return [*opening, say("user", task), *tool_turns]
    critique = _critique(run, iteration)
    if recipe.refine_prompt:
        request = prompts.fill(
            recipe.refine_prompt, question=_asked(run), response=base.text, critique=critique
        )
    elif base.passed:
        request = _polish_request(run, critique)
    elif own := _answer_to_show(run, iteration):
        # Told to correct itself beside another answer, a small writer writes about the correction.
        question = task if recipe.revise == "redraft" else run.question
        request = prompts.fill(
            recipe.template("second_answer"), question=question, response=own, critique=critique
        )
    else:
        request = prompts.fill(recipe.template(recipe.revise or "edit"), question=task, critique=critique)
    if asks_for_tags(run, iteration):
        request += "\n" + recipe.template("answer_tags")
    redrafts = recipe.revise == "redraft" and (recipe.refine_prompt or not base.passed)
    if redrafts or prompts.holds(recipe.refine_prompt, "response"):
        return [*opening, say("user", request), *tool_turns]
    return [*opening, say("user", task), *tool_turns, say("assistant", base.text), say("user", request)]


def _polish_request(run: Run, critique: str) -> str:
    length = len(words(first_passing(run).text))
    if _polish_template(run) == "tighten":
        most = max(_TIGHT_WORDS, round(length * _TIGHT_SHARE, -1))
    else:
        most = max(length + _POLISH_WORDS, round(length * _POLISH_GROWTH, -1))
    return prompts.fill(run.recipe.template(_polish_template(run)), critique=critique, most=f"{most:.0f}")


def _polish_template(run: Run) -> str:
    has_the_facts = any(plan.request == "writing" for plan in run.all(Planned))
    is_own = "polish" in prompts.reworded(run.recipe.templates)
    return "tighten" if has_the_facts and run.recipe.writer_style.brief and not is_own else "polish"


def asks_for_tags(run: Run, iteration: int) -> bool:
    """The user's own wording is sent as written, and JSON of a schema has no room for remarks."""
    recipe = run.recipe
    template: str = "second_answer" if _answer_to_show(run, iteration) else recipe.revise or "edit"
    template = _polish_template(run) if run.passed else template
    is_own = recipe.refine_prompt or template in prompts.reworded(recipe.templates)
    return iteration > 1 and not is_own and run.started.answer_schema is None


def _asked(run: Run) -> str:
    """The schema is spelt out too, as not every endpoint enforces one."""
    asked, schema = run.started.with_context(run.question), run.started.answer_schema
    if schema is None:
        return asked
    return prompts.fill(
        run.recipe.template("schema"), question=asked, schema=json.dumps(schema, ensure_ascii=False)
    )


def _with_context(run: Run, task: str) -> str:
    started = run.started
    if started.passages and run.recipe.writer_passages:
        passages = numbered(started.passages, run.recipe.writer_style.cites)
        task = prompts.fill(run.recipe.template("passages"), passages=passages, question=task)
    if started.lessons:
        lessons = "\n".join(f"- {lesson.text}" for lesson in started.lessons)
        task = prompts.fill(run.recipe.template("lessons"), lessons=lessons, question=task)
    return task


def _critique(run: Run, iteration: int) -> str:
    editing, style = run.recipe.revise == "edit", run.recipe.writer_style
    first, *later = _drafts_heard(run, iteration)
    lines = _lines(run, first, quote=editing)
    more = [line for draft in later for line in _lines(run, draft, quote=False) if line not in lines]
    if more and editing:
        lines.append("A later attempt was no better. Avoid its faults too:")
    # Also one that the writer has seen: without it here, a small writer repeats its wrong figure.
    cited = (finding.passage for _, _, finding in answered_by(run, iteration))
    sources = [f"Source{f' ({p.citation})' if style.cites else ''}: {p.text}" for p in cited if p]
    return "\n".join(dict.fromkeys([*lines, *more, *sources]))


def _lines(run: Run, draft: Draft, *, quote: bool) -> list[str]:
    """A synthesis stands in for its critic's findings. A small model is told only what to do, and which claim."""
    findings, explains = draft.advice, run.recipe.writer_style.explains
    merged = {
        e.critic for e in run.all(Synthesized) if e.iteration == draft.iteration and not draft.commented
    }
    on_claims = {critic.name for critic in run.recipe.critics if critic.needs_documents}
    lines = [
        f"- {finding.as_line(quote=quote)}"
        if explains or verdict.critic in on_claims or not finding.fix
        else f"- {finding.fix}"
        for verdict, finding in findings
        if not (draft.synthesis and verdict.critic in merged)
    ]
    return [draft.synthesis, *lines] if draft.synthesis and len(lines) < len(findings) else lines
