"""Results as JSON, as text and as CSV."""

from typing import Any

from reflection.lab.experiments import findings
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import ArmDifference, ArmResult, Results, table
from reflection.lab.experiments.stored import Experiment
from reflection.render import story
from reflection.tables import spreadsheets

_COLUMNS = "row question expected arm answer status grade label drafts tokens cost seconds run error"


def overview(experiment: Experiment) -> dict[str, Any]:
    facts = {name: getattr(experiment, name) for name in ("id", "name", "state", "error", "created_at")}
    spent = {"tokens": experiment.spent.tokens, "cost": experiment.spent.cost}
    return {**facts, "rows_done": experiment.steps_done, **spent, "rows": experiment.step_count}


def to_dict(results: Results) -> dict[str, Any]:
    return {
        **overview(results.experiment),
        "headline": findings.headline(results),
        "warnings": [doubt.text for doubt in findings.doubts(results)],
        "details": findings.details(results),
        "grade": results.plan.grade,
        "grade_seen_by_loop": results.plan.grade == "checks",
        "cautions": findings.cautions(results.plan),
        "arms": [_arm(result) for result in results.shown],
        "comparisons": [_comparison(comparison) for comparison in results.comparisons if comparison.rows],
    }


def _arm(result: ArmResult) -> dict[str, Any]:
    mean, low, high = result.quality or (None, None, None)
    return {
        "name": result.arm.name,
        "mean": mean,
        "low": low,
        "high": high,
        "fixed": result.fixed,
        "broken": result.broken,
        **{status: result.count(status) for status in ("graded", "failed", "unscored")},
        "unread_verdicts": result.total("unread"),
        **{name: result.total(name) for name in ("tokens", "calls", "cost", "seconds")},
        "by_iteration": result.curve,
        "enough_drafts": result.enough_drafts,
    }


def _comparison(comparison: ArmDifference) -> dict[str, Any]:
    return {
        "arm": comparison.arm.name,
        "against": comparison.against.name,
        **comparison.difference._asdict(),
        **{name: getattr(comparison, name) for name in ("rows", "wins", "losses", "p")},
        "clear": bool(comparison.direction),
    }


def to_text(results: Results) -> str:
    width = max(len(result.arm.name) for result in results.shown)
    lines = [f"{'arm':{width}}  {'mean (95%)':17} fixed broken failed unscored     tokens  cost"]
    for result in results.shown:
        quality = "{:.0f} ({:.0f} to {:.0f})".format(*result.quality) if result.quality else "–"
        counts = f"{result.fixed:5} {result.broken:6} {result.count('failed'):6} {result.count('unscored'):8}"
        spend = f"{result.total('tokens'):10,}  {story.cost(result.total('cost'))}"
        lines.append(f"{result.arm.name:{width}}  {quality:17} {counts} {spend}")
    state = findings.status(results.experiment)
    notes = [findings.grade_note(results.plan), *findings.cautions(results.plan), state]
    return "\n".join([findings.headline(results), *findings.details(results), "", *lines, "", *notes])


def to_csv(results: Results) -> bytes:
    """One line for each row and arm."""
    rows, labelled = results.experiment.rows(), BlindLabels(results.experiment).as_grades(results).cells
    places = [(number, place) for number in results.cells for place in results.plan.shown]
    cells, labels = (table([given[n][place] for n, place in places]) for given in (results.cells, labelled))
    lines = cells.rename(columns={"run_id": "run"}).assign(
        row=[number for number, _ in places],
        question=[rows[number].question for number, _ in places],
        expected=[rows[number].wanted for number, _ in places],
        arm=[arm.arm.name for arm in results.shown] * results.rows,
        label=labels["grade"].map({100: "good", 0: "bad"}),
        drafts=cells["curve"].map(len).astype("Int64").replace(0, None),
        seconds=cells["seconds"].round(2),
    )
    records: Any = lines.astype(object).where(lines.notna(), None).to_dict("records")
    return spreadsheets.to_csv(_COLUMNS.split(), records)
