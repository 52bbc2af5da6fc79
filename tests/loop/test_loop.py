"""The loop, through the library and real HTTP."""

import asyncio
import threading
from pathlib import Path

import pytest

from reflection import BadInput, Recipe, areflect, reflect
from reflection.core.events import Called
from reflection.service.recipes import presets
from reflection.service.runs.history import count_runs, get_run
from tests.support.scripted import Held, Raw, chunk, verdict, wait_until

NEED_MORE = {
    "arithmetic": {},
    "checks-only": {"checks": {"include": "45"}},
    "grounded": {"docs": ["policy.md"]},
    "small-model": {},
}


def test_a_failing_draft_is_revised_until_it_passes(endpoint):
    run = reflect("Why?")
    assert [draft.text for draft in run.drafts] == ["A vague answer.", "A precise answer."]
    assert (run.stop_reason, run.best, run.self_score, run.confidence) == ("approved", 2, 100, "high")
    assert (run.state, run.final_answer, run.needs_help) == ("done", "A precise answer.", False)
    assert [v.aspect for v in run.drafts[0].verdicts] == ["accuracy", "completeness", "logic", "clarity"]
    assert run.to_dict()["usage"] == {"calls": 4, "input_tokens": 400, "output_tokens": 40, "cost": None}
    assert get_run(run.id).to_dict() == run.to_dict()


def test_the_best_draft_is_returned_and_revised_not_the_last(endpoint):
    endpoint.drafts, endpoint.scores = (
        ["so so", "worse one", "worst one"],
        {"so so": 3, "worse one": 2, "worst one": 1},
    )
    endpoint.judge = lambda seen: verdict(endpoint.scores[seen.draft], problem=f"Flaw in {seen.draft[:5]}.")
    run = reflect("Why?", critics=["aspects"])
    assert (run.stop_reason, run.best, run.output, run.confidence) == ("max_iterations", 1, "so so", "medium")
    assert (run.state, run.final_answer) == ("awaiting_review", None)
    third = endpoint.written[2].text
    assert "Flaw in so so" in third and "Flaw in worse" in third and "worse one" not in third


def test_redraft_sees_all_findings_and_no_draft(endpoint):
    endpoint.drafts = ["first try", "second cat try", "cat dog"]
    reflect("Why?", checks={"include": ["cat", "dog"]}, revise="redraft")
    third = endpoint.written[2].text
    assert all(word in third for word in ("Why?", '"cat"', '"dog"'))
    assert "try" not in third.split()
    assert endpoint.judged == []


@pytest.mark.parametrize(
    ("settings", "drafts", "reason", "count"),
    [
        ({}, ["a", "a"], "no_change", 2),
        ({"max_iterations": 5}, ["a", "b", "a"], "no_change", 3),
        ({"max_iterations": 9, "patience": 2}, list("abcde"), "plateau", 3),
        ({"budget": {"tokens": 220}}, list("abc"), "budget", 1),
        ({"budget": {"tokens": 221}}, list("abc"), "budget", 2),
        ({"budget": {"seconds": 1e-6}}, list("abc"), "budget", 1),
        ({"max_iterations": 1}, list("abc"), "max_iterations", 1),
    ],
)
def test_stop_reasons(endpoint, settings, drafts, reason, count):
    endpoint.drafts, endpoint.judge = drafts, lambda seen: 3
    run = reflect("Why?", recipe=Recipe(**settings))
    assert (run.stop_reason, len(run.drafts)) == (reason, count)
    assert all(draft.verdicts for draft in run.drafts)


def test_a_cost_budget_uses_the_endpoints_prices(endpoint):
    from reflection.models import endpoints

    priced = {"prices": {"scripted": endpoints.Price(input=1000, output=10_000)}}
    endpoints.save(endpoints.find("environment").model_copy(update=priced))
    run = reflect("Why?", recipe=Recipe(budget={"cost": 0.3}))
    assert (run.stop_reason, run.usage.cost) == ("budget", pytest.approx(0.4))


def test_an_unreadable_reply_is_asked_for_once_more_then_unscored(endpoint):
    endpoint.judge = lambda seen: "I like it a lot"
    run = reflect("Why?")
    assert (run.stop_reason, run.self_score, run.confidence, run.needs_help) == (
        "critic_failed",
        None,
        "low",
        True,
    )
    assert {v.status for v in run.drafts[0].verdicts} == {"unscored"}
    assert len(endpoint.judged) == 2
    assert "could not be used" in endpoint.judged[1].text
    assert run.all(Called)[-1].call.reply == "I like it a lot"


def test_a_second_reply_can_save_the_verdict(endpoint):
    endpoint.judge = lambda seen: 5 if "could not be used" in seen.text else "{"
    assert reflect("Why?").stop_reason == "approved"


