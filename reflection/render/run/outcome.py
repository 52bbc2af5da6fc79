"""The first answer beside the returned one, and the findings that lie between them."""

from reflection.core.draft import Draft
from reflection.core.verdict import Finding, Verdict
from reflection.loop import feedback
from reflection.render import html, prose, story
from reflection.render.run import evidence
from reflection.render.run.review import TONES
from reflection.runs.run import Run
from reflection.text.phrases import counted

_IN_VIEW = 3


def card(run: Run) -> str:
    if run.answer is None:
        return html.card(html.label("Answer") + html.small("There is no draft."))
    first = run.drafts[0] if run.drafts else None
    review = run.review
    signed = (
        " ".join(filter(None, [review.reviewer and f"By {review.reviewer}.", review.note])) if review else ""
    )
    title = html.row(html.label("Answer"), html.small(_source(run)), state(run))
    if first and first.text != run.answer:
        before, after = prose.before_and_after(first.text, run.answer, quotes(first))
        opening = html.row(html.label("First answer"), html.small("as given" if first.given else "draft 1"))
        body = html.pair(opening + before, title + after + html.small(signed, "p"))
    else:
        body = title + prose.alone(run.answer, quotes(first) if first else ()) + html.small(signed, "p")
    return html.card(body + caught(run), "rs-outcome")


def teaser(run: Run) -> str:
    """A run that mended its first draft, in a few lines."""
    first = run.drafts[0]
    before, after = prose.before_and_after(first.text, run.answer or "", quotes(first), strike=False)
    verdicts, finding = story.problems(first)[0]
    if cited := finding.passage:  # without its heading
        finding = finding.model_copy(
            update={"passage": cited.model_copy(update={"text": cited.text.splitlines()[-1]})}
        )
    asked = html.row(html.label("Question"), html.bold(run.question))
    sides = html.pair(html.label("Without reflection") + before, html.label("With reflection") + after)
    return html.tag(
        "div", asked + sides + listed([problem(run, verdicts, finding, "✓ Caught", "good")]), "rs-teaser"
    )


def quotes(draft: Draft) -> tuple[str, ...]:
    return tuple(finding.quote for _, finding in story.problems(draft) if finding.quote)


def state(run: Run) -> str:
    if run.review:
        return html.chip(run.review.outcome.capitalize(), TONES[run.review.outcome])
    return html.chip("Waits for your review", "warn") if run.state == "awaiting_review" else ""


def caught(run: Run) -> str:
    """What is still wrong with the best draft, then what was wrong with the first and is mended."""
    best = run.best_draft
    if best is None:
        return ""
    passing = {(verdict.critic, verdict.aspect) for verdict in best.verdicts if verdict.passed}
    still = "✗ Open" if run.answer == run.output else f"✗ In draft {best.iteration}"
    lines = [problem(run, *one, still, "bad") for one in story.problems(best)] + [
        problem(run, verdicts, finding, "✓ Fixed", "good")
        for verdicts, finding in story.problems(run.drafts[0])
        if all((verdict.critic, verdict.aspect) in passing for verdict in verdicts)
    ]
    for draft in run.drafts:
        if draft.comparison:
            won = draft.comparison.won
            heard = feedback.answered_by(run, draft.iteration)
            lines += [
                problem(run, [], finding, "↑ Suggested" if won else "Tried", "good" if won else "plain")
                for _, _, finding in heard
            ]
    results = "".join(html.small(story.comparison(draft), "p") for draft in run.drafts if draft.comparison)
    return listed(lines) + results


def listed(lines: list[str]) -> str:
    more = lines[_IN_VIEW:]
    rest = html.folded(f"{counted(len(more), 'more finding')}", "".join(more), "rs-fold") if more else ""
    return html.tag("div", "".join(lines[:_IN_VIEW]) + rest, "rs-caught") if lines else ""


def problem(run: Run, verdicts: list[Verdict], finding: Finding, standing: str, tone: html.Tone) -> str:
    names = ", ".join(dict.fromkeys(story.aspect_name(run, verdict) for verdict in verdicts))
    said = (
        f"{html.bold(names)} {html.escape(finding.problem or finding.fix)}{evidence.passage(finding.passage)}"
    )
    return html.tag("div", html.chip(standing, tone) + f'<div dir="auto">{said}</div>', "rs-problem")


def _source(run: Run) -> str:
    if run.answer != run.output:
        return "the reviewer's text"
    borrowed = ", the critic's own" if run.best_draft and run.best_draft.borrowed else ""
    return f"draft {run.best} of {len(run.drafts)}{borrowed}"
