"""A run in plain words, the same on the page and in the terminal."""

import math
import re

from reflection.core import prompts
from reflection.core.draft import Draft
from reflection.core.verdict import Finding, Verdict
from reflection.loop.stopping import spent_budget
from reflection.models.profiles import profile_for
from reflection.recipes.recipe import Recipe
from reflection.render import notes
from reflection.runs.run import Run, Usage
from reflection.text.phrases import counted, excerpt

_PLAIN_NAMES = {
    ("checks", "include"): "required words",
    ("checks", "exclude"): "banned words",
    ("checks", "max_words"): "word limit",
    ("checks", "max_chars"): "character limit",
    ("checks", "exclude_chars"): "banned characters",
    ("grounding", "figures"): "figures with a source",
    ("grounding", "claims"): "claims with a source",
}
STOP_LABELS = {
    "approved": "Passed",
    "critic_failed": "Critic failed",
    "max_iterations": "Reached the cap",
    "no_change": "Writer repeated itself",
    "plateau": "Stopped improving",
    "budget": "Budget spent",
    "cancelled": "Stopped",
    "error": "Error",
}


def headline(run: Run) -> str:
    """One sentence: what reflection did, or why it stopped."""
    count = len(run.drafts)
    if run.stop_reason is None:
        return _in_progress(run)
    if run.stop_reason == "approved":
        return _passed(run)
    stopped = run.stop_reason == "cancelled"
    if not count:
        return "Stopped before the first draft was done." if stopped else "No draft was written."
    if stopped and run.drafts[-1].commented and run.review:
        return f"A person ended the run at draft {count}, which had not passed."
    why = {
        "critic_failed": "a critic gave no usable verdict",
        "max_iterations": f"the cap of {counted(run.recipe.max_iterations, 'draft')} was reached",
        "no_change": "the writer repeated itself",
        "plateau": "the drafts stopped improving",
        "budget": f"the {spent_budget(run) or 'time'} budget was spent",
        "cancelled": "the run was stopped",
        "error": "an error ended the run",
    }[run.stop_reason]
    return f"No draft passed: {why}." + (f" Draft {run.best} is the best." if count > 1 else "")


def _in_progress(run: Run) -> str:
    count = len(run.drafts)
    if run.paused:
        return f"Paused for you after the critique of draft {count}."
    if count and not run.drafts[-1].critiqued:
        return f"The critics are judging draft {count}."
    if count and run.drafts[-1].lost:
        return f"The critic is comparing draft {count} with the one before."
    return f"The writer is working on draft {count + 1}."


def _passed(run: Run) -> str:
    count, fixed = len(run.drafts), notes.fixed(run)
    verb, revisions = "passed, unverified," if run.unverified else "passed", counted(count - 1, "revision")
    if tries := [draft for draft in run.contenders() if draft.comparison and not draft.commented]:
        return _polished(run, tries, fixed)
    if count == 1:
        return f"The first draft {verb} with no revision."
    if fixed:
        return f"Fixed {counted(fixed, 'problem')} in {revisions}{', unverified' * run.unverified}."
    return f"Draft {count} {verb} after {revisions}."


def _polished(run: Run, tries: list[Draft], fixed: int) -> str:
    opening = f"Fixed {counted(fixed, 'problem')}" if fixed else "The first draft passed"
    opening = opening if fixed or tries[0].revises == 1 else f"Draft {tries[0].revises} passed"
    if run.best == tries[0].revises:
        return f"{opening}. Draft {tries[0].iteration} tried to improve on that, but draft {run.best} stays the best."
    return f"{opening}, and after polishing, draft {run.best} wins."


def comparison(draft: Draft) -> str:
    """Which of a polished draft and the one before it won, and why."""
    if not (found := draft.comparison):
        return ""
    result = f"wins against draft {found.against}" if found.won else f"does not replace draft {found.against}"
    return f"Draft {draft.iteration} {result}. {found.why}"


def strategy(recipe: Recipe) -> str:
    return " + ".join(critic.plain_name() for critic in recipe.critics)


def fault_name(run: Run, verdict: Verdict, finding: Finding) -> str:
    if verdict.critic == "grounding":
        status = {claim.quote: claim.status for claim in verdict.claims}.get(finding.quote, "contradicted")
        if verdict.score is None or verdict.passed:
            return "Against your documents"
        if finding.passage and status == "contradicted":
            return f"Contradicts {finding.passage.file}"
        return "Not in your documents"
    name = aspect_name(run, verdict)
    return name[:1].upper() + name[1:]


def in_doubt(run: Run) -> str:
    """What may be wrong with the best draft, if anything."""
    found = run.best_draft.open_findings if run.best_draft else []
    names = " · ".join(dict.fromkeys(fault_name(run, *pair) for pair in found))
    return names and f"In doubt: {names}."