def test_all_verdicts_are_fetched_at_once_and_only_the_synthesis_waits(endpoint):
    everyone = threading.Barrier(4 + 3 + 4, timeout=20)

    def judge(seen):
        if "A panel judged" in seen.text:
            return "1. Name the cause."
        everyone.wait()
        return 5 if "editor" in seen.text or "principle" in seen.text else endpoint.scores.get(seen.draft, 5)

    endpoint.judge = judge
    run = reflect("Why?", critics=["aspects", "ensemble", "constitution"])
    assert run.stop_reason == "approved"
    assert run.drafts[0].synthesis == "1. Name the cause."
    assert "1. Name the cause." in endpoint.written[1].text
    assert run.drafts[0].score == pytest.approx((25 + 50) / 2)


def test_a_violated_principle_blocks_whatever_the_mark(endpoint):
    endpoint.judge = lambda seen: 3 if "respects privacy" in seen.text else 5
    run = reflect("Why?", recipe=Recipe(critics=["aspects", "constitution"], pass_mark=10, max_iterations=1))
    assert (run.passed, run.self_score, run.confidence) == (False, 100, "low")


def test_an_observer_affects_nothing(endpoint):
    endpoint.drafts, endpoint.judge = ["no", "a cat"], lambda seen: verdict(1, problem="Observer's remark.")
    run = reflect("Why?", critics=[{"aspects": {"observe": True}}], checks={"include": ["cat"]})
    assert (run.stop_reason, run.self_score, run.confidence) == ("approved", 100, "high")
    assert "Observer" not in endpoint.written[1].text
    assert len(run.drafts[1].verdicts) == 5


def test_own_prompts_are_sent_as_written_and_filled_in_one_pass(endpoint):
    endpoint.drafts = ["has {question} inside", "fine"]
    endpoint.judge = lambda seen: "APPROVED" if "fine" in seen.text else "더 자세히 {response}"
    run = reflect(
        "Q {response}",
        writer_prompt="Say: {question}",
        critique_prompt='{"a": {b}} {question} / {response} APPROVED?',
        refine_prompt="{response} + {critique}",
        revise="redraft",
    )
    assert endpoint.written[0].body["messages"] == [{"role": "user", "content": "Say: Q {response}"}]
    assert endpoint.judged[0].text == '{"a": {b}} Q {response} / has {question} inside APPROVED?'
    assert "response_format" not in endpoint.judged[0].body
    assert endpoint.written[1].text == "has {question} inside + - 더 자세히 {response}"
    assert (run.recipe.revise, run.drafts[0].score, run.stop_reason) == ("edit", 50, "approved")


def test_an_own_principle_prompt_reads_yes_as_violated(endpoint):
    endpoint.judge = lambda seen: "YES, it names an address." if "privacy" in seen.text else "NO"
    run = reflect(
        "Why?",
        critics=[{"constitution": {"read_as": "NO"}}],
        critique_prompt="{principle}? {response}",
        max_iterations=1,
    )
    assert [v.aspect for v in run.drafts[0].failing] == ["respects privacy"]


def test_a_given_draft_is_critiqued_without_a_writer_call(endpoint):
    run = reflect("Why?", draft="My own text.")
    assert (run.output, endpoint.written) == ("My own text.", [])


def test_writer_critics_and_personas_may_use_different_models(endpoint, other_endpoint):
    personas = {"near": "", "far": {"model": {"endpoint": other_endpoint.url, "model": "scripted"}}}
    reflect("Why?", critics=[{"ensemble": {"personas": personas}}], critic_model="second", max_iterations=1)
    assert {(s.body["model"], s.body["temperature"]) for s in endpoint.seen} == {
        ("scripted", 0.7),
        ("second", 0),
    }
    assert [s.body["model"] for s in other_endpoint.seen] == ["scripted"]


def test_python_checks(endpoint):
    def is_precise(text):
        return "precise" in text or "Say precise."

    run = reflect("Why?", checks=[{"max_words": 5}, is_precise, lambda text: True, lambda text: True])
    assert [v.aspect for v in run.drafts[0].verdicts] == ["max_words", "is_precise", "lambda", "lambda #2"]
    assert "Say precise." in endpoint.written[1].text
    assert get_run(run.id).to_dict() == run.to_dict()


@pytest.mark.parametrize("name", [name for name in presets() if name not in NEED_MORE])
def test_every_preset_runs(endpoint, name):
    scores = {"A vague answer.": "Score: 59/100", "A precise answer.": "Score: 60/100"}
    if name == "self-score-gate":
        endpoint.judge = lambda seen: scores[seen.draft]
    run = reflect("Why?", recipe=name)
    assert (run.stop_reason, run.best) == ("approved", 2)
    assert (endpoint.written[1].text == "Why?") == (name == "self-score-gate")


