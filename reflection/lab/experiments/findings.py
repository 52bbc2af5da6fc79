"""An experiment in plain sentences."""

from typing import NamedTuple

from reflection.lab.experiments.plan import Arm, Plan
from reflection.lab.experiments.results import FEWEST_ROWS, ArmDifference, ArmResult, Results
from reflection.lab.experiments.stored import Experiment
from reflection.lab.grading.grades import BY_EXPECTED
from reflection.lab.statistics import Interval
from reflection.render import story
from reflection.service.runs.estimate import Estimate
from reflection.text.phrases import counted

STATES = {
    "running": "Running",
    "done": "Done",
    "cancelled": "Cancelled",
    "capped": "Stopped at its spending cap",
    "error": "Stopped by an error",
}
_GRADES = {
    "exact": "Graded by whether the answer is exactly the expected one, which the loop never saw.",
    "contains": "Graded by whether the answer contains the expected one, which the loop never saw.",
    "number": "Graded by whether the answer's final number is the expected one, which the loop never saw.",
    "choice": "Graded by whether the answer picks the expected option, which the loop never saw.",
}
CLEAR_NOTE = (
    f"A difference is clear with {FEWEST_ROWS} rows or more, an interval without 0, and enough rows that changed: "
    "an exact sign test, which is stricter the more recipes there are."
)
_RIVALRY = {1: "is better than", 0: "is not clearly different from", -1: "is worse than"}
_OPPONENTS = {"first": "the first draft", "best-of-n": "fresh drafts"}


def deciding(results: Results) -> ArmDifference:
    """The best recipe against resampling, or with no such baseline against the first draft."""
    best = max(results.recipes, key=lambda result: quality.mean if (quality := result.quality) else -1)
    found = results.against(best.arm, "best-of-n") or results.against(best.arm, "first")
    assert found
    return found


class Doubt(NamedTuple):
    text: str
    voids: bool = False  # nothing can be concluded


def doubts(results: Results) -> list[Doubt]:
    """Why the figures may not mean what they seem to."""
    found, rows = [], counted(results.rows, "row")
    none_read = all(one.total("unread") == one.total("verdicts") > 0 for one in results.recipes)
    for result in results.recipes:
        unread, verdicts = result.total("unread"), result.total("verdicts")
        who = _who(results, result.arm, "of")
        if unread and unread == verdicts:
            text = f"No verdict{who} could be read, so the loop had nothing to act on; check the critic's prompt and model."
            found.append(Doubt(text, none_read))
        elif unread:
            found.append(Doubt(f"{unread:,} of {counted(verdicts, 'verdict')}{who} could not be read."))
    if failed := max(result.count("failed") for result in results.arms):
        found.append(Doubt(f"{failed:,} of {rows} failed, and are left out."))
    if results.by_labels:
        return found
    grades = {grade for result in results.arms for grade in result.grades}
    if unscored := max(result.count("unscored") for result in results.arms):
        text = f"The fixed critic's verdict could not be read on {unscored:,} of {rows}."
        found.append(Doubt(text, not grades))
    graded = (cell for row in results.cells.values() for cell in row if cell.grade is not None)
    matched = {any((cell.grade, *cell.curve)) for cell in graded if cell.has_expected}
    if results.plan.grade in BY_EXPECTED and matched == {False}:
        text = "No answer at all matched the expected one; check the expected column and the way of grading."
        found.append(Doubt(text, 100 not in grades))
    elif results.plan.grade == "checks" and grades == {0}:
        found.append(Doubt("No answer at all met its checks; see whether they can be met.", True))
    return found


def headline(results: Results) -> str:
    found = doubts(results)
    opening = "This result can't be trusted." if any(doubt.voids for doubt in found) else _finding(results)
    return " ".join([opening, *(doubt.text for doubt in found)])


def _finding(results: Results) -> str:
    comparison = deciding(results)
    if not comparison.rows:
        return "No labels to compare yet." if results.by_labels else "No row has a grade to compare."
    other, who = _OPPONENTS[comparison.against.kind], _who(results, comparison.arm)
    if comparison.direction:
        word, link = ("Helps", "over") if comparison.direction > 0 else ("Hurts", "against")
        return f"{word}{who}: {points(comparison.difference)} {link} {other}, {_price(comparison)}."
    if comparison.rows < FEWEST_ROWS:
        return f"No clear gain over {other}: {counted(comparison.rows, 'row')} can't tell."
    return f"No clear gain over {other}{who}: {points(comparison.difference)}."


