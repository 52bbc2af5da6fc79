"""A draft is the answer alone, with no remarks and no reasoning."""

import pytest

from reflection import Recipe, reflect
from tests.support.scripted import weighted
from tests.support.viewer import drawn

VAGUE = "A vague answer."
TAGGED = "<new_answer>{}</new_answer>"


@pytest.mark.parametrize(
    "reply",
    [
        "Thank you for the feedback. Here's the corrected text:\n\n" + TAGGED + "\nI fixed the city.",
        "I put it between <new_answer> and </new_answer>.\n<new_answer>\n{}\n</new_answer>",
        "Sure, in <new_answer> tags: <NEW_ANSWER>{}</NEW_ANSWER>",
        "<new_answer>{}",
        "{}</new_answer>",
        "{}",
    ],
)
@pytest.mark.parametrize(
    "answer",
    [
        "The initial response time is four hours.",
        "Back up your notes first. Then install the updated version of the app:\n1. Open the store.",
        "    indented = 'code <answer>x</answer>'",
    ],
)
def test_a_revision_is_what_stands_between_its_tags(endpoint, reply, answer):
    endpoint.drafts = [VAGUE, reply.format(answer)]
    run = reflect("What is it?")
    assert (run.output, run.passed) == (answer, True)
    assert ["<new_answer>" in seen.text for seen in endpoint.written] == [False, True]


@pytest.mark.parametrize(
    "settings", [{"refine_prompt": "Fix: {critique}"}, {"templates": {"edit": "Fix: {critique}"}}]
)
def test_your_own_wording_is_sent_as_written(endpoint, settings):
    reflect("What is it?", recipe=Recipe(**settings))
    assert "new_answer" not in endpoint.written[-1].text


def test_empty_tags_are_no_draft(endpoint):
    endpoint.drafts = [VAGUE, "I can't. " + TAGGED.format(" ")]
    run = reflect("What is it?")
    assert (run.stop_reason, run.output) == ("error", VAGUE)


@pytest.mark.parametrize(
    "marks",
    [
        "<think>{}</think>",
        "<thought>\n{}\n</thought>\n",
        "[THINK]{}[/THINK]",
        "{}[/THINK]",
        "<|channel>thought\n{}<channel|>",
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
        "<think>{}</think>\n<thought>Again.</thought>",
    ],
)
def test_reasoning_is_kept_out_of_the_answer(endpoint, marks):
    endpoint.drafts = [marks.format("Staff get 40% off.") + "We have no discounts."]
    assert reflect("Any discounts?").output == "We have no discounts."


def test_the_critics_own_answer_takes_the_place_of_a_copy(endpoint):
    def judge(seen):
        if "logprobs" not in seen.body:
            return "Four."
        return weighted(Yes=0.1, No=0.9) if VAGUE in seen.text else weighted(Yes=0.9, No=0.1)

    endpoint.judge, endpoint.drafts = judge, [VAGUE, TAGGED.format(VAGUE)]
    run = reflect(
        "What is it?", recipe=Recipe(yes_no=True, answer_first=True, critics=[{"aspects": ["accuracy"]}])
    )
    assert (run.output, run.passed, run.drafts[1].borrowed) == ("Four.", True, True)
    assert "was of no use" in drawn(run)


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
