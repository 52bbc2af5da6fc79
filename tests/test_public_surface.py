"""What programs written against a release rely on. Add to these lists; never take from them."""

import inspect
import re
import subprocess
import sys

import pytest

import reflection
from reflection import BadInput, Recipe, ReflectionError, api, create_self_reflecting_agent, reflect
from reflection.access.policy import Policy
from reflection.core import prompts
from reflection.critics import registry
from reflection.evidence.tools import from_function
from reflection.langgraph import State, build_graph
from reflection.library import Options
from reflection.service.recipes import presets
from tests.support.app import ROOT

JUDGING = "recipe critics check docs base-url api-key model critic-model critique-prompt json"
WRITING = f"{JUDGING} tools max-iterations revise refine-prompt writer-prompt"
COLUMNS = "question-column expected-column context-column checks-column"
COMMANDS = {
    "ui": "host port",
    "ask": f"{WRITING} draft store no-store messages context metadata schema",
    "runs": "limit search experiments json",
    "show": "json",
    "resume": "api-key json",
    "review": "approve reject override note json",
    "export": "format",
    "import": "",
    "delete": "yes",
    "dataset": COLUMNS,
    "experiment": f"{WRITING} {COLUMNS} baselines grade judge-model concurrency limit cap-cost cap-tokens "
    "dry-run fail-under resume csv",
    "experiments": "csv json",
    "agreement": f"{JUDGING} question-column label-column good-label limit fresh fail-under csv",
    "tune": f"{JUDGING} save-as method budget proposer-model question-column label-column good-label reason-column",
    "faults": f"{JUDGING} question-column label-column good-label limit fresh",
    "worker": "",
}
CRITICS = {
    "critique": "pass_mark model prompt aspects guidance",
    "aspects": "pass_mark model prompt aspects guidance",
    "rules": "pass_mark model rules",
    "ensemble": "pass_mark model prompt personas size synthesis_prompt",
    "constitution": "pass_mark model prompt principles",
    "checks": "checks",
    "checklist": "pass_mark model prompt items",
    "grounding": "pass_mark model prompt",
    "tools": "pass_mark model prompt asserts facts",
}


def missing(names, present):
    return sorted(set(names.split()) - set(present))


def test_names_and_arguments():
    names = "BadInput Recipe ReflectionError Run areflect create_self_reflecting_agent reflect judge get_run"
    assert missing(names, [name for name in reflection.__all__ if getattr(reflection, name)]) == []
    assert issubclass(BadInput, ValueError) and issubclass(BadInput, ReflectionError)
    arguments = """recipe critics max_iterations revise base_url api_key model critic_model critique_prompt
        refine_prompt writer_prompt checks docs tools draft store context metadata schema generate on_event"""
    assert missing(arguments, Options.__annotations__) == []
    assert list(inspect.signature(create_self_reflecting_agent).parameters)[:2] == [
        "generate_fn",
        "evaluate_fn",
    ]
    assert next(iter(inspect.signature(build_graph).parameters)) == "recipe"
    assert (
        missing(
            "question response critique iteration approved stop_reason result events", State.__annotations__
        )
        == []
    )


def test_recipes():
    settings = """format name version description critics max_iterations pass_mark revise patch patience budget
        writer critic second_model brief yes_no writer_prompt refine_prompt templates docs passages
        writer_passages tools tool_turns writer_tools lessons review review_sample answer_first
        narrow_questions"""
    assert missing(settings, Recipe.model_fields) == []
    assert missing("replace edited template label to_yaml from_yaml load save", dir(Recipe)) == []
    for name, own in CRITICS.items():
        assert missing(f"name observe {own}", registry.critics()[name].model_fields) == []
    templates = """judge critique aspect persona synthesis principle checklist requirement grounding yes_no
        yes_no_why true_false verify verify_close ask_again brief_writer passages lessons write_close edit redraft
        patch_add patch_sentence patch_rest"""
    assert missing(templates, prompts.templates()) == []
    names = """arithmetic checks-only constitutional grounded multi-aspect panel second-model self-reflection
        self-score-gate small-model strict"""
    assert missing(names, presets()) == []


def test_results(endpoint):
    run = reflect("Why?")
    result, [draft, _] = run.to_dict(), run.to_dict()["drafts"]
    fields = """id state question output self_score confidence needs_help stop_reason best final_answer error drafts
        usage review sent_to messages context metadata"""
    assert missing(fields, result) == missing(fields, dir(run)) == []
    assert missing("iteration text score passed verdicts", set(draft) & set(dir(run.drafts[0]))) == []
    verdict = set(draft["verdicts"][0]) & set(dir(run.drafts[0].verdicts[0]))
    assert missing("critic aspect status score passed reason findings observe source", verdict) == []
    assert missing("calls input_tokens output_tokens cost", set(result["usage"]) & set(dir(run.usage))) == []
    agent = create_self_reflecting_agent(str, lambda output: 85)
    assert (
        missing("output self_score confidence needs_help stop_reason error", dir(agent.generate("a"))) == []
    )
    assert agent.history == [85]


def test_a_tool_made_from_a_function_can_be_given():
    def stock(item: str) -> int:
        """Units in stock."""

    assert Recipe(tools=[from_function(stock)]) == Recipe(tools=[stock])


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(cli, command):
    status, shown, _ = cli(command, "--help")
    assert status == 0
    assert missing(COMMANDS[command], re.findall(r"(?:^  | / )--([\w-]+)", shown, re.M)) == []


def test_routes():
    served = [
        f"{method}:{route.path}"
        for route in api.routes(Policy)[0].endpoint.routes
        for method in route.methods
    ]
    routes = """POST:/v1/runs GET:/v1/runs/{id} POST:/v1/runs/{id}/review POST:/v1/chat/completions GET:/v1/models
        GET:/v1/models/{name:path} GET:/v1/runs GET:/v1/runs/{id}/events"""
    assert missing(routes, served) == []
    pages = " ".join(
        f"pages/{name}.py"
        for name in ["reflect", "runs", "review", "prompts", "experiments", "knowledge", "models"]
    )
    assert missing(pages, re.findall(r'"(pages/.*?)"', (ROOT / "app.py").read_text())) == []


def test_reading_a_recipe_does_not_wait_for_the_openai_package():
    code = "import sys, reflection; reflection.Recipe(); print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_plain_run_imports_no_tool_and_no_reader_of_files(endpoint):
    code = "import sys, reflection; print(reflection.reflect('Why?').stop_reason, *sys.modules)"
    ending, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("reflection.tables", "reflection.evidence.tools", "reflection.evidence.documents.formats")
    heavy += ("reflection.checks.quantities", "pandas", "numpy", "openpyxl", "lxml", "pydantic_monty")
    assert (ending, [name for name in modules if name.startswith(heavy)]) == ("approved", [])