def details(results: Results) -> list[str]:
    comparison = deciding(results)
    if not comparison.rows or any(doubt.voids for doubt in doubts(results)):
        return []
    lines = [
        f"{one.arm.name} {_RIVALRY[one.direction]} {one.against.name}: {points(one.difference)}."
        for one in results.comparisons
        if one.against.kind == "recipe" and comparison.arm in (one.arm, one.against)
    ]
    if comparison.against.kind != "first" and (first := results.against(comparison.arm, "first")):
        word = {1: "A clear gain over", 0: "No clear gain over", -1: "A clear loss against"}[first.direction]
        who = _who(results, first.arm)
        lines.append(f"{word} the first draft{who}: {points(first.difference)}, {_price(first)}.")
    return lines + [_cap(one, _who(results, one.arm)) for one in results.recipes if len(one.curve) > 1]


def _who(results: Results, arm: Arm, link: str = "with") -> str:
    """A recipe is named only where there are several."""
    return f" {link} {arm.name}" if len(results.recipes) > 1 else ""


def _cap(result: ArmResult, who: str) -> str:
    if (enough := result.enough_drafts or 1) == len(result.curve):
        return f"Draft {enough}, the last, still added {result.curve[-1] - max(result.curve[:-1]):.1f} points{who}."
    return f"Nothing was gained beyond {counted(enough, 'draft')}{who}."


def _price(comparison: ArmDifference) -> str:
    return f"for {comparison.token_ratio:.1f} times the tokens"


def points(difference: Interval) -> str:
    mean, low, high = map(round, difference)
    return f"{mean:+} points ({low} to {high})" if mean else f"0 points ({low} to {high})"


def grade_note(plan: Plan, by_labels: bool = False) -> str:
    if by_labels:
        return "Graded by people's blind labels: the share of answers labelled good."
    judge = f"one fixed critic for all answers ({story.model_name(plan.judge.critic.model or 'the default model')})"
    if plan.grade == "judge":
        return f"Graded by {judge}, with a prompt that the loop never saw."
    rest = f" For {counted(plan.judged_rows, 'row')} with none, {judge} decides." if plan.judged_rows else ""
    return _GRADES.get(plan.grade, "Graded by whether the answer meets every check.") + rest


def cautions(plan: Plan, by_labels: bool = False) -> list[str]:
    first, models = plan.recipes[0], {choice.model for r in plan.recipes for choice in (r.writer, r.critic)}
    openings = {(r.writer, r.writer_prompt, r.docs, r.writer_tools) for r in plan.recipes}
    notes = {
        "These checks were seen by the loop, so the grade shows that it meets them, not that answers got better.": (
            plan.grade == "checks" and not by_labels
        ),
        "The fixed critic's model also works in the loop, so it may favour the loop's answers. "
        "Name another model, or label some answers blind.": (
            plan.judged_rows and plan.judge.critic.model in models and not by_labels
        ),
        "The expected answers are long, so few answers will match them word for word; the fixed critic may suit better.": (
            plan.long_expected and plan.grade in ("exact", "contains") and not by_labels
        ),
        f"The recipes' writers differ, but they share the first draft, which {first.name} writes.": (
            len(openings) > 1
        ),
    }
    return [note for note, applies in notes.items() if applies]


def forecast_note(guess: Estimate) -> str:
    price = "free" if guess.cost == 0 else "price unknown" if guess.cost is None else story.cost(guess.cost)
    size = f"{counted(guess.calls, 'call')}, {round(guess.tokens, -2):,} tokens"
    return f"If every row takes every draft, roughly: {size}, {price}."


def state_name(experiment: Experiment) -> str:
    return "Interrupted" if experiment.unattended else STATES[experiment.state]


def progress_note(experiment: Experiment) -> str:
    spent, done = experiment.spent, experiment.steps_done
    price = "price unknown" if spent.cost is None else story.cost(spent.cost)
    note = f"{done:,} of {counted(experiment.step_count, 'row')} · {spent.tokens:,} tokens · {price}"
    if experiment.state != "running" or experiment.unattended or not done:
        return note
    minutes = spent.seconds / done * (experiment.step_count - done) / 60
    return f"{note} · {f'about {minutes:,.0f} min' if minutes >= 1 else 'under a minute'} left"


def status(experiment: Experiment) -> str:
    return f"{state_name(experiment)} · {progress_note(experiment)}"


def trouble(results: Results) -> str | None:
    if results.experiment.error or not results.first_error:
        return results.experiment.error
    return f"The first row that failed said: {results.first_error}"


def shortfall(results: Results, least: float) -> str | None:
    """Why a gate at this mean is not passed. A row with no grade counts as 0, so that an outage can't pass."""
    for result in results.recipes:
        rows = results.experiment.step_count
        mean = sum(result.grades) / rows
        if mean < least:
            missing = rows - len(result.grades)
            note = f", with {counted(missing, 'ungraded row')} counted as 0" if missing else ""
            return f"{result.arm.name} has a mean of {mean:.1f}{note}, which is under {least:g}."
    return None