def why_unverified(run: Run) -> str:
    """With the miss rate, if the judging was set up just as when that was measured."""
    recipe = run.recipe
    profile, usual = profile_for(recipe.critic), Recipe()
    is_usual = (recipe.critics, recipe.pass_mark) == (usual.critics, usual.pass_mark)
    is_measured = is_usual and recipe.setup.profile == profile
    said = "This pass rests only on the opinion of a small model."
    if is_measured and (found := profile.measured) and not prompts.reworded(recipe.judging["templates"]):
        missed = f"{found.rows - found.caught} of {found.rows} plain faults"
        return f"{said} This critic missed {missed} in a test, and misses more subtle ones."
    return f"{said} How often this critic misses a fault has not been measured."


def why_doubt(run: Run) -> str | None:
    """Why a person should look at this run."""
    draft = run.best_draft
    if not draft or not (run.needs_help or draft.unchecked):
        return None
    if not run.needs_help:
        quotes = [f"“{excerpt(one.quote, 60)}”" for one in draft.unchecked]
        more = f" and {len(quotes) - 4:,} more" if len(quotes) > 4 else ""
        return f"Confidence is not high, as code could not check {', '.join(quotes[:4])}{more}."
    silent = [verdict.reason for verdict in run.drafts[-1].unscored]
    if run.stop_reason == "critic_failed" and silent:
        return f"Confidence is low, as a verdict is missing. {silent[0]}"
    return f"Confidence is low: {'; '.join(draft.doubts[:4]) or 'the score is under 50'}."


def disagreement(draft: Draft) -> str | None:
    panel = [one for one in draft.verdicts if one.critic == "ensemble" and one.score is not None]
    passing = [f"{verdict.aspect} ({shown(verdict)})" for verdict in panel if verdict.passed]
    failing = [f"{verdict.aspect} ({shown(verdict)})" for verdict in panel if not verdict.passed]
    if not (passing and failing):
        return None
    return f"The panel disagrees. For: {', '.join(passing)}. Against: {', '.join(failing)}."


def standing(verdict: Verdict) -> tuple[str, str]:
    """A sign and a word, so that colour is never the only cue."""
    if verdict.score is None:
        return "?", "unscored"
    return ("✓", "passes") if verdict.passed else ("✗", "fails")


def shown(verdict: Verdict) -> str:
    """Every score on the one scale of 0 to 100. A count, such as 5 of 8 words, or a word stays as it is."""
    if verdict.score is None:
        return "unscored"
    is_scale = verdict.source != "code" and re.search(r"\d/\d|%|of 100$", verdict.shown)
    return score(math.floor(verdict.score)) if is_scale or not verdict.shown else verdict.shown


def reason(verdict: Verdict) -> str:
    """A verdict's reason, unless its findings say the same."""
    repeated = verdict.reason == " ".join(finding.problem for finding in verdict.findings)
    return "" if repeated or (verdict.source == "code" and verdict.findings) else verdict.reason


def score_change(run: Run) -> str:
    first, best = (run.drafts[0].score if run.drafts else None), run.self_score
    return score(best) if run.best in (None, 1) else f"{score(first)} → {score(best)}"


def blocking_change(run: Run) -> str:
    """Checks and principles are outside the score when there are other critics, so they are counted beside it."""
    best = run.best_draft
    rules = [verdict for verdict in best.counted if verdict.blocking] if best else []
    if not rules:
        return ""
    first = sum(verdict.blocking and verdict.passed for verdict in run.drafts[0].counted)
    before = f"{first} → " if len(run.drafts) > 1 else ""
    return f"rules met: {before}{sum(verdict.passed for verdict in rules)} of {len(rules)}"


def score(value: float | None) -> str:
    """Never rounded up to 100: that would look like a met check."""
    if value is None:
        return "–"
    return "99" if 99 < value < 100 else f"{value:.0f}"


def cost(dollars: float | None) -> str:
    if dollars is None:
        return "unknown"
    if 0 < dollars < 0.0001:
        return "under $0.0001"
    return "$0" if dollars == 0 else f"${dollars:.4f}" if dollars < 1 else f"${dollars:,.2f}"


def price(dollars: float | None) -> str:
    """Of work that is yet to be done."""
    return "price unknown" if dollars is None else cost(dollars) if dollars else "free"


def spent(usage: Usage) -> str:
    return f"{usage.tokens:,} tokens in {counted(usage.calls, 'call')}, cost {cost(usage.cost)}"


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((minutes, "min"), (rest, "s")) if count)


def aspect_name(run: Run, verdict: Verdict) -> str:
    """With its critic, where two critics judge an aspect of one name."""
    shared = sum(verdict.aspect in run.aspects(critic) for critic in run.recipe.critics) > 1
    spaced = verdict.aspect.replace("_", " ") if verdict.critic == "checks" else verdict.aspect
    name = _PLAIN_NAMES.get((verdict.critic, verdict.aspect), spaced)
    return f"{name} ({verdict.critic})" if shared else name


def recording(recipe: Recipe, tries: int) -> str:
    picked = f"picked from {tries} tries" if tries > 1 else "the only try"
    return f"A recording of {model_name(recipe.writer.model or '')}, unedited, {picked}."


def model_name(model: str) -> str:
    """Without its publisher or folder."""
    return model.replace("\\", "/").rsplit("/", 1)[-1]