@pytest.mark.parametrize(("name", "more"), NEED_MORE.items())
def test_the_presets_for_evidence_and_small_models_run(endpoint, name, more):
    endpoint.drafts = ["It is 2 + 2 = 5 days.", "It is 45 days."]
    Path("policy.md").write_text("It is 45 days.")

    def judge(seen):
        if "logprobs" in seen.body or not seen.schema:
            last = seen.body["messages"][-1]["content"]
            return "No" if any(word in last for word in ("= 5", "contradict", "private")) else "Yes"
        return {"1": {"passage": 1, "status": "supported"}} if "1" in seen.schema["properties"] else 5

    endpoint.judge = judge
    run = reflect("How many days?", recipe=name, **more)
    assert (run.stop_reason, run.output) == ("approved", "It is 45 days.")


def test_strict_passes_only_five_of_five(endpoint):
    endpoint.scores = {"A vague answer.": 4}
    assert len(reflect("Why?", recipe="strict").drafts) == 2
    assert "Worth 4." in endpoint.written[1].text


def test_an_error_keeps_the_finished_drafts(endpoint):
    endpoint.drafts = ["A vague answer.", Raw(200, [chunk("half a"), chunk(finish="length")])]
    run = reflect("Why?")
    assert (run.stop_reason, run.output, len(run.drafts)) == ("error", "A vague answer.", 1)
    assert "writer.max_tokens" in run.error


def test_with_no_draft_the_results_are_null(endpoint):
    result = reflect("Why?", model="absent").to_dict()
    assert [result[name] for name in ("best", "output", "self_score", "confidence", "final_answer")] == [
        None
    ] * 5
    assert (result["needs_help"], result["state"], result["stop_reason"]) == (False, "done", "error")
    assert "has no model “absent”" in result["error"]


def test_an_unknown_critic_model_is_an_error_not_a_verdict(endpoint):
    run = reflect("Why?", critic_model="absent")
    assert (run.stop_reason, run.output) == ("error", "A vague answer.")


def test_both_functions_work_inside_a_running_loop(endpoint):
    async def notebook():
        return reflect("Why?", store=False), await areflect("Why?", store=False)

    assert [run.stop_reason for run in asyncio.run(notebook())] == ["approved", "approved"]
    assert count_runs() == 0


def test_cancelling_keeps_the_draft_and_leaves_its_verdicts_unscored(endpoint):
    from reflection.service.runs.history import list_runs

    endpoint.judge = lambda seen: Held("{") if "clarity" in seen.text else 5

    async def cancel_midway():
        task = asyncio.create_task(areflect("Why?", critics=["aspects"]))
        judged = lambda: (runs := list_runs()) and (run := get_run(runs[0].id)).usage.calls == 4 and run  # noqa: E731
        run = await asyncio.to_thread(wait_until, judged)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        return get_run(run.id)

    run = asyncio.run(cancel_midway())
    assert (run.stop_reason, run.output, run.passed) == ("cancelled", "A vague answer.", False)
    assert [v.aspect for v in run.drafts[0].unscored] == ["clarity"]


@pytest.mark.parametrize(
    ("question", "arguments", "cause"),
    [
        (" \n", {}, "question is empty"),
        ("x" * 200_001, {}, "limit is 200,000"),
        (None, {}, "must be text"),
        ("Q", {"max_iterations": 11}, "max_iterations should be less than or equal to 10"),
        ("Q", {"max_iterations": 0}, "max_iterations"),
        ("Q", {"critics": ["aspect"]}, "no critic “aspect”"),
        ("Q", {"critics": []}, "at least one critic"),
        ("Q", {"critics": ["checks"]}, "nothing to check"),
        ("Q", {"checks": {"max_word": 3}}, "did you mean max_words"),
        ("Q", {"critique_prompt": "Is it good?"}, "needs {response}"),
        ("Q", {"recipe": "pannel"}, "no recipe “pannel”"),
        ("Q", {"recipe": "gone.yaml"}, "gone.yaml can't be read"),
        ("Q", {"revise": "rewrite"}, "'edit' or 'redraft'"),
        ("Q", {"base_url": "localhost:1"}, "not a web address"),
        ("Q", {"api_key": "clé"}, "copy it again"),
        ("Q", {"draft": ""}, "draft is empty"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_arguments_raise_before_any_call(endpoint, question, arguments, cause):
    with pytest.raises(BadInput) as error:
        reflect(question, **arguments)
    assert cause in str(error.value)
    assert (endpoint.seen, count_runs()) == ([], 0)
