"""A run told in slides of one idea each."""

from reflection.core.draft import Draft
from reflection.render import diff_html, html, prose, story
from reflection.render.diff import changed_words, is_rewrite
from reflection.render.run import outcome, overview, score_bars, timeline
from reflection.runs.run import Run
from reflection.text.phrases import counted


def slides(run: Run, about: str = "") -> list[str]:
    found = [
        _slide("Someone asks a question.", html.plain(run.question, "rs-asked") + html.small(about, "p"))
    ]
    for draft in run.drafts:
        found.append(_revised(run, draft) if draft.revises else _written(run, draft))
        found += [_judged(run, draft)] * bool(draft.verdicts)
    if run.review_reason and not run.passed:
        found.append(_handed_over(run))
    return [*found, _closing(run, about)]


def _slide(caption: str, body: str) -> str:
    return html.tag("section", html.tag("p", html.escape(caption), "rs-caption") + body, "rs-slide")


def _written(run: Run, draft: Draft) -> str:
    blind = run.started.passages and not run.recipe.writer_passages
    caption = f"The writer drafts an answer{', without having seen the documents' if blind else ''}."
    return _slide(
        "The run starts from this given answer." if draft.given else caption,
        html.card(prose.alone(draft.text)),
    )


def _revised(run: Run, draft: Draft) -> str:
    assert draft.revises
    old = run.drafts[draft.revises - 1].text
    pieces, _ = timeline.changes(old, draft.text)
    removed, added = changed_words(pieces)
    did = f"takes out {counted(removed, 'word')} and puts in {added}"
    did = "writes the answer afresh" if is_rewrite(pieces) else did if removed or added else "changes no word"
    caption = (
        "The revision is of no use, so the critic's own answer stands in."
        if draft.borrowed
        else f"The writer {did}."
    )
    return _slide(caption, html.card(diff_html.inline(pieces)))


def _judged(run: Run, draft: Draft) -> str:
    found = story.problems(draft)
    if not found or draft.comparison:
        result = "passes" if draft.passed else "can't pass, as a critic gave no usable verdict"
        better = outcome.listed(
            [outcome.problem(run, [], one, "Could be better", "plain") for one in draft.suggestions or ()]
        )
        caption = story.comparison(draft) or f"Draft {draft.iteration} {result}."
        return _slide(caption, html.card(score_bars.bars(run, draft) + better))
    lines = outcome.listed([outcome.problem(run, *one, "✗", "bad") for one in found])
    split = html.small(story.disagreement(draft) or "", "p")
    return _slide(
        f"The critics find {counted(len(found), 'problem')} in draft {draft.iteration}.",
        html.card(prose.alone(draft.text, outcome.quotes(draft)) + lines + split),
    )


def _handed_over(run: Run) -> str:
    review = run.review
    decided = html.row(outcome.state(run), html.small(review.reviewer if review else ""))
    said = prose.alone(review.text) + html.small(review.note, "p") if review else ""
    return _slide("No draft passed, so a person has the last word.", html.card(decided + said))


def _closing(run: Run, about: str) -> str:
    first, answer = next(iter(run.drafts), None), run.answer or ""
    before, after = prose.before_and_after(
        first.text if first else "", answer, outcome.quotes(first) if first else (), strike=False
    )
    by_hand = ", and a person" if run.answer != run.output else ""
    sides = html.pair(
        html.card(html.label("Without reflection") + before),
        html.card(html.label(f"With reflection{by_hand}") + after, "rs-with"),
    )
    price = html.tag("p", "The price of the whole run: " + " · ".join(overview.spend(run)), "rs-facts")
    caveat = html.small(story.why_unverified(run), "p") if run.unverified else ""
    return _slide(
        story.headline(run),
        html.plain(run.question, "rs-question") + sides + price + html.small(about, "p") + caveat,
    )
