"""Experiments, through the command line, against a scripted endpoint."""

import csv
import json
import signal
from collections import Counter

import pytest

from reflection import Recipe
from reflection.lab import deleting
from reflection.lab.datasets import Row
from reflection.lab.experiments import findings, runner, stored
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.plan import make_plan
from reflection.lab.experiments.results import results
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.rows import pairs
from reflection.service.permissions import ADMIN
from reflection.service.runs.history import get_run
from tests.support import leases
from tests.support.scripted import Held, Raw, wait_until
from tests.support.sums import RIGHT, WRONG, is_revision, number

pytestmark = pytest.mark.slow


def questions(tmp_path, count, expected="4242", **more):
    path = tmp_path / "questions.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ([f"What is sum {n}?", expected, *more.values()] for n in range(1, count + 1))
        csv.writer(file).writerows([["question", "expected", *more], *rows])
    return path


@pytest.fixture
def learner(endpoint):
    """Wrong, unless it is given feedback."""
    endpoint.writer = lambda seen: RIGHT if is_revision(seen) else WRONG
    endpoint.scores = {WRONG: 2}
    return endpoint


@pytest.fixture
def experiment(cli):
    def run(*arguments, status=0):
        code, out, err = cli("experiment", *arguments, "--json")
        assert code == status, err
        found = json.loads(out)
        return found, {arm["name"]: arm for arm in found["arms"]}

    return run


def latest():
    return stored.newest()[0]


def test_feedback_beats_resampling_on_the_same_spend(learner, experiment, tmp_path, cli):
    found, arms = experiment(questions(tmp_path, 12), "--csv", "out.csv", "--fail-under", 100)
    summary = {
        name: [arm[key] for key in ("mean", "tokens", "fixed", "broken")] for name, arm in arms.items()
    }
    assert summary == {
        "first": [0, 1320, 0, 0],
        "best-of-n": [0, 5280, 0, 0],
        "self-reflection": [100, 5280, 12, 0],
    }
    assert found["headline"] == "Helps: +100 points (55 to 100) over fresh drafts, for 1.0 times the tokens."
    assert found["details"][-1] == "Nothing was gained beyond 2 drafts."
    assert arms["self-reflection"]["by_iteration"] == [0, 100, 100]
    assert arms["self-reflection"]["low"] == pytest.approx(75.75, abs=0.01)
    assert (
        len(learner.seen) == 12 * 6 and found["tokens"] == 12 * 6 * 110
    )  # draft 1 and its critique are shared
    assert not any("4242" in seen.text for seen in learner.written)
    assert not any("4242" in seen.text.replace(seen.draft, "") for seen in learner.judged)

    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    assert len(lines) == 36
    assert [get_run(line["run"]).output for line in lines[:3]] == [WRONG, WRONG, RIGHT]
    assert {get_run(line["run"]).state for line in lines} == {"done"}
    assert "Helps: +100" in cli("experiments", found["id"][:6])[1]
    assert [one["id"] for one in json.loads(cli("experiments", "--json")[1])] == [found["id"]]


@pytest.mark.parametrize("grade", ["number", "judge"])
def test_no_gain_is_reported_when_no_arm_differs(endpoint, experiment, tmp_path, grade):
    endpoint.writer = lambda seen: RIGHT if number(seen) % 2 else WRONG
    endpoint.scores = {WRONG: 1}
    found, arms = experiment(questions(tmp_path, 12), "--grade", grade, "--fail-under", 51, status=1)
    assert found["headline"].startswith("No clear gain over fresh drafts: 0 points (-")
    assert {(arm["mean"], arm["fixed"], arm["broken"]) for arm in arms.values()} == {(50, 0, 0)}
    assert all(one["low"] < 0 < one["high"] and not one["clear"] for one in found["comparisons"])
    assert found["details"][-1] == "Nothing was gained beyond 1 draft."


def test_a_handful_of_rows_shows_no_gain(learner, experiment, tmp_path):
    assert (
        experiment(questions(tmp_path, 4))[0]["headline"]
        == "No clear gain over fresh drafts: 4 rows can't tell."
    )


