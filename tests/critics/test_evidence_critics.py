"""Grounding, tools, checklists and lessons, through the library and real HTTP."""

import json

import pytest

from reflection import BadInput, Recipe, reflect
from reflection.core.events import Called, Noted, ToolUsed
from reflection.render.run import overview
from reflection.service.knowledge import lessons
from reflection.service.review.deciding import review
from reflection.service.runs import examples
from reflection.service.runs.history import get_run
from tests.support.scripted import Raw, chunk, verdict, weighted
from tests.support.viewer import drawn

POLICY = "# Returns\nOpened headphones can be returned within 14 days.\n\n# Delivery\nShipping costs $30."
QUESTION = "When can opened headphones be returned?"


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "policy.md").write_text(POLICY)
    return "policy.md"


def by_aspect(draft):
    return {verdict.aspect: verdict for verdict in draft.verdicts}


def claims(status, passage=1):
    return {"1": {"passage": passage, "status": status, "fix": ""}}


def calling(tool, **arguments):
    call = {"index": 0, "id": "c1", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return Raw(200, [chunk(tool_calls=[call]), chunk(finish="tool_calls")])


def has_result(seen):
    return any(message["role"] == "tool" for message in seen.body["messages"])


@pytest.mark.parametrize(
    ("last", "wanted"), [("Yes please", "14 days"), ("No. What does shipping cost?", "$30")]
)
def test_a_follow_up_searches_with_its_conversation(endpoint, policy, last, wanted):
    turns = [
        ("user", "My headphones hurt."),
        ("assistant", "Shall I say how to return them?"),
        ("user", last),
    ]
    recipe = Recipe(critics=["grounding"], passages=1, max_iterations=1)
    reflect([{"role": role, "content": text} for role, text in turns], docs=[policy], recipe=recipe)
    assert wanted in endpoint.seen[0].text and wanted in endpoint.seen[1].text


@pytest.mark.parametrize("draft", ["A lid costs $25.", "Sadly, the lid will cost you $25, and takes a week."])
def test_a_finding_cites_the_passage_about_its_subject(endpoint, tmp_path, draft):
    sections = [
        "Shipping\nShipping costs $5 for a kettle. Express shipping costs $12.",
        "Spare parts\nA spare lid is $9.",
        "Care\nThe lid may go in a dishwasher.",
    ]
    (tmp_path / "shop.md").write_text("".join(f"# {section}\n" for section in sections))
    endpoint.judge = lambda seen: weighted(**{"False": 0.9, "True": 0.1})
    recipe = Recipe(critics=["grounding"], yes_no=True, max_iterations=1)
    run = reflect(
        "What does shipping cost for a kettle and a lid?", draft=draft, docs=["shop.md"], recipe=recipe
    )
    assert ["$9" in finding.passage.text for _, finding in run.drafts[0].open_findings] == [True, True]


def test_a_small_critic_lets_a_courtesy_pass_and_no_promise(endpoint, policy):
    def judge(seen):
        asked = seen.body["messages"][-1]["content"]
        if "True or False" in asked:
            return weighted(**{"False": 0.9, "True": 0.1})
        return (
            weighted(Social=0.9, Claim=0.1) if asked.startswith("Sorry") else weighted(Social=0.6, Claim=0.4)
        )

    endpoint.judge = judge
    recipe = Recipe(critics=["grounding"], yes_no=True, max_iterations=1)
    run = reflect(QUESTION, draft="Sorry about that. We will send a gift.", docs=[policy], recipe=recipe)
    assert [finding.quote for _, finding in run.drafts[0].open_findings] == ["We will send a gift."]


def test_figures_that_take_too_long_are_unscored(endpoint, monkeypatch):
    monkeypatch.setattr("reflection.checks.worker.SECONDS", 0.05)
    endpoint.judge = lambda seen: claims("supported")
    run = reflect("Why?", draft="It is " + "1 = " * 10_000, context="It is 1.", critics=["grounding"])
    assert (
        run.stop_reason == "critic_failed" and "did not finish" in by_aspect(run.drafts[0])["figures"].reason
    )


def test_code_flags_an_invented_figure_that_the_judge_lets_by(endpoint, policy):
    endpoint.drafts = ["Within 30 days.", "Within 14 days."]
    endpoint.judge = lambda seen: claims("supported")
    run = reflect(QUESTION, recipe=Recipe(critics=["grounding"], writer_passages=False), docs=[policy])
    first = by_aspect(run.drafts[0])
    assert (first["figures"].passed, first["figures"].source, first["claims"].source) == (
        False,
        "code",
        "evidence",
    )
    assert first["figures"].findings[0].passage.file == "policy.md"
    assert "14 days" not in endpoint.written[0].text and "within 14 days" in endpoint.written[1].text
    assert (run.stop_reason, run.output) == ("approved", "Within 14 days.")
    assert "policy.md, passage 1" in drawn(get_run(run.id))


def test_each_wrong_figure_gets_the_passage_that_has_its_kind(endpoint, policy):
    run = reflect(
        "Returns and shipping?", docs=[policy], draft="Opened headphones: 9 days and $5.", max_iterations=1
    )
    findings = by_aspect(run.drafts[0])["figures"].findings
    assert [(finding.quote, finding.passage.number) for finding in findings] == [("9 days", 1), ("$5", 2)]


def test_a_wrong_rent_is_cited_against_the_rent(endpoint, tmp_path):
    notice = "# Notice\nTo end the lease of the flat, the tenant gives 60 days of notice, or pays $300."
    (tmp_path / "lease.md").write_text(f"{notice}\n\n# Rent\nThe rent is $1,850.")
    draft = "The tenant gives 60 days of notice to end the lease, and the rent is $1,950."
    run = reflect(
        "What notice does the tenant give to end the lease?", docs="lease.md", draft=draft, max_iterations=1
    )
    [finding] = by_aspect(run.drafts[0])["figures"].findings
    assert (finding.quote, "$1,850" in finding.passage.text) == ("$1,950", True)


def test_figures_are_looked_for_in_all_of_the_documents(endpoint, tmp_path):
    prices = [f"${n}5" for n in range(10, 30)]
    (tmp_path / "fees.md").write_text("\n\n".join(f"# Fee\nA fee is {price}." for price in prices))
    run = reflect("Which fees?", docs="fees.md", draft=", ".join(prices), max_iterations=1)
    assert by_aspect(run.drafts[0])["figures"].shown == "20 of 20 found"


def test_what_was_not_checked_is_named_and_keeps_confidence_from_high(endpoint, policy, cli):
    endpoint.judge = lambda seen: claims("supported")
    assert reflect(QUESTION, docs=policy, draft="Within 14 days.").confidence == "high"
    run = get_run(reflect(QUESTION, docs=policy, draft="You have two options within 14 days.").id)
    assert (run.stop_reason, run.confidence, run.needs_help) == ("approved", "medium", False)
    assert by_aspect(run.drafts[0])["figures"].shown == "1 of 2 found, 1 not checked"
    assert "could not check “two”" in overview.notices(run)
    assert "? Not checked" in drawn(run)
    assert 'Not checked: "two"' in "".join(cli("show", run.id)[1:])


@pytest.mark.parametrize("mark", [1, 75])
def test_one_invented_claim_fails_whatever_the_pass_mark(endpoint, policy, mark):
    statuses = ["supported"] * 3 + ["not covered"]
    endpoint.judge = lambda seen: {str(n): claims(status)["1"] for n, status in enumerate(statuses, 1)}
    draft = "Headphones go back. Opened ones too. Shipping has a price. You get a pony."
    run = reflect(
        QUESTION,
        recipe=Recipe(pass_mark=mark, critics=["grounding"]),
        docs=policy,
        draft=draft,
        max_iterations=1,
    )
    assert (by_aspect(run.drafts[0])["claims"].passed, run.passed, run.confidence) == (False, False, "medium")


@pytest.mark.parametrize(
    ("reply", "score", "status"),
    [
        (claims("supported"), 100, "supported"),
        (claims("contradicted"), 0, "contradicted"),
        (claims("not covered", 0), 0, "not covered"),
        (claims("supported", 99), 0, "not covered"),
        (claims("no claim"), None, None),
        (claims("maybe"), None, None),
    ],
)
def test_claims_need_a_passage_that_exists(endpoint, policy, reply, score, status):
    endpoint.judge = lambda seen: reply
    run = reflect(QUESTION, docs=policy, max_iterations=1)
    judged = by_aspect(run.drafts[0])["claims"]
    assert (judged.score, [claim.status for claim in judged.claims]) == (score, [status] if status else [])
    assert [critic.name for critic in run.recipe.critics] == ["grounding"]
    assert "within 14 days" in endpoint.written[0].text


def test_a_broken_file_is_named_and_the_rest_is_used(endpoint, policy, tmp_path, cli):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    endpoint.judge = lambda seen: claims("supported")
    status, out, _ = cli("ask", QUESTION, "--docs", policy, "--docs", "broken.pdf", "--json")
    run = get_run(json.loads(out)["id"])
    assert (status, run.passed, "broken.pdf" in run.all(Noted)[0].text) == (0, True, True)
    with pytest.raises(BadInput, match="no documents"):
        reflect(QUESTION, critics=["grounding"])


def test_the_tools_critic_queries_data_and_the_result_is_on_record(endpoint, tmp_path):
    (tmp_path / "sales.csv").write_text("region,revenue\nNorth,40\nNorth,2\n")
    endpoint.judge = lambda seen: (
        5 if has_result(seen) else calling("sql", query="SELECT sum(revenue) FROM sales")
    )
    run = reflect("Total?", docs=["sales.csv"])
    [used] = run.all(ToolUsed)
    assert (used.ok, "42" in used.result, "42" in endpoint.judged[1].text) == (True, True, True)
    assert (run.stop_reason, run.drafts[0].verdicts[0].source) == ("approved", "evidence")
    assert "SELECT sum(revenue)" in drawn(run)


def test_turns_are_capped_and_a_failing_tool_is_no_pass(endpoint):
    def stock(item: str) -> int:
        """How many are in stock."""
        raise OSError("the warehouse is down")

    endpoint.judge = lambda seen: calling("stock", item="cable") if "tools" in seen.body else 5
    run = reflect("Any cables?", recipe=Recipe(critics=["tools"], tool_turns=2), tools=[stock])
    assert [used.ok for used in run.all(ToolUsed)] == [False, False]
    assert (run.stop_reason, run.output, run.usage.calls) == ("critic_failed", "A vague answer.", 4)
    assert "warehouse is down" in run.drafts[0].verdicts[0].reason


def test_a_pass_with_no_tool_called_is_marked_as_opinion(endpoint):
    assert reflect("Why?", tools=["python"]).drafts[0].verdicts[0].source == "opinion"


def test_a_model_without_function_calling_picks_its_tool_in_json(endpoint):
    def judge(seen):
        if "tools" in seen.body:
            return Raw(400, {"error": {"message": "scripted does not support tools"}})
        if "call" not in seen.schema["properties"]:
            return 5
        done = "The tool's result" in seen.text
        return {"call": {"tool": "none"} if done else {"tool": "python", "arguments": {"code": "6 * 7"}}}

    endpoint.judge = judge
    run = reflect("Six sevens?", tools=["python"])
    assert ([used.result.strip() for used in run.all(ToolUsed)], run.stop_reason) == (["42"], "approved")
    assert sum("tools" in seen.body for seen in endpoint.seen) == 1
    assert not any(has_result(seen) for seen in endpoint.seen)


def test_the_writer_can_use_tools(endpoint):
    endpoint.writer = lambda seen: (
        f"It is {seen.body['messages'][-1]['content'].strip()}."
        if has_result(seen)
        else calling("python", code="6 * 7")
    )
    run = reflect(
        "Six sevens?", recipe=Recipe(writer_tools=True, tools=["python"], checks={"include": ["42"]})
    )
    assert (run.output, run.stop_reason, run.usage.calls) == ("It is 42.", "approved", 2)


def test_code_is_run_against_asserts_and_what_cannot_run_is_unscored(endpoint):
    critics = [{"tools": {"asserts": "assert double(2) == 4\nassert double(3) == 6"}}]
    endpoint.drafts = ["```python\ndef double(n):\n    return n * n\n```", "def double(n):\n    return n + n"]
    run = reflect("Double it.", critics=critics)
    assert [draft.score for draft in run.drafts] == [50, 100]
    assert "double(3)" in endpoint.written[1].text and endpoint.judged == []
    run = reflect(
        "Double it.",
        critics=critics,
        draft="import heapq\ndef double(n):\n    return heapq.nlargest(1, [2 * n])[0]",
    )
    assert (run.stop_reason, run.self_score) == ("critic_failed", None)


def test_a_checklist_is_derived_once_and_each_item_is_judged(endpoint):
    def judge(seen):
        if "requirements" in seen.schema["properties"]:
            return {"requirements": ["Is it precise?", "Is it short?", "is it short?"]}
        return 1 if "precise?" in seen.text and "vague" in seen.draft else 5

    endpoint.judge = judge
    run = reflect("Why?", critics=["checklist"])
    assert run.checklist == ("Is it precise?", "Is it short?")
    assert [[v.shown for v in draft.verdicts] for draft in run.drafts] == [["no", "yes"], ["yes", "yes"]]
    assert len(endpoint.judged) == 5
    edited = reflect("Why?", critics=[{"checklist": {"items": ["Is it kind?"]}}])
    assert (edited.checklist, len(edited.all(Called))) == (("Is it kind?",), 2)


def test_a_checklist_that_cannot_be_derived_is_no_pass(endpoint):
    endpoint.judge = lambda seen: "No idea."
    assert reflect("Why?", critics=["checklist"], checks={"max_words": 9}).stop_reason == "critic_failed"


def test_lessons_reach_later_runs_of_the_same_recipe_only(endpoint):
    learner = Recipe(name="shop", lessons=True, max_iterations=1)
    endpoint.judge = lambda seen: verdict(2, fix="Name the period.")
    reflect("Off by default?", max_iterations=1)
    assert lessons.recipes_with_lessons() == []
    about_returns = reflect("Returning headphones?", recipe=learner)
    others = [reflect(f"{topic}?", recipe=learner) for topic in ("Delivery", "Warranty", "Vouchers")]
    review(others[0].id, "overridden", text="Two days.", note="Be exact")
    assert len(stored := lessons.list_lessons("shop")) == 4
    assert "Two days." in stored[0].text and "Be exact" in stored[0].text

    lessons.edit_lesson(about_returns.id, "Returns take 14 days.")
    review(about_returns.id, "rejected")
    run = reflect("Can I return headphones?", recipe=learner)
    assert (len(run.started.lessons), run.started.lessons[0].text) == (3, "Returns take 14 days.")
    assert "Returns take 14 days." in endpoint.written[-1].text and "Returns take" in drawn(run)
    assert reflect("Can I return headphones?", recipe=learner.replace(name="other")).started.lessons == ()
    lessons.delete_lesson(about_returns.id)
    assert about_returns.id not in [lesson.run_id for lesson in lessons.list_lessons("shop")]


@pytest.mark.parametrize("example", examples.examples().values(), ids=lambda example: example.name)
def test_every_example_runs_on_an_endpoint(endpoint, example):
    run = reflect(example.question, recipe=example.recipe, draft=example.draft)
    assert run.error is None and run.drafts[0].verdicts


@pytest.mark.parametrize("example", examples.recorded(), ids=lambda example: example.name)
def test_each_recording_is_of_its_example_and_every_draft_is_given_or_a_models_reply(example):
    kept = examples.recording(example.name)
    for run in kept.runs:
        replies = [event.call.reply.strip() for event in run.all(Called)]
        assert (run.question, run.recipe.writer_passages) == (example.question, True)
        assert [draft.text for draft in run.drafts if draft.given] == [example.draft] * bool(example.draft)
        assert all(
            one.given or one.patched or any(one.text in reply for reply in replies) for one in run.drafts
        )
        assert {event.call.endpoint for event in run.all(Called)} == {"built-in"}
    assert "A recording of granite" in kept.to_html()


def test_a_small_writer_is_told_the_wrong_figure_beside_its_passage(endpoint):
    example = examples.examples()["support"]
    reflect(
        example.question, recipe=example.recipe.replace(brief=True, max_iterations=2), draft=example.draft
    )
    request = endpoint.written[-1].body["messages"][-1]["content"]
    assert '"30 days"' in request and "within 14 days" in request
