"""The Agreement view: the critics against labels."""

import streamlit as st

from reflection.lab.tuning import sources, trials
from reflection.lab.tuning.agreement import Agreement, Outcomes, against, agreement
from reflection.lab.tuning.sources import Labelled, Labels, Pair
from reflection.lab.tuning.trials import Trial
from reflection.render import html
from reflection.text.phrases import counted
from reflection.viewer.prompts import marks_view
from reflection.viewer.prompts import trial_parts as parts
from reflection.viewer.prompts.trial_parts import About
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame

_VIEW = "agreement"
_STORED = {
    "Reviews": (sources.from_reviews, "Approve, override or reject some runs on Review"),
    "Blind labels": (sources.from_blind_labels, "Label an experiment's answers good or bad"),
    "Blind pairs": (sources.from_blind_pairs, "Pick A or B among an experiment's answers"),
}
_FILE = "A table of question, response, label (good or bad); or of input, output_1, output_2, label (1 or 2)"
_OF_PAIRS = (
    "Each answer of a pair is judged alone. Outside pair accuracy, the better one counts as good and the "
    "other as bad, which is harsh where both are fine."
)


def show(bench: Bench) -> None:
    with frame.errors_shown():
        _form(bench)
    parts.follow(_VIEW, _results)
    marks_view.show()


def _form(bench: Bench) -> None:
    with st.container(horizontal=True, gap="medium"):
        source = parts.choose("Labels from", [*_STORED, "A file"], "agreement-source")
        recipes, titles = parts.contenders(bench, _VIEW, alone="Nothing", suggest=False)
        limit = parts.at_most("agreement-rows", 200)
    if source in _STORED:
        read, cure = _STORED[source]
        if not (labels := read() or None):
            frame.notice(
                f"There are no such labels yet. {cure}, or upload a file. With none, try Planted faults."
            )
    else:
        labels = parts.uploaded(_FILE, "agreement-file", ("question", "draft", "label"), sources.read_labels)
    if labels:
        if len(labels) > limit:
            frame.small(f"Using the first {limit:,} of {len(labels):,} rows.")
        labels = labels.first(limit)
        samples = [row.sample for row in labels.rows]
        parts.offer(_VIEW, "Measure agreement", Trial(samples, recipes, trials.judge, About(titles, labels)))


def _results(trial: Trial) -> None:
    labels: Labels = trial.about.data
    titles, outcomes = trial.about.titles, trial.outcomes(-1)
    *old, new = (agreement(labels, trial.outcomes(n), r.pass_mark) for n, r in enumerate(trial.recipes))
    parts.headline(new.sentence)
    if old:
        frame.notice(against(labels, trial.outcomes(0), trial.outcomes(1), *titles))
    columns = list(zip(*(found.figures() for found in (*old, new)), strict=True))
    rows = [
        [
            html.bold(cells[0][0]),
            *(html.escape(value) + html.small(counts, "p") for _, value, counts in cells),
        ]
        for cells in columns
    ]
    figures = html.label("With 95% intervals") + html.table(["", *titles], rows)
    mark = html.tag("div", html.label("Pass mark") + html.plain(new.mark_sentence), "rs-divided")
    st.html(html.pair(html.card(figures), html.card(_matrix(new) + mark)))
    if labels.pairs:
        frame.small(_OF_PAIRS)
    if labels.skipped:
        frame.small(f"Skipped for an empty cell or a tie: {counted(labels.skipped, 'row')}.")
    _disagreements(new, outcomes, trial.id)


def _matrix(found: Agreement) -> str:
    counts = found.confusion
    right = {count: html.bold(f"{count:,}") for count in counts}
    rows = [
        ["Labelled good", right[counts.good_passed], f"{counts.good_failed:,} " + html.small("false fails")],
        ["Labelled bad", f"{counts.bad_passed:,} " + html.small("false passes"), right[counts.bad_failed]],
    ]
    return html.label("Confusion matrix") + html.table(["", "Passes", "Fails"], rows)


def _disagreements(found: Agreement, outcomes: Outcomes, key: str) -> None:
    def single(row: Labelled) -> str:
        outcome = outcomes[row.sample]
        mark = html.chip("labelled good, but fails" if row.good else "labelled bad, but passes", "warn")
        sides = parts.answer(row.sample, outcome), parts.judgement("Verdicts", outcome)
        return parts.question(row.sample, mark) + html.pair(*sides)

    def pair(both: Pair) -> str:
        better, worse = (
            parts.answer(sample, outcomes[sample], title)
            + html.tag("div", parts.judgement("Verdicts", outcomes[sample]), "rs-divided")
            for sample, title in zip(both, ("Labelled better", "Labelled worse"), strict=True)
        )
        return parts.question(both.better) + html.pair(better, worse)

    st.subheader("Disagreements", anchor=False)

    if found.pairs:
        pairs = {"Pairs ranked wrongly": found.pairs.wrong, "Ties": found.pairs.tied}
        titled = {f"{title} ({len(listed):,})": listed for title, listed in pairs.items()}
        if (
            chosen := parts.choose(
                "Show", [*titled, f"Answers ({len(found.disagreements):,})"], f"{key}-list"
            )
        ) in titled:
            parts.paged(titled[chosen], pair, f"{key}-{chosen}")
            return
    if not found.disagreements:
        frame.small("None.")
    parts.paged(found.disagreements, single, key)
