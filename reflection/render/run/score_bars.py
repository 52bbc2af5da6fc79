"""Scores by aspect as bars: a chart for slides and narrow columns, which needs no script."""

from reflection.core.draft import Draft
from reflection.core.verdict import Verdict
from reflection.render import html, story
from reflection.runs.run import Run


def bars(run: Run, draft: Draft) -> str:
    """A ring shows where the first draft stood, and a tick the pass mark."""
    first = {(v.critic, v.aspect): v.score for v in run.drafts[0].verdicts} if draft.iteration > 1 else {}
    rows = "".join(_bar(run, v, first.get((v.critic, v.aspect))) for v in draft.verdicts)
    key = html.small(f"Draft {draft.iteration}" + " · ○ draft 1" * bool(first) + " · │ pass mark", "p")
    return html.tag("div", rows, "rs-bars") + key if rows else ""


def _bar(run: Run, verdict: Verdict, before: float | None) -> str:
    sign, word = story.standing(verdict)
    tone = "plain" if verdict.score is None else "good" if verdict.passed else "bad"
    track = f'<i style="width:{verdict.score or 0:.0f}%"></i><u style="left:{verdict.mark:.0f}%"></u>'
    track += "" if before is None else f'<s style="left:{before:.0f}%"></s>'
    value = word if verdict.score is None else story.score(verdict.score)
    return (
        html.tag("span", html.escape(story.aspect_name(run, verdict)))
        + html.tag("div", track, f"rs-track rs-{tone}")
        + html.tag("span", f"{sign} {value}", f"rs-toned rs-{tone}")
    )
