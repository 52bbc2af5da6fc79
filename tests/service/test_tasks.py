"""A caller's own conversation, context, metadata, schema, writer and listener."""

import asyncio
import json
from pathlib import Path

import pytest

from reflection import BadInput, Recipe, areflect, get_run, judge, reflect
from reflection.runs.archive import from_json, to_json
from reflection.service import recipes
from reflection.service.review.deciding import review
from reflection.service.runs import follow_up, history
from reflection.service.runs.follow_up import send_back
from reflection.service.runs.transfer import export_run
from tests.support.scripted import error, refusing, wait_until

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "A cable or a case?"},
    {"role": "assistant", "content": "Which do you want?"},
    {"role": "user", "content": "The second one please"},
]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


def found(text):
    return [run.id for run in history.list_runs(only=history.Filter(text))]


@pytest.mark.parametrize(
    "recipe", [Recipe(), Recipe(revise="redraft"), Recipe(refine_prompt="{question} {response} {critique}")]
)
def test_every_call_has_the_conversation_and_the_context_and_none_the_metadata(endpoint, recipe):
    facts = {"ticket": "T-7", "tags": ["왜", {"n": 1.5}]}
    run = reflect(CHAT, recipe=recipe, context=["Cases cost {question} 9.", " "], metadata=facts)
    assert len(endpoint.seen) == 4
    assert all(
        words in seen.text for seen in endpoint.seen for words in ("cable", "Cases cost {question} 9.")
    )
    assert not any("T-7" in seen.text for seen in endpoint.seen)
    for copy in (get_run(run.id[:8]), from_json(to_json(run).encode())):
        assert (copy.question, copy.messages, copy.metadata) == (CHAT[-1]["content"], CHAT, facts)
    assert all(
        words in export_run(run, form) for form in ("md", "html") for words in ("cable", "T-7", "Cases cost")
    )


def test_search_finds_a_ticket_and_the_last_word_of_a_long_answer(endpoint):
    run = judge(CHAT, " ".join(f"w{n}" for n in range(9000)) + " Zebra.", metadata={"ticket": "T-7"})
    assert [found(text) for text in ("t-7", "zebra w8999", "cable", "T-8")] == [[run.id]] * 3 + [[]]


def test_grounding_judges_against_the_context(endpoint):
    endpoint.judge = lambda seen: {"1": {"status": "supported", "passage": 1}}
    right, wrong = (
        judge("How long?", f"You have {days} days.", critics=["grounding"], context=["Returns take 30 days."])
        for days in (30, 90)
    )
    assert (right.passed, right.drafts[0].verdicts[1].claims[0].passage.file) == (True, "context 1")
    assert ([verdict.aspect for verdict in wrong.drafts[0].failing], endpoint.written) == (["figures"], [])


@pytest.mark.parametrize("is_async", [False, True])
def test_the_callers_function_writes_each_draft(endpoint, is_async):
    heard = []

    def bot(messages):
        heard.append(json.dumps(messages))
        messages[0].clear()
        return endpoint.drafts[len(heard) - 1]

    async def slow_bot(messages):
        await asyncio.sleep(0)
        return bot(messages)

    run = reflect(
        CHAT,
        recipe="small-model" if is_async else None,
        critics=[
            {"aspects": {"prompt": "<answer>\n{response}\n</answer> Score 1 to 5", "read_as": "1 to 5"}}
        ],
        generate=slow_bot if is_async else bot,
    )
    assert (run.output, json.loads(heard[0]), endpoint.written) == ("A precise answer.", CHAT, [])
    assert ("Be specific." in heard[1], run.usage.cost, get_run(run.id).messages) == (True, None, CHAT)
    assert not follow_up.can_go_on(run)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (KeyError("down"), "generate raised KeyError: 'down'"),
        (StopIteration(), "StopIteration"),
        (None, "gave NoneType"),
        (" ", "empty"),
    ],
)
def test_a_function_that_fails_ends_the_run_with_its_drafts_kept(endpoint, fault, said):
    def bot(messages):
        if isinstance(fault, Exception):
            raise fault
        return fault

    run = get_run(reflect("Why?", draft="A vague answer.", generate=bot).id)
    assert (run.stop_reason, said in run.error, run.output) == ("error", True, "A vague answer.")


def test_a_listener_gets_each_event_as_it_happens(endpoint):
    events, calls_by_then = [], {}

    async def listen(event):
        events.append(json.loads(json.dumps(event)))
        calls_by_then[event["kind"], event["iteration"]] = len(endpoint.seen)

    run = asyncio.run(areflect("Why?", on_event=listen, store=False))
    assert [(event["number"], event["kind"]) for event in events] == [
        (n, e.kind) for n, e in enumerate(run.events, 1)
    ]
    assert (calls_by_then["drafted", 1], events[-1]["final_answer"]) == (1, "A precise answer.")


