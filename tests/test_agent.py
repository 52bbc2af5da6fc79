import pytest

from reflection import create_self_reflecting_agent


def agent_scoring(*scores):
    tasks, left = [], list(scores)

    def generate(task):
        tasks.append(task)
        return {"try": len(tasks)}

    return create_self_reflecting_agent(generate, lambda output: left.pop(0)), tasks


@pytest.mark.parametrize(
    ("scores", "best", "confidence"),
    [
        ([60], 1, "medium"),
        ([80], 1, "medium"),
        ([80.1], 1, "high"),
        ([59.9, 90], 2, "high"),
        ([55, 20], 1, "medium"),
        ([49.9, 49.9], 2, "low"),
        ([0, 50], 2, "medium"),
    ],
)
def test_one_retry_under_sixty_and_the_better_is_returned(scores, best, confidence):
    agent, tasks = agent_scoring(*scores)
    result = agent.generate("task")
    assert tasks == ["task"] * len(scores)
    assert (result.output, result.self_score) == ({"try": best}, scores[best - 1])
    assert (result.confidence, result.needs_help) == (confidence, confidence == "low")
    assert agent.history == scores


def test_an_identical_retry_is_evaluated_and_history_grows_and_nothing_is_stored(home):
    agent = create_self_reflecting_agent(lambda task: "same", lambda output: 10)
    agent.generate("a")
    agent.generate("b")
    assert agent.history == [10] * 4
    assert not home.exists()


@pytest.mark.parametrize("score", [None, "high", 101, -1, float("nan"), True])
def test_a_bad_score_is_neither_a_pass_nor_a_zero(score):
    result = agent_scoring(score)[0].generate("task")
    assert (result.self_score, result.needs_help, result.stop_reason) == (None, True, "critic_failed")
    assert "0 to 100" in result.error


def test_a_failed_retry_keeps_the_first_output():
    outputs = iter(["first"])

    async def evaluate(output):
        return 55

    result = create_self_reflecting_agent(lambda task: next(outputs), evaluate).generate("task")
    assert (result.output, result.self_score, result.stop_reason) == ("first", 55, "error")