def test_a_result_that_cannot_be_right_says_so(endpoint, experiment, cli, tmp_path):
    endpoint.writer = lambda seen: WRONG
    found, _ = experiment(questions(tmp_path, 2))
    assert found["headline"].startswith("This result can't be trusted. No answer at all matched")
    endpoint.writer, endpoint.judge = lambda seen: RIGHT, lambda seen: "Hmm."
    found, _ = experiment(questions(tmp_path, 2))
    assert found["headline"] == f"This result can't be trusted. {found['warnings'][0]}"
    assert cli("experiments", found["id"])[1].startswith(
        "This result can't be trusted. No verdict could be read"
    )
    endpoint.judge = lambda seen: "Hmm." if number(seen) == 1 else 5
    assert experiment(questions(tmp_path, 2))[0]["headline"].endswith("4 of 8 verdicts could not be read.")


def test_a_critic_that_breaks_right_answers_hurts(endpoint, experiment, tmp_path):
    endpoint.writer = lambda seen: WRONG if is_revision(seen) else RIGHT
    endpoint.scores = {RIGHT: 2}
    found, arms = experiment(questions(tmp_path, 10), "--baselines", "first")
    assert found["headline"].startswith("Hurts: -100 points")
    assert list(arms) == ["first", "self-reflection"] and arms["self-reflection"]["broken"] == 10


def test_resampling_is_hot_has_no_feedback_and_goes_on_until_the_spend_is_matched(
    endpoint, experiment, tmp_path
):
    (tmp_path / "cold.yaml").write_text("max_iterations: 7\nwriter: {temperature: 0.2}")
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}

    def write(seen):
        if not is_revision(seen):
            return WRONG
        reply = {
            "choices": [
                {"index": 0, "delta": {"content": f"Try {len(endpoint.seen)}"}, "finish_reason": "stop"}
            ]
        }
        return Raw(200, [reply, {"choices": [], "usage": usage}, "data: [DONE]"])

    endpoint.writer, endpoint.judge = write, lambda seen: 2
    _, arms = experiment(questions(tmp_path, 1), "--recipe", "cold.yaml")
    samples = [seen for seen in endpoint.written if seen.body["temperature"] == 0.7]
    assert len(samples) == 33 and {seen.text for seen in samples} == {endpoint.written[0].text}
    assert arms["best-of-n"]["tokens"] == arms["cold"]["tokens"] == 220 + 6 * 1210


def test_resampling_stops_at_a_pass(endpoint, experiment, tmp_path):
    endpoint.drafts, endpoint.scores = [WRONG, "No.", "Never.", RIGHT], {WRONG: 2, "No.": 2, "Never.": 2}
    _, arms = experiment(questions(tmp_path, 1))
    assert (arms["best-of-n"]["mean"], arms["best-of-n"]["calls"], arms["self-reflection"]["calls"]) == (
        100,
        4,
        6,
    )


def test_recipes_share_the_first_draft_and_one_judge(learner, experiment, tmp_path):
    (tmp_path / "lenient.yaml").write_text("pass_mark: 0")
    (tmp_path / "frugal.yaml").write_text("budget: {tokens: 200}")
    recipes = [
        part for name in ("lenient.yaml", "self-reflection", "frugal.yaml") for part in ("--recipe", name)
    ]
    found, arms = experiment(questions(tmp_path, 2, expected=""), *recipes)
    assert found["grade"] == "judge"
    assert {name: (arm["mean"], arm["calls"]) for name, arm in arms.items()} == {
        "first": (25, 2),
        "best-of-n (lenient)": (25, 4),
        "lenient": (25, 4),
        "best-of-n (self-reflection)": (25, 8),
        "self-reflection": (100, 8),
        "best-of-n (frugal)": (25, 4),
        "frugal": (25, 4),
    }
    assert len(learner.written) == 2 * 3
    assert sum("Judge this one aspect" in seen.text for seen in learner.judged) == 2 * 2  # once for each text


def test_a_rows_checks_and_context_reach_the_loop(endpoint, experiment, tmp_path):
    endpoint.writer = lambda seen: "A refund." if "refund" in seen.text else "No."
    path = questions(tmp_path, 1, expected="", context="Shop policy.", checks="max_words=5; include=refund")
    found, arms = experiment(path, "--grade", "checks")
    assert (arms["first"]["mean"], arms["self-reflection"]["mean"]) == (0, 100)
    assert found["grade_seen_by_loop"] and "seen by the loop" in found["cautions"][0]
    assert all("Shop policy." in seen.text for seen in endpoint.seen)


