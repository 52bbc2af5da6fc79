"""A small critic asks what the request calls for, and code checks what it says."""

import re

import pytest

from reflection import Recipe, reflect
from reflection.checks import worker
from reflection.service.recipes import find_recipe
from reflection.service.runs.estimate import estimate
from tests.support.scripted import weighted

SUM = "A box holds 6 eggs. How many are in 3 boxes?"


def teach(endpoint, kind, *, parts="", workings=(), quotes=None, offer="NONE", needs=""):
    workings = list(workings)

    def judge(seen):
        system, last = seen.body["messages"][0]["content"], seen.body["messages"][-1]["content"]
        if "what kind of request" in system:
            return weighted(**{kind: 0.9})
        if "logprobs" in seen.body:
            fine = (
                "No"
                if re.search("contradict|expose|cover", last) or ("offer" in last and offer == "NONE")
                else "Yes"
            )
            return weighted(No=0.9, Yes=0.1) if "Names the day" in last else weighted(**{fine: 0.99})
        if "Split" in system or "excellent" in system:
            return parts if "Split" in system else needs
        if "final result" in last:
            return re.findall(r"Answer: .*?gives ([\d,.]*\d)", last)[0] if "gives" in last else "None."
        if "Copy " in last:
            return (
                offer if "discount" in last else next(said for part, said in quotes.items() if part in last)
            )
        return f"That gives {workings.pop(0)} eggs in 3 boxes." if workings else "It is so."

    endpoint.judge = judge


def judged(question, draft, **settings):
    run = reflect(question, draft=draft, recipe="small-model", **{"max_iterations": 1, **settings})
    return run, {verdict.aspect: verdict for verdict in run.drafts[0].verdicts}


@pytest.mark.parametrize(
    ("workings", "stop_reason", "asked"),
    [
        (["18"], "approved", 1),
        (["20", "18.0", "18"], "approved", 3),
        (["20", "20", "20"], "max_iterations", 3),
        (["20", "18", "20", "19"], "critic_failed", 4),
    ],
)
def test_a_result_needs_a_clear_majority(endpoint, workings, stop_reason, asked):
    teach(endpoint, "Math", workings=workings)
    run, _ = judged(SUM, "It gives 18 eggs in 3 boxes.")
    assert (run.stop_reason, len(run.own_answers), run.needs_help) == (
        stop_reason,
        asked,
        stop_reason != "approved",
    )


def test_the_finding_shows_both_results_and_the_writer_sees_a_right_working(endpoint):
    teach(endpoint, "Math", workings=["18", "18", "18"])
    endpoint.drafts = ["So it gives 18."]
    run, verdicts = judged(SUM, "It gives 21 eggs in 3 boxes.", max_iterations=3)
    [finding] = verdicts["accuracy"].findings
    assert (finding.quote, finding.problem) == ("21", "It gives 21, but 3 separate workings give 18.")
    assert "That gives 18 eggs" in endpoint.written[0].text
    assert (run.output, run.stop_reason, run.confidence) == ("So it gives 18.", "approved", "medium")


def test_an_answer_with_no_number_is_asked_about_as_any_other(endpoint):
    teach(endpoint, "Math")
    assert "Is their answer correct?" in judged(SUM, "A dozen or so, I think.")[1]["accuracy"].reason


@pytest.mark.parametrize(
    ("said", "passes"), [("in 1756", True), ("NONE", False), ("He was born in January", False)]
)
def test_a_part_in_doubt_is_met_only_by_a_real_quote(endpoint, said, passes):
    parts = "Where was Mozart born?\nWhen was Mozart born?\nSalzburg lies in Austria."
    teach(endpoint, "Fact", parts=parts, quotes={"Where": '"In Salzburg"', "When": said})
    _, verdicts = judged("Where and when was Mozart born?", "In Salzburg, in 1756.")
    assert (verdicts["parts"].passed, verdicts["parts"].shown) == (passes, f"{1 + passes} of 2 met")
    assert passes or "When was Mozart born?" in verdicts["parts"].findings[0].fix


@pytest.mark.parametrize(
    ("kind", "draft", "offer", "invented"),
    [
        ("Writing", "Out on March 4th, in 3 colours.", "NONE", []),
        ("Writing", "Out on 5 March, for $9.", "NONE", ["5 March", "$9"]),
        ("Writing", "Start your free trial today.", "free trial", ["free trial"]),
        ("Writing", "Old users get a refund.", "get a refund", []),
        ("Open", "Apps cost about $9.", "NONE", []),
    ],
)
def test_nothing_is_invented_where_the_request_supplies_the_facts(endpoint, kind, draft, offer, invented):
    teach(endpoint, kind, offer=offer)
    run, _ = judged("Announce our app: it is out on 4 March, and old users get a refund.", draft)
    assert [finding.quote for _, finding in run.drafts[0].open_findings] == invented
    assert bool(run.own_answers) == (kind == "Open")


def test_requirements_move_the_score_and_fail_nothing(endpoint):
    teach(endpoint, "Writing", needs="- Names the day\n- Sounds glad")
    run, verdicts = judged("Invite Bo for Sunday.", "Do come.", polish=True, max_iterations=2)
    assert verdicts["Names the day"].score < 50 < verdicts["Sounds glad"].score
    assert run.drafts[0].passed and run.drafts[0].score < 100 and not run.needs_help
    assert not any("Do come." in seen.text for seen in endpoint.seen if "excellent" in seen.text)


@pytest.mark.parametrize("answer", ["Subject: Sunday\n\nDear Bo,", '"Come on Sunday!\nDear Bo,'])
def test_a_critic_that_answers_the_request_gives_no_requirements(endpoint, answer):
    teach(endpoint, "Writing", needs=answer)
    _, verdicts = judged("Invite Bo for Sunday.", "Do come.", polish=True, max_iterations=2)
    assert verdicts and not {"Subject: Sunday", "Dear Bo,"} & set(verdicts)


@pytest.mark.parametrize("name", ["self-reflection", "panel", "small-model"])
def test_the_estimate_counts_the_calls_of_a_real_run(endpoint, name):
    if name == "small-model":
        teach(endpoint, "Open")
    recipe = find_recipe(name).replace(max_iterations=1)
    assert estimate("Why?", recipe.completed()).calls == reflect("Why?", recipe=recipe).usage.calls
    assert estimate("Why?", Recipe(polish=True).completed()).calls == 3 * 2 + 2 * 3


@pytest.mark.parametrize("critic", ["critique", "grounding"])
def test_an_estimate_starts_no_process_for_checks(endpoint, monkeypatch, critic):
    monkeypatch.delattr(worker, "run")
    assert estimate("Why?", Recipe(critics=[critic], polish=True).completed()).calls > 3


@pytest.mark.parametrize(("kind", "most"), [("Writing", 80), ("Open", 130)])
def test_a_small_writer_shortens_only_where_the_request_has_the_facts(endpoint, kind, most):
    teach(endpoint, kind)
    judged("Invite Bo for Sunday.", "Do come. " * 50, polish=True, max_iterations=2)
    [asked] = endpoint.written
    assert (f"at most {most} words" in asked.text, asked.body["temperature"]) == (True, 0)


def test_an_offer_is_quoted_without_the_critics_lead_in(endpoint):
    teach(endpoint, "Writing", offer='It says: "we will send a free bulb to')
    _, verdicts = judged("Tell Bo that the lamp is late.", "It is late. We will send a free bulb.")
    assert [finding.quote for finding in verdicts["nothing invented"].findings] == [
        "We will send a free bulb."
    ]
