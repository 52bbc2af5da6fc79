"""Each version's held-out agreement on each label set, and the rows that it fixed and broke."""

import streamlit as st

from reflection.lab.tuning import comparing
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.scores import standing
from reflection.lab.tuning.scores.agreement import percent
from reflection.lab.tuning.scores.standing import Standing, Version
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.render import html
from reflection.render.version_chart import agreement_by_version
from reflection.text.phrases import counted
from reflection.viewer.prompts import cards, following
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame, identity


def show(bench: Bench, labels: LabelSet | None) -> None:
    if labels is None:
        frame.small("Add a label set, to see each version's score on it.")
        return
    others = [label_sets.load(entry.id) for entry in label_sets.listed() if entry.id != labels.id]
    sets = [labels, *others]
    versions = standing.over_versions(bench.saved.name, sets, identity.rights())
    scored = [n for n in range(len(sets)) if any(version.on_sets[n].held_out for version in versions)]
    st.html(html.label("Agreement with held-out labels, with 95% intervals"))
    if scored:
        lines = {
            sets[n].name: [(s := one.on_sets[n].held_out) and s.agreement for one in versions] for n in scored
        }
        figure = agreement_by_version([version.recipe.version or 0 for version in versions], lines)
        chart, table = st.columns(2, gap="large")
        chart.plotly_chart(figure, config={"displayModeBar": False}, height=figure["layout"]["height"])
        rows = (
            _row(version, before, scored)
            for version, before in zip(versions, [None, *versions], strict=False)
        )
        table.html(html.tag("div", html.table(["Version", *lines], reversed(list(rows))), "rs-wide"))
    _offer_to_score(versions, labels)
    opened = next(
        (n for n, version in enumerate(versions) if version.recipe.version == bench.saved.version), 0
    )
    if opened:
        _changed_rows(versions[opened - 1].on_sets[0], versions[opened].on_sets[0])


def _row(version: Version, before: Version | None, scored: list[int]) -> list[str]:
    def cell(now: Standing, earlier: Standing | None) -> str:
        if not now.held_out:
            return "–"
        counts = ""
        if earlier and earlier.held_out:
            fixed, broken = comparing.fixed_and_broken(now.labels.held_out, earlier.outcomes, now.outcomes)
            counts = f"fixed {len(fixed):,}, broke {len(broken):,}"
        return html.escape(percent(now.held_out.agreement)) + html.small(counts, "p")

    cells = (cell(version.on_sets[n], before.on_sets[n] if before else None) for n in scored)
    return [html.bold(str(version.recipe.version)), *cells]


def _offer_to_score(versions: list[Version], labels: LabelSet) -> None:
    """Versions that judge alike are judged once."""
    on_open = ((version.recipe, version.on_sets[0]) for version in versions)
    waiting = {
        one.judge: recipe
        for recipe, one in on_open
        if one.judge and len(one.outcomes) < len(set(labels.samples))
    }
    last = following.current(TRIAL, labels)
    if not waiting or (last and last.state == "running"):
        return
    trial = standing.trial_on(labels, labels.samples, list(waiting.values()), identity.rights())
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Score every version", key=f"score-{last and last.id}", icon=":material/gavel:")
        size = f"{counted(len(waiting), 'version')} on “{labels.name}”"
        frame.small(f"{size}: about {counted(trial.new_calls(), 'new call')}.")
    if clicked:
        following.start(trial, labels, [recipe.label for recipe in waiting.values()])


def _changed_rows(before: Standing, now: Standing) -> None:
    fixed, broken = comparing.fixed_and_broken(now.labels.visible, before.outcomes, now.outcomes)
    if fixed or broken:
        with st.expander(
            f"Of the rows in sight, this version fixed {len(fixed):,} and broke {len(broken):,}"
        ):
            cards.paged(
                [*broken, *fixed],
                lambda row: cards.labelled(row, now.outcomes[row.sample], before.outcomes[row.sample]),
                f"changed-{now.judge}",
            )