def test_failed_and_unscored_rows_are_counted_apart_and_can_be_retried(endpoint, experiment, tmp_path):
    endpoint.writer = lambda seen: Raw(400, {"error": {"message": "No."}}) if number(seen) == 2 else RIGHT
    endpoint.judge = lambda seen: "Hmm." if number(seen) == 3 and "one aspect" in seen.text else 5
    found, arms = experiment(questions(tmp_path, 4, expected=""), "--fail-under", 90, status=1)
    assert {(a["mean"], a["graded"], a["failed"], a["unscored"]) for a in arms.values()} == {(100, 2, 1, 1)}
    assert "1 of 4 rows failed" in found["headline"]
    endpoint.writer, before = lambda seen: RIGHT, len(endpoint.seen)
    found, arms = experiment("--resume", found["id"])
    assert (found["rows_done"], arms["first"]["graded"], arms["first"]["failed"]) == (4, 3, 0)
    assert {number(seen) for seen in endpoint.seen[before:]} == {2}


def test_a_wrong_key_ends_it_early_and_no_key_is_stored(endpoint, experiment, cli, tmp_path, home):
    endpoint.key = "sk-right-0123456789"
    found, _ = experiment(questions(tmp_path, 30), "--api-key", "sk-wrong-0123456789", status=1)
    assert found["state"] == "error" and 20 <= found["rows_done"] < 30
    assert "--api-key" in cli("experiment", "--resume", found["id"])[2]
    found, _ = experiment("--resume", found["id"], "--api-key", endpoint.key, "--cap-tokens", 500)
    assert (found["state"], found["arms"][0]["failed"]) == ("capped", 0)
    assert not any(b"-0123456789" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_the_cap_stops_it_and_a_higher_one_goes_on(
    learner, experiment, cli, tmp_path, store, request, monkeypatch
):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    found, _ = experiment(questions(tmp_path, 4), "--cap-tokens", 1000, "--concurrency", 1)
    assert (found["state"], found["rows_done"], found["tokens"]) == ("capped", 1, 1100)
    assert "raise the cap" in cli("experiment", "--resume", found["id"])[2]
    found, arms = experiment("--resume", found["id"], "--cap-tokens", 9000)
    assert (found["state"], arms["self-reflection"]["mean"], len(learner.seen)) == ("done", 100, 24)
    blind = BlindLabels(latest())
    blind.add(blind.next_item("Ann", pairs=False), "good", "Ann")
    assert [row.good for row in label_sets.load(found["id"]).rows] == [True]
    deleting.delete_experiment(found["id"])
    assert (cli("runs", "--json")[1].strip(), label_sets.listed()) == ("[]", [])


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGKILL])
def test_it_goes_on_after_an_interruption_without_repeating_a_call(
    learner, experiment, spawn, tmp_path, interrupt
):
    write, held = learner.writer, Held("It is")
    learner.writer = lambda seen: held if number(seen) == 2 and is_revision(seen) else write(seen)
    process = spawn("experiment", questions(tmp_path, 3), "--concurrency", 1)
    wait_until(lambda: len(learner.seen) == 9)
    process.send_signal(interrupt)
    process.finish()
    assert (latest().state, latest().steps_done) == (
        "cancelled" if interrupt == signal.SIGINT else "running",
        1,
    )
    learner.writer = write
    leases.run_out()
    found, arms = experiment("--resume", latest().id)
    assert (found["state"], arms["self-reflection"]["mean"], arms["self-reflection"]["graded"]) == (
        "done",
        100,
        3,
    )
    calls = Counter(map(number, learner.seen))
    assert (calls[1], calls[3]) == (6, 6)
    assert sum(is_revision(seen) for seen in learner.written) == 4  # only the one that was cut short


def test_the_app_goes_on_with_its_own_after_a_restart(learner, app):
    write, held = learner.writer, Held("It is", " 4242.")
    learner.writer = lambda seen: held if number(seen) == 2 and is_revision(seen) else write(seen)
    rows = [Row(f"What is sum {n}?", "4242") for n in (1, 2)]
    runner.create("Sums", make_plan(rows, [Recipe()], concurrency=1, rights=ADMIN), rows)
    app.start()
    wait_until(lambda: len(learner.seen) == 9)
    app.kill()
    leases.run_out()
    held.release.set()
    app.start()
    wait_until(lambda: latest().state == "done")
    assert [number(seen) for seen in learner.seen[9:]] == [2] * 4
    assert results(latest()).recipes[0].fixed == 2


