"""A revision is the answer alone: what the writer puts between the tags that it is asked for."""

import re

from reflection.loop import feedback
from reflection.runs.run import Run

OPENING, CLOSING = "<new_answer>", "</new_answer>"


def between_tags(reply: str) -> str:
    """A reply with no tags is taken whole. A remark may name the tags, so the longest part between them counts."""
    parts = re.findall(f"{OPENING}((?:(?!{OPENING}).)*?)(?:{CLOSING}|\\Z)", reply, re.DOTALL | re.IGNORECASE)
    closed = re.findall(f"{OPENING}((?:(?!{OPENING}).)*?){CLOSING}", reply, re.DOTALL | re.IGNORECASE)
    answer: str = max(closed or parts or [reply.partition(CLOSING)[0]], key=len)
    return re.sub(r"\A\s*\n|\A (?! )", "", answer).rstrip()


def fallback_answer(run: Run, text: str, iteration: int) -> str | None:
    """The critic's own answer, in place of a revision that only copies a draft."""
    written = {draft.text.strip() for draft in run.drafts}
    has_own_voice = (
        run.recipe.writer_prompt or run.started.own_writer or run.started.answer_schema is not None
    )
    if has_own_voice or text.strip() not in written:
        return None
    own = feedback.second_answer(run, iteration)
    return None if own in written else own