def test_a_listener_that_raises_ends_the_run(endpoint):
    run = reflect("Why?", on_event=lambda event: event["kind"] == "judged" and 1 / 0)
    assert (run.stop_reason, run.error[:33], run.output) == (
        "error",
        "on_event raised ZeroDivisionError",
        "A vague answer.",
    )


def test_a_schema_reaches_the_writer_is_enforced_and_binds_an_override(endpoint):
    drafts, judged = iter(["Lima.", '{"city": "Lima"}']), endpoint.judge
    endpoint.judge = lambda seen: next(drafts) if seen.schema == CITY else judged(seen)
    run = reflect("Where?", recipe=recipes.save_recipe(Recipe(), "mine").name, schema=CITY)
    assert ([draft.passed for draft in run.drafts], run.recipe.label) == ([False, True], "mine@1")
    assert '"required": ["city"]' in endpoint.seen[0].text
    with pytest.raises(BadInput, match="JSON of a schema"):
        review(run.id, "overridden", text='{"town": "Lima"}')
    assert review(run.id, "overridden", text='{"city": "Cusco"}').final_answer == '{"city": "Cusco"}'


def test_a_refused_schema_does_not_cost_the_judges_theirs(endpoint):
    refusing(
        endpoint,
        lambda body: "city" in str(body.get("response_format")) and error(400, message="Invalid schema"),
    )
    assert reflect("Where?", schema=CITY, max_iterations=1).drafts
    assert "accuracy" in endpoint.seen[-1].schema["properties"]


def test_an_answer_that_is_sent_back_reaches_its_caller(endpoint):
    run = judge("Why?", "A vague answer.", metadata={"ticket": 7})
    endpoint.drafts = ["A precise answer."]
    linked = send_back(run.id, "Say more.").sent_to
    assert get_run(run.id).state != "done"
    wait_until(lambda: get_run(run.id).state == "awaiting_review")
    review(linked, "approved")
    seen = get_run(run.id).to_dict()
    assert (seen["state"], seen["final_answer"], seen["sent_to"]) == ("done", "A precise answer.", linked)
    assert get_run(linked).metadata == {"ticket": 7}


@pytest.mark.parametrize(
    ("question", "options", "cause"),
    [
        ([], {}, "no question"),
        ([*CHAT, {"role": "assistant", "content": "So."}], {}, "as the draft"),
        (["Why?"], {}, "Message 1 is wrong"),
        ([{"role": "robot", "content": "Why?"}], {}, "in its role"),
        (CHAT * 251, {}, "limit is 1,000"),
        ("Why?", {"context": [{"text": "a"}]}, "list of texts"),
        ("Why?", {"context": ["x"] * 201}, "201 passages"),
        ("Why?", {"metadata": ["T-7"]}, "mapping"),
        ("Why?", {"metadata": {"at": Path()}}, "plain JSON"),
        ("Why?", {"metadata": {"n": float("nan")}}, "plain JSON"),
        ("Why?", {"metadata": {"n": json.loads("[" * 300 + "]" * 300)}}, "too deeply"),
        ("Why?", {"metadata": {"n": "x" * 16_000}}, "limit is 16,000"),
        ("Why?", {"schema": {"type": "town"}}, "schema"),
        ("Why?", {"generate": "bot"}, "functions"),
    ],
)
def test_a_bad_task_is_refused_before_any_call(endpoint, question, options, cause):
    with pytest.raises(BadInput, match=cause):
        reflect(question, **options)
    assert (endpoint.seen, history.list_runs()) == ([], [])


def test_the_command_takes_the_same_task(endpoint, cli):
    Path("chat.json").write_text(json.dumps({"messages": CHAT[:-1]}), encoding="utf-8-sig")
    flags = [
        "--messages",
        "chat.json",
        "--context",
        "One.",
        "--context",
        "Two.",
        "--metadata",
        "a=b=c",
        "--metadata",
        '{"n": 1}',
    ]
    run = json.loads(cli("ask", CHAT[-1]["content"], *flags, "--json")[1])
    assert (run["messages"], run["context"], run["metadata"]) == (
        CHAT,
        ["One.", "Two."],
        {"a": "b=c", "n": 1},
    )
    assert [
        cli("ask", *bad)[0] for bad in ([], ["Why?", "--metadata", "T-7"], ["--messages", "missing.json"])
    ] == [2] * 3
