"""Improving a critic from labels."""

import json
import re
import threading
from pathlib import Path

import numpy as np
import pytest

from reflection import Recipe, reflect, tables
from reflection.lab.tuning.improving import fitting, job
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.improving.plan import make_plan
from reflection.lab.tuning.judging.cached_judge import AT_ONCE
from reflection.lab.tuning.labels import label_files, label_sets
from reflection.service import recipes
from reflection.service.permissions import ADMIN
from tests.support import house
from tests.support.scripted import Held, Raw, verdict, wait_until

REWRITE = ["--method", "rewrite", "--budget", 30_000]


@pytest.fixture(autouse=True)
def labels(endpoint):
    """Just enough for a gain to be clear: 20 rows to learn from, and 12 held out."""
    house.teach(endpoint)
    house.write(count=32)


def tune(cli, *flags):
    status, out, said = cli("tune", "labels.csv", "--json", *flags)
    assert status == 0, said
    return json.loads(out)


def split():
    table = tables.read_path(Path("labels.csv"))
    return label_sets.LabelSet(
        "", "", "file", label_sets.split(label_files.read_rows(table, tables.guess_columns(table), ""))
    )


def agreement(found):
    return found["before"]["agreement"]["value"], found["after"]["agreement"]["value"]


def test_rules_are_learnt_saved_only_when_asked_and_paid_for_once(endpoint, cli):
    found = tune(cli)
    assert (found["finding"], agreement(found), found["rows"]["held_out"]) == ("better", (50, 100), 12)
    assert (found["before"]["false_passes"], found["after"]["false_passes"]) == (6, 0)
    assert (found["before"]["tokens"], found["after"]["tokens"]) == (110, 330)
    assert found["search_tokens"] <= found["budget"]
    as_it_stands = [bool(seen.schema and "logic" in seen.schema["properties"]) for seen in endpoint.seen]
    # One miss starts the search, and the 9 other bad answers that its rules catch are never put to the critic.
    assert (as_it_stands.index(False), sum(as_it_stands)) == (1, 32 - 9)
    assert (found["usage"]["calls"], found["saved"], recipes.versions("shop")) == (
        len(endpoint.seen),
        None,
        [],
    )

    endpoint.seen.clear()
    status, out, _ = cli("tune", "labels.csv", "--save-as", "shop")
    assert (status, endpoint.seen, out.splitlines()[-1]) == (0, [], "Saved as shop@1.")
    assert "+ Does it mention Friday?" in out

    endpoint.drafts = ["It comes on Friday", "It is on its way."]
    run = reflect("When?", recipe="shop")
    [broken] = run.drafts[0].failing
    assert (broken.aspect, broken.findings[0].quote, run.output) == (
        "no Friday",
        "Friday",
        "It is on its way.",
    )
    assert "Leave out Friday." in endpoint.written[-1].text
    assert tune(cli, "--recipe", "shop", "--save-as", "shop")["saved"] is None


@pytest.mark.parametrize(("flags", "reasons"), [([], True), ([], False), (REWRITE, True)], ids=str)
def test_no_held_out_text_reaches_a_proposing_call(endpoint, cli, flags, reasons):
    house.write(count=32, reasons=reasons)
    assert agreement(tune(cli, *flags, "--proposer-model", "second")) == (50, 100)
    proposing = [seen for seen in endpoint.seen if seen.body["model"] == "second"]
    assert proposing == list(filter(house.is_proposal, endpoint.seen))

    def words(text):
        return set(re.findall(r"\b[qar]\d+[qar]\b", text))

    shown = words(" ".join(seen.text for seen in proposing))
    assert shown and shown <= words(str(split().visible))
    assert not shown & words(str(split().held_out))


@pytest.mark.parametrize(("seed", "method"), [(1, "rules"), (3, "rewrite")])
def test_shuffled_labels_give_no_clear_gain(endpoint, cli, seed, method):
    house.write(count=32, shuffled=seed)
    found = tune(cli, "--method", method, "--budget", 30_000)
    assert (found["better"], found["sentence"].startswith("No clear gain")) == (False, True)
    assert 0 < found["search_tokens"] <= 30_000


