"""A panel of personas, then one synthesis of their views."""

from contextlib import suppress

from reflection.core.events import Synthesized
from reflection.core.verdict import Verdict
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.errors import ModelError
from reflection.models.client import Request
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import Ensemble


async def critique(case: Case, critic: Ensemble) -> None:
    await together(
        judge_point(case, critic, persona, "persona") for persona in critic.personas[: critic.size]
    )
    views = [verdict for verdict in case.verdicts if verdict.score is not None]
    if case.draft.synthesis or all(verdict.passed for verdict in views):
        return
    template = critic.synthesis_prompt or case.template("synthesis")
    prompt = case.fill(template, critique="\n".join(map(_view, views)))
    slot, model = case.slot("(synthesis)"), judge_model(case.run.recipe, critic.model)
    # Without a synthesis the writer gets the personas' own findings; the failed call is on record.
    with suppress(ModelError):
        call = await case.caller.ask(slot, model, Request([{"role": "user", "content": prompt}]), whole=True)
        case.caller.journal.add(Synthesized(**slot._asdict(), text=call.reply.strip()))


def _view(verdict: Verdict) -> str:
    findings = "".join(f"\n  - {finding.as_line(quote=True)}" for finding in verdict.findings)
    return f"- {verdict.aspect} ({verdict.shown}): {verdict.reason}{findings}"
