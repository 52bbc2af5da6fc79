"""A revision is the answer alone. One that talks about its critique is tidied, replaced or ruled out."""

import regex

from reflection.core.draft import ANSWER_ALONE, LOOP
from reflection.core.events import Judged
from reflection.core.run import Run
from reflection.core.verdict import Finding, Verdict
from reflection.loop import feedback
from reflection.text.words import find_quote, words

_ANNOUNCEMENT = regex.compile(
    r"\A[^\n]{0,60}\b(?:revised|corrected|updated|improved) (?:answer|response|version)\b[^\n]{0,60}:\**\s+(?=\S)",
    regex.I,
)
_ABOUT_THE_CRITIQUE = regex.compile(
    r"\b(?:(?:my|the) (?:previous|earlier|initial|original|revised|corrected) (?:answer|response|draft)"
    r"|the main fault|(?:as|based on|following) the (?:critique|critics?(?= (?:noted|pointed))))\b",
    regex.I,
)
_ECHO_WORDS = 4  # a shorter fix may be just the words that the answer needs


def tidied(run: Run, text: str) -> str:
    """Without an opening such as “Here is the revised answer:”."""
    found = _ANNOUNCEMENT.match(text) if _applies(run) else None
    return text[found.end() :] if found and not _was_there(run, found[0]) else text


def leak(run: Run, text: str, iteration: int) -> str | None:
    """The words of a revision that are about its critique. In any language, an echo of our own words is one."""
    if not _applies(run):
        return None
    ours = [f.fix for _, verdict, f in feedback.answered_by(run, iteration) if verdict.odds is not None]
    spans = (find_quote(text, said) for said in ours if len(words(said)) >= _ECHO_WORDS)
    echoes = (text[slice(*span)] for span in spans if span)
    remarks = (*_ABOUT_THE_CRITIQUE.findall(text), *echoes)
    return next((remark for remark in remarks if not _was_there(run, remark)), None)


def stand_in(run: Run, text: str, iteration: int) -> str | None:
    """The judge's own answer, in place of a revision that leaks or only copies a draft."""
    written = {draft.text.strip() for draft in run.drafts}
    has_own_voice = (
        run.recipe.writer_prompt or run.started.own_writer or run.started.answer_schema is not None
    )
    if has_own_voice or not (text.strip() in written or leak(run, text, iteration)):
        return None
    own = feedback.second_answer(run, iteration)
    return None if own in written else own


def ruling(run: Run) -> Judged | None:
    """A blocking verdict on the latest draft, if it leaks."""
    draft = run.drafts[-1]
    quote = leak(run, draft.text, draft.iteration) if draft.revises and not draft.given else None
    if quote is None:
        return None
    fix = "Give the answer alone, with no remarks on earlier answers or on changes."
    verdict = Verdict(
        critic=LOOP,
        aspect=ANSWER_ALONE,
        score=0,
        shown="talks about the critique",
        findings=(Finding(quote=quote, problem="This is about the critique, not the question.", fix=fix),),
        source="code",
        blocking=True,
    )
    return Judged(iteration=draft.iteration, critic=LOOP, aspect=ANSWER_ALONE, verdict=verdict)


def _applies(run: Run) -> bool:
    """The user's own wording may ask for remarks on the changes."""
    recipe = run.recipe
    reworded = recipe.templates.keys() & {"edit", "redraft", "second_answer"}
    return bool(run.drafts) and not (recipe.refine_prompt or reworded)


def _was_there(run: Run, remark: str) -> bool:
    """Then it belongs to the subject, and not to the loop."""
    started = run.started
    texts = [
        run.question,
        run.drafts[0].text,
        *started.evidence.values(),
        *(passage.text for passage in started.passages),
    ]
    return any(remark.strip().casefold() in text.casefold() for text in texts)