def test_a_judge_that_leans_gets_marks_which_hold_only_for_it(endpoint, cli):
    house.teach(endpoint, odds=True)
    assert agreement(tune(cli, "--save-as", "shop")) == (50, 100)
    assert all(
        -6.9 < rule.thresholds["scripted"] < -0.85 for rule in recipes.named_recipe("shop").critics[-1].rules
    )
    own, other = (
        reflect("When?", recipe="shop", draft="Soon.", max_iterations=1, critic_model=model).drafts[0]
        for model in ("scripted", "second")
    )
    assert (own.passed, other.passed, "no threshold is fitted" in other.failing[0].read_as) == (
        True,
        False,
        True,
    )


def test_an_aspect_that_fails_good_answers_is_dropped_and_a_principle_is_not(endpoint, cli):
    learns = endpoint.judge

    def judge(seen):
        if seen.schema and "logic" in seen.schema["properties"]:
            fussy = int(re.search(r"\d+", seen.draft)[0]) % 3 == 0
            return {
                name: verdict(2 if name == "logic" and fussy else 5) for name in seen.schema["properties"]
            }
        return 1 if "a0a" in seen.draft and "private" in seen.text else learns(seen)

    endpoint.judge = judge
    found = tune(cli, "--critics", "critique,constitution", "--save-as", "shop")
    critique, constitution, _ = recipes.named_recipe("shop").critics
    assert ([aspect.name for aspect in critique.aspects], len(constitution.principles)) == (
        ["accuracy", "completeness", "clarity"],
        4,
    )
    assert "It drops “logic”" in found["notes"][-1]


def test_a_prompt_of_ones_own_is_what_is_rewritten(endpoint, cli):
    recipes.save_recipe(Recipe(critique_prompt="{question} {response} Say APPROVED if fine."), "mine")
    found = tune(cli, "--recipe", "mine", *REWRITE)
    assert ([change["setting"] for change in found["changes"]], found["better"]) == (
        ["critics › critique › prompt"],
        True,
    )
    endpoint.seen.clear()
    assert (tune(cli, "--recipe", "mine", *REWRITE)["changes"], endpoint.seen) == (
        found["changes"],
        [],
    )


def test_too_few_labels_or_a_bad_name_cost_no_call(endpoint, cli):
    house.write(count=12)
    found = tune(cli)
    assert (found["finding"], found["sentence"][:14], found["proposed"]) == (
        "too few labels",
        "Too few labels",
        None,
    )
    house.write(count=32)
    assert [
        cli("tune", "labels.csv", "--save-as", name)[0] for name in ("panel", "a@live", "", "x" * 200)
    ] == [2] * 4
    assert endpoint.seen == []


@pytest.mark.parametrize("method", ["rules", "rewrite"])
def test_a_proposer_that_fails_is_an_error_and_one_that_babbles_is_no_gain(endpoint, cli, method):
    status, _, said = cli("tune", "labels.csv", "--method", method, "--proposer-model", "missing")
    assert (status, "missing" in said.splitlines()[-1]) == (1, True)
    learns = endpoint.judge
    endpoint.judge = endpoint.writer = lambda seen: "Hm." if house.is_proposal(seen) else learns(seen)
    found = tune(cli, "--method", method, "--budget", 30_000)
    assert (found["finding"], found["proposed"]) == ("no clear gain", None)
    assert found["search_tokens"] > 0


def hold_after(endpoint, count):
    """Later calls hang until the event is set."""
    release, learns = threading.Event(), endpoint.judge

    def judge(seen):
        return learns(seen) if release.is_set() or len(endpoint.seen) <= count else Held("", "", release)

    endpoint.judge = judge
    return release


def test_a_kill_in_mid_tuning_repeats_only_the_calls_in_flight(endpoint, spawn, cli):
    release = hold_after(endpoint, 40)
    process = spawn("tune", "labels.csv")
    wait_until(lambda: len(endpoint.seen) > 40)
    process.kill()
    release.set()
    assert tune(cli)["better"]
    repeated = len(endpoint.seen) - len({json.dumps(seen.body) for seen in endpoint.seen})
    assert 1 <= repeated <= 2 * AT_ONCE  # each row in flight is asked about two rules


