"""A draft that talks about its critique is never returned as the answer."""

import pytest

from reflection import Recipe, reflect
from reflection.render.run import timeline
from tests.support.scripted import weighted

VAGUE = "A vague answer."
LEAKS = [
    "The main fault is vagueness. It is 4.",
    "Sorry for my previous answer: it is 4.",
    "As the critics noted, 4.",
    "Correcting the initial response, it is 4.",
]


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_loses_even_to_a_draft_that_scores_lower(endpoint, leak):
    endpoint.drafts = [VAGUE, leak]
    run = reflect("What is it?", max_iterations=2)
    assert (run.output, run.passed) == (VAGUE, False)
    assert [verdict.aspect for verdict in run.drafts[1].failing] == ["answer alone"]
    assert "talks about the critique" in "".join(timeline.steps(run))


def test_the_writer_is_told_and_tries_again(endpoint):
    endpoint.drafts = [VAGUE, LEAKS[0], "It is 4."]
    assert reflect("What is it?").output == "It is 4."
    assert "Give the answer alone" in endpoint.written[-1].text


@pytest.mark.parametrize(
    "opening", ["Here is the revised answer:\n\n", "**Corrected version:** ", "Revised answer: "]
)
def test_an_announcement_is_taken_off(endpoint, opening):
    endpoint.drafts = [VAGUE, f"{opening}It is 4."]
    assert reflect("What is it?").output == "It is 4."


@pytest.mark.parametrize(
    ("question", "revision", "settings"),
    [
        ("Sum up the Critique of Pure Reason.", "The Critique asks what we can know.", {}),
        ("Which book is Kant's best known?", "The Critique of Pure Reason.", {}),
        ("How was the film received?", "The critics found it slow.", {}),
        ("What is it?", LEAKS[0], {"refine_prompt": "Fix {response}, and say what was wrong: {critique}"}),
    ],
)
def test_the_subject_and_the_users_own_wording_are_no_leak(endpoint, question, revision, settings):
    endpoint.drafts = [VAGUE, revision]
    run = reflect(question, **settings)
    assert (run.output, run.passed) == (revision, True)


@pytest.mark.parametrize("revision", [VAGUE, LEAKS[0], "Es 4. Say only what is true."])
def test_the_judges_own_answer_stands_in_for_a_useless_revision(endpoint, revision):
    def judge(seen):
        if "logprobs" not in seen.body:
            return "Four."
        return weighted(Yes=0.1, No=0.9) if VAGUE in seen.text else weighted(Yes=0.9, No=0.1)

    endpoint.judge, endpoint.drafts = judge, [VAGUE, revision]
    run = reflect(
        "What is it?", recipe=Recipe(yes_no=True, answer_first=True, critics=[{"aspects": ["accuracy"]}])
    )
    assert (run.output, run.passed, run.drafts[1].borrowed) == ("Four.", True, True)
    assert "only copied a draft, or talked about the critique" in "".join(timeline.steps(run))


@pytest.mark.parametrize(("fault", "shown"), [("Is their answer correct?", True), ("Is it polite", False)])
def test_the_writer_sees_the_judges_answer_only_for_a_fault_found_beside_it(endpoint, fault, shown):
    def judge(seen):
        if "logprobs" not in seen.body:
            return "Four."
        last = seen.body["messages"][-1]["content"]
        speaks_for = "No" if "contradict" in last or "expose" in last else "Yes"
        fails = VAGUE in last and fault in last
        return weighted(**{"No" if fails else speaks_for: 0.9})

    endpoint.judge, endpoint.drafts = judge, [VAGUE, "It is 4."]
    run = reflect("What is it?", recipe="small-model")
    request = endpoint.written[-1].body["messages"][-1]["content"]
    assert run.output == "It is 4."
    assert request.startswith("Four.\n\nWhat is it?") == shown
