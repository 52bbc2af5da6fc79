"""The Planted faults view: what the critics catch, for teams with no labels."""

import streamlit as st

from reflection.lab.tuning import planted_faults, sources, trials
from reflection.lab.tuning.agreement import Outcomes, percent
from reflection.lab.tuning.planted_faults import Catch, Kind, Share
from reflection.lab.tuning.planting import KINDS
from reflection.lab.tuning.trials import Sample, Trial
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.viewer.prompts import trial_parts as parts
from reflection.viewer.prompts.trial_parts import About
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame

_VIEW = "faults"
_FILE, _APPROVED, _PASSED = "A file", "Approved answers", "Drafts that passed"


def show(bench: Bench) -> None:
    with frame.errors_shown():
        _form(bench)
    parts.follow(_VIEW, _results)


def _form(bench: Bench) -> None:
    frame.small(
        "Each good answer is broken in up to six known ways. A good critic fails those, and passes the rest."
    )
    with st.container(horizontal=True, gap="medium"):
        source = parts.choose("Good answers from", [_PASSED, _APPROVED, _FILE], "faults-source")
        recipes, titles = parts.contenders(bench, _VIEW, alone="Nothing", suggest=False)
        limit = parts.at_most("faults-rows", 20)
    if answers := _answers(source, limit):
        planted = planted_faults.plant_all(answers[:limit])
        trial = Trial(planted_faults.samples(planted), recipes, trials.judge, About(titles, planted))
        parts.offer(_VIEW, "Plant faults and judge", trial)


def _answers(source: str, limit: int) -> list[Sample] | None:
    if source == _FILE:
        label = "A table with a question and a good answer in each row"
        return parts.uploaded(label, "faults-file", ("question", "draft"), sources.read_good_answers)
    if source == _APPROVED:
        found = [row.sample for row in sources.from_reviews().rows if row.good]
        cure = "Approve some runs on Review"
    elif found := sources.stored_drafts(limit, passed=True):
        frame.small("A critic passed these before, so expect fewer false alarms than on fresh answers.")
        return found
    else:
        cure = "Ask some questions on Reflect"
    if not found:
        frame.notice(f"There are no such answers yet. {cure}, or upload a file.")
    return found


def _results(trial: Trial) -> None:
    found = [
        planted_faults.catch(trial.about.data, trial.outcomes(place)) for place in range(len(trial.recipes))
    ]
    new = found[-1]
    parts.headline(new.sentence)
    if new.caution:
        frame.notice(new.caution, "warn")
    rows = [
        [_name(kinds[0]), *(_share(kind.caught, kind.caught_alone) for kind in kinds)]
        for kinds in zip(*(catch.kinds for catch in found), strict=True)
    ]
    alarms = html.bold("False alarms") + html.small("on the untouched answers", "p")
    rows.append([alarms, *(_share(catch.false_alarms) for catch in found)])
    table = html.table(["Fault", *trial.about.titles], rows)
    st.html(
        html.card(
            html.label("Share caught, with 95% intervals") + table + html.small(planted_faults.BY_CODE, "p"),
            "rs-rates",
        )
    )
    _misses(new, trial.outcomes(-1), trial.id)


def _name(kind: Kind) -> str:
    skipped = f"{kind.skipped:,} skipped: it can't be planted there" if kind.skipped else ""
    return html.bold(KINDS[kind.name][0]) + html.small(skipped, "p")


def _share(share: Share, alone: Share | None = None) -> str:
    if not share.rate:
        return "–"
    bar = f'<span class="rs-bar"><i style="width:{share.rate.mean:.0f}%"></i></span>'
    counts = f"{share.failed:,} of {share.total:,}"
    if alone and 0 < alone.total < share.total:
        counts += f"; {alone.failed:,} of {alone.total:,} where the untouched answer passed"
    return html.escape(percent(share.rate)) + bar + html.small(counts)


def _misses(found: Catch, outcomes: Outcomes, key: str) -> None:
    def card(item: tuple[str, Sample, Sample]) -> str:
        title, original, judged = item
        text = html.label("Answer") + diff_html.inline(diff(original.answer, judged.answer))
        verdicts = parts.judgement("Verdicts", outcomes[judged])
        return parts.question(original, html.chip(title, "warn")) + html.pair(text, verdicts)

    missed = [(KINDS[kind.name][0], *pair) for kind in found.kinds for pair in kind.missed]
    if items := [*missed, *(("False alarm", sample, sample) for sample in found.alarmed)]:
        st.subheader("Missed faults and false alarms", anchor=False)
        parts.paged(items, card, key)