@pytest.mark.parametrize(("store", "method"), [("sqlite", "rewrite"), ("postgres", "rules")])
def test_the_job_can_be_cancelled_and_resumed(endpoint, store, method, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    release = hold_after(endpoint, 40)
    labels = label_sets.load(label_sets.create("Shop", "file", split().rows))
    job_id = job.launch(
        make_plan(Recipe(), labels.rows, ADMIN, method=method, budget=30_000, set_id=labels.id)
    )
    wait_until(lambda: len(endpoint.seen) > 40)
    IMPROVE.cancel(job_id)
    assert job.read(wait_until(lambda: (one := IMPROVE.find(job_id)).state == "cancelled" and one))[1] is None
    release.set()
    IMPROVE.resume(job_id)
    done = wait_until(lambda: (one := IMPROVE.find(job_id)).state != "running" and one)
    assert (done.error, job.read(done)[1].finding) == (None, "better")
    assert ("mention Friday?" in str(job.status(done).progress.rules)) == (method == "rules")
    assert abs(job.status(done).paid.calls - len(endpoint.seen)) <= 2 * AT_ONCE
    assert len(endpoint.seen) - len({json.dumps(seen.body) for seen in endpoint.seen}) <= 2 * AT_ONCE


def test_rows_whose_calls_fail_are_left_out_and_said_to_be(endpoint, cli):
    lost, learns = {part[0].sample.answer for part in (split().visible, split().held_out)}, endpoint.judge
    endpoint.judge = lambda seen: (
        Raw(400, {"error": {"message": "No"}}) if seen.draft in lost else learns(seen)
    )
    found = tune(cli)
    assert (found["left_out"], "11 of 11" in found["sentence"]) == (1, True)
    assert "Failed calls left" in found["sentence"]


def test_an_outage_stops_it_and_the_same_command_goes_on(endpoint, cli):
    learns = endpoint.judge
    endpoint.judge = lambda seen: (
        Raw(400, {"error": {"message": "Down"}}) if 30 < len(endpoint.seen) < 45 else learns(seen)
    )
    status, out, said = cli("tune", "labels.csv", "--save-as", "shop")
    assert (status, out, "failed" in said.splitlines()[-1], recipes.versions("shop")) == (1, "", True, [])
    endpoint.judge = learns
    assert agreement(found := tune(cli)) == (50, 100) and "Failed" not in found["sentence"]


def test_a_worse_proposal_is_saved_only_when_asked_for(endpoint, cli):
    recipes.save_recipe(Recipe(), "shop")
    good, learns = {row.sample.answer for row in split().held_out if row.good}, endpoint.judge
    unseen = {row.sample.answer for row in split().held_out}
    endpoint.judge = lambda seen: (
        ("Yes" if seen.draft in good else "No")
        if seen.draft in unseen and "mention" in seen.text
        else learns(seen)
    )
    found = tune(cli, "--recipe", "shop", "--save-as", "shop")
    assert (found["finding"], found["saved"]) == ("worse", None)
    assert tune(cli, "--recipe", "shop", "--save-as", "shop", "--even-if-worse")["saved"] == "shop@2"


def test_a_mark_lies_in_the_middle_of_its_gap_and_noise_is_no_rule():
    good = [True] * 20 + [False] * 20
    for seed in range(10):
        draw = np.random.default_rng(seed)
        odds = {"noise": draw.normal(0, 0.5, 40), "flat": np.zeros(40)}
        for name, broken in (("first", slice(20, 30)), ("second", slice(30, 40))):
            odds[name] = draw.normal(10, 0.5, 40)
            odds[name][broken] -= 8
        found = fitting.fit(
            good, odds, {"harmless": np.ones(40), "random": draw.integers(0, 2, 40)}, np.ones(40)
        )
        assert (found.thresholds, found.dropped) == (
            pytest.approx({"first": 6, "second": 6}, abs=0.8),
            ["random"],
        )


def test_rows_with_a_context_are_tried_against_it(endpoint, cli):
    rows = (
        f"Summarise.,It is {n // 2}.,It is {n // 2 + n % 2}.,{'bad' if n % 2 else 'good'}" for n in range(30)
    )
    Path("labels.csv").write_text("\n".join(["question,context,response,label", *rows]))
    learns = endpoint.judge
    endpoint.judge = lambda seen: (
        ("Yes" if seen.text.count(seen.draft) == 2 else "No")
        if "according to the context" in seen.text
        else learns(seen)
    )
    assert agreement(tune(cli)) == (50, 100)