def test_on_postgresql_workers_do_the_runs_of_the_apps_experiments(learner, spawn, postgres_url, monkeypatch):
    monkeypatch.setenv("REFLECTION_DATABASE_URL", postgres_url)
    rows = [Row(f"What is sum {n}?", "4242") for n in (1, 2)]
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-the-app")
    runner.EXPERIMENT.kind.start(runner.create("Sums", make_plan(rows, [Recipe()], rights=ADMIN), rows))
    spawn("worker", OPENAI_API_KEY="key-of-the-worker")
    wait_until(lambda: latest().state == "done")
    assert {seen.headers["authorization"] for seen in learner.seen} == {"Bearer key-of-the-worker"}
    assert (results(latest()).recipes[0].fixed, latest().spent.tokens) == (2, 110 * len(learner.seen))


def test_blind_labels_grade_the_arms(learner, experiment, cli, tmp_path):
    experiment(questions(tmp_path, 10))
    blind = BlindLabels(latest())
    while item := blind.next_item("Ann", pairs=False):
        blind.add(item, "good" if item[0].answer == WRONG else "bad", "Ann")
    while item := blind.next_item("Ann", pairs=True):
        blind.add(item, "a" if item[0].answer == RIGHT else "b", "Ann")
    blind.undo("Ann")
    assert findings.headline(blind.as_grades(results(latest()))).startswith("Hurts: -100")
    assert blind.preferences() == [(2, 0, 9, 0, 0), (2, 1, 9, 0, 0)]
    first = blind.next_item("Bo", pairs=False)
    blind.add(first, "bad" if first[0].answer == WRONG else "good", "Bo")
    labels = [row for row in label_sets.load(latest().id).rows if row.good is not None]
    assert [one.answer for one in pairs(labels)[0]] == [RIGHT, WRONG]
    assert (sum(row.pair is None for row in labels), len(pairs(labels))) == (19, 9)  # a draw is no label
    cli("experiments", latest().id, "--csv", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        last = [(line["row"], line["label"], line["drafts"], line["cost"]) for line in csv.DictReader(file)][
            -2:
        ]
    assert last == [("10", "good", "2", ""), ("10", "bad", "2", "")]


def test_the_estimate_comes_first_and_matches_a_run_that_takes_every_draft(
    endpoint, cli, experiment, tmp_path
):
    endpoint.writer, endpoint.judge = lambda seen: f"Try {len(endpoint.seen)}.", lambda seen: 2
    arguments = (
        questions(tmp_path, 2, expected=""),
        "--recipe",
        "self-reflection",
        "--recipe",
        "multi-aspect",
        "--concurrency",
        1,
    )
    guess = json.loads(cli("experiment", *arguments, "--dry-run", "--json")[1])
    assert endpoint.seen == [] and guess["cost"] is None
    experiment(*arguments)
    assert guess["calls"] == len(endpoint.seen)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--baselines", "worst"], "no baseline “worst”"),
        (["--grade", "vibes"], "no grade “vibes”"),
        (["--grade", "checks"], "no checks to grade by"),
        (["--concurrency", "0"], "give 1 to 64"),
        (["--cap-cost", "1"], "price is unknown"),
        (["--cap-tokens", "0"], "above 0"),
        (["--fail-under", "nan"], "from 0 to 100"),
        (["--resume", "abc"], "either a file"),
        (["--csv", "./questions.csv"], "would overwrite"),
        (["--context-column", "expected"], "hidden from the loop"),
        (["--checks-column", "question"], "Question 1: There is no check"),
    ],
)
def test_bad_input_is_refused_before_any_call(endpoint, cli, tmp_path, flags, said):
    status, _, err = cli("experiment", questions(tmp_path, 1), *flags)
    assert (status, endpoint.seen) == (2, [])
    assert said in err


def test_an_experiment_that_no_command_runs_is_listed_as_interrupted(cli):
    for origin in ("cli", "app"):
        runner.EXPERIMENT.create(f"of-{origin}", "{}", 1, origin)
    listed = {line.split()[1]: line.split()[2] for line in cli("experiments")[1].splitlines()}
    assert listed == {"of-cli": "Interrupted", "of-app": "Running"}
