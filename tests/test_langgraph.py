"""The graph and the loop are the same steps."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from reflection import Recipe, reflect
from reflection.errors import BadInput
from reflection.langgraph import build_graph
from tests.support.scripted import Raw

WHY = {"question": "Why?"}
TEN = [f"Draft number {n}." for n in range(10)]
THREAD = {"configurable": {"thread_id": "1"}}


@pytest.mark.parametrize(
    ("reason", "settings", "drafts", "judge"),
    [
        (
            "approved",
            {"critics": ["ensemble", "aspects"]},
            TEN,
            lambda seen: 5 if seen.draft == TEN[1] else 2,
        ),
        ("approved", {"checks": [lambda text: "2" in text]}, TEN, None),
        ("max_iterations", {"max_iterations": 10}, TEN, lambda seen: 3 if seen.draft == TEN[4] else 2),
        ("no_change", {}, TEN[:1], lambda seen: 2),
        ("plateau", {"patience": 1}, TEN, lambda seen: 2),
        ("budget", {"budget": {"tokens": 300}}, TEN, lambda seen: 2),
        ("critic_failed", {}, TEN, lambda seen: "Hmm."),
        ("error", {}, [Raw(401)], None),
        ("error", {}, [TEN[0], Raw(401)], lambda seen: 2),
    ],
)
def test_both_give_the_same_drafts_and_stop_reason(endpoint, reason, settings, drafts, judge):
    endpoint.drafts, endpoint.judge = drafts, judge
    recipe = Recipe(**settings)
    run = reflect("Why?", recipe=recipe, store=False)
    prompts = sorted(seen.text for seen in endpoint.seen)
    endpoint.seen.clear()
    state = build_graph(recipe, checkpointer=InMemorySaver()).invoke(WHY, THREAD)
    assert state["stop_reason"] == run.stop_reason == reason
    assert {**state["result"], "id": run.id} == run.to_dict()
    assert sorted(seen.text for seen in endpoint.seen) == prompts
    expected = (run.output or "", len(run.drafts), run.passed)
    assert (state["response"], state["iteration"], state["approved"]) == expected


def test_a_stream_shows_each_node(endpoint):
    steps = [next(iter(update.items())) for update in build_graph("self-reflection").stream(WHY)]
    assert [node for node, _ in steps] == ["generate", "critique"] * 2
    assert "Be specific." in steps[1][1]["critique"]
    assert [state["approved"] for _, state in steps] == [False, False, False, True]


def test_concurrent_questions_stay_apart(endpoint):
    endpoint.writer = lambda seen: f"{seen.body['messages'][0]['content']} {len(seen.body['messages'])}"
    endpoint.judge = lambda seen: 2 if seen.draft.endswith("1") else 5
    graph, questions = build_graph(), [{"question": f"Q{n}"} for n in range(6)]

    async def at_once():
        return await asyncio.gather(*map(graph.ainvoke, questions))

    for states in (asyncio.run(at_once()), graph.batch(questions)):
        assert [state["response"] for state in states] == [f"Q{n} 3" for n in range(6)]


def test_another_graph_resumes_an_edited_draft_and_the_thread_takes_a_new_question(endpoint):
    saver = InMemorySaver()
    paused = build_graph(checkpointer=saver, interrupt_before=["critique"])
    assert paused.invoke(WHY, THREAD)["response"] == "A vague answer."
    paused.update_state(THREAD, {"response": "My own answer."})
    graph = build_graph(checkpointer=saver)
    assert (graph.invoke(None, THREAD)["response"], len(endpoint.written)) == ("My own answer.", 1)
    again = graph.invoke({"question": "How?"}, THREAD)
    assert (again["result"]["question"], again["iteration"]) == ("How?", 1)


def test_documents_reach_the_graph(endpoint, tmp_path):
    (tmp_path / "policy.md").write_text("Refunds take nine days.")
    state = build_graph(Recipe(docs="policy.md")).invoke({"question": "How long do refunds take?"})
    assert state["approved"]
    assert "nine days" in endpoint.written[0].text


def test_a_missing_question_is_named(endpoint):
    with pytest.raises(BadInput, match="question is empty"):
        build_graph().invoke({"iteration": 0})
