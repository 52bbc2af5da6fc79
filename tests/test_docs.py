"""Every example in the README and docs/ runs and gives its result. A new one fails until it is listed here."""

import asyncio
import json
import re
import shlex
import tomllib
from pathlib import Path

import httpx2
import pytest

from reflection import Recipe, reflect
from reflection.access import oidc
from reflection.access.policy import Policy, User
from reflection.evidence.tools.python.asserts import run_asserts
from reflection.evidence.tools.sql import queries
from reflection.service import recipes
from reflection.service.knowledge import collections
from reflection.service.runs import history
from tests.support.app import ROOT
from tests.support.scripted import Raw, chunk, wait_until

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCKS = [
    (page.stem, language, text)
    for page in PAGES
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
]
# By a text in the example: what it prints, with the scripted model's answers.
PYTHON = {
    'recipe="panel"': "1 False A vague answer.\n2 True A precise answer.\napproved high\n",
    "Describe our bottle": "A precise answer. approved high\n",
    "create_self_reflecting_agent": r"HELLO 85.0 high False \[85.0\]\n",
    "OpenAI(": r"A precise answer\. \d+ [0-9a-f]{12} False\n",
    "build_graph": "A precise answer. 2 True approved\n",
    "def stock": "approved evidence\n",
}
COMMANDS = {
    "reflection ask": r"^A precise answer\.$",
    "reflection dataset": re.escape('{"question": "What is the agent\'s number?", "expected": "007"}'),
    "reflection experiment questions.csv --json": '"rows_done": 1',
    "reflection experiment": r"strict +100",
    "reflection agreement": '"recipe": "support@3".*"not_judged": 0',
    "reflection tune": "Too few labels",
    "reflection faults": '"recipe": "support@3".*"not_judged": 0',
    "reflection runs --search": "refund for headphones",
    "reflection export": '"format": 1',
    "reflection import": "is here already",
}
# Set-up and servers, which these tests run in processes of their own.
ELSEWHERE = {
    "./run": "test_packaging.py",
    "pip install": "test_packaging.py",
    "export REFLECTION_PASSWORD": "access/test_access.py",
    "reflection ui": "access/test_access.py",
    "export REFLECTION_DATABASE_URL": "service/test_durability.py",
    "export OPENAI_API_KEY": "models/test_keys.py",
    "reflection worker": "service/test_durability.py",
    "python -m benchmarks.quality": "test_quality_benchmark.py",
    "python -m benchmarks.improve": "test_quality_benchmark.py",
    "own-bot": "service/test_webhook.py",
    "class Tone": "critics/test_one_file.py",
    "async def judge": "critics/test_one_file.py",
}


def examples(*languages):
    found = [(page, text) for page, language, text in BLOCKS if language in languages and page != "own-bot"]
    return [pytest.param(text, id=page) for page, text in found if page not in ("design", "development")]


def listed(table, text):
    found = [expected for start, expected in table.items() if start in text]
    assert found, f"Say in this file what to expect of: {text}"
    return found[0]


def test_no_kind_of_example_is_left_out():
    assert {language for _, language, _ in BLOCKS} <= {
        "python",
        "sh",
        "console",
        "yaml",
        "toml",
        "sql",
        "text",
    }
    assert all((ROOT / "tests" / name).exists() for name in ELSEWHERE.values())


@pytest.mark.parametrize("code", examples("python"))
def test_python(code, endpoint, port, capsys):
    if code.startswith("assert"):
        outcomes = asyncio.run(run_asserts("def is_leap(year):\n    return year % 4 == 0", code))
        assert [(o.status, o.detail) for o in outcomes] == [
            ("passed", ""),
            ("failed", code.split("# ")[1].strip()),
        ]
        return
    call = {"index": 0, "id": "a", "function": {"name": "stock", "arguments": '{"item": "cable"}'}}
    asks_the_tool = Raw(200, [chunk(tool_calls=[call], finish="tool_calls"), "data: [DONE]"])
    judge = endpoint.judge
    endpoint.judge = lambda seen: (
        asks_the_tool if "tools" in seen.body and len(seen.body["messages"]) == 1 else judge(seen)
    )
    exec(code.replace(":8501", f":{port}"), {})
    assert re.fullmatch(listed(PYTHON, code), capsys.readouterr().out)


@pytest.fixture
def files(endpoint):
    Path("questions.csv").write_text("question,expected\nWhat is the agent's number?,007\n")
    Path("labels.csv").write_text("question,response,label\nWhy?,A vague answer.,bad\nHow?,Like this.,good\n")
    Path("checked.csv").write_text("question,response,hallucination\nWhy?,A vague answer.,yes\nHow?,So.,no\n")
    Path("good-answers.csv").write_text("question,response\nHow long?,It is 30 days. Bring the receipt.\n")
    for mark in (50, 60, 75):
        recipes.save_recipe(Recipe(pass_mark=mark), "support")


@pytest.mark.parametrize("script", examples("sh", "console"))
def test_commands(script, endpoint, files, cli, port):
    lines = [line.removeprefix("$ ") for line in script.splitlines() if not line.startswith("{")]
    if lines[0].startswith("curl"):
        return check_routes(lines, port)
    stored = None
    if "experiment" in script:
        endpoint.drafts = ["It is 007."]
    if re.search("runs|export ID", script):
        endpoint.drafts = ["A precise answer."]
        stored = reflect("Is there a refund for headphones?").id
    for line in (line for line in lines if not line.startswith(tuple(ELSEWHERE))):
        command, _, target = line.partition(" > ")
        status, out, err = cli(
            *(stored if word == "ID" else word for word in shlex.split(command, comments=True)[1:])
        )
        assert status == 0, err
        assert re.search(listed(COMMANDS, line), out, re.S | re.I), out
        if target:
            Path(target).write_text(out, encoding="utf-8")
    return None


def check_routes(lines, port):
    run = {"id": ""}
    for line in lines:
        _, address, *body = shlex.split(line.replace(":8501", f":{port}").replace("/ID", f"/{run['id']}"))
        sent = {"method": "POST", "json": json.loads(body[1])} if body else {"method": "GET"}
        run = httpx2.request(url=address, trust_env=False, **sent).raise_for_status().json()
        wait_until(lambda: history.get_run(run["id"]).stop_reason)  # noqa: B023
    assert (run["state"], run["final_answer"]) == ("done", "Yes, for 30 days.")


@pytest.mark.parametrize("text", examples("yaml"))
def test_recipes(text, endpoint):
    collections.add_files(
        "shop-policy", [("policy.md", b"Returns take 30 days."), ("sales.csv", b"item,sold\na,1\n")]
    )
    recipe = Recipe.from_yaml(text)
    if "grounding" in text:
        endpoint.judge = lambda seen: {"1": {"passage": 1, "status": "supported", "fix": ""}}
    if "rules" in text:
        endpoint.judge = lambda seen: 5 if seen.schema else "No"
    answer = (
        'def slugify(text):\n    return text.lower().replace(" ", "-")'
        if "asserts" in text
        else "Returns take 30 days."
    )
    run = reflect("How long do returns take?", recipe=recipe.replace(docs=["shop-policy"]), draft=answer)
    assert (run.stop_reason, run.output) == ("approved", answer)
    assert {verdict.critic for verdict in run.drafts[0].verdicts} == {
        critic.name for critic in recipe.critics
    }


@pytest.mark.parametrize("text", examples("toml"))
def test_secrets(text):
    policy = Policy.read(tomllib.loads(text))
    users = [
        oidc.remembered(policy, {"is_logged_in": True, "email": email, "email_verified": True})
        for email in ("ada@example.com", "bo@example.com", "eve@example.org")
    ]
    assert users == [User("ada@example.com", admin=True), User("bo@example.com", admin=False), None]


@pytest.mark.parametrize("sql", examples("sql"))
def test_the_reading_role(sql, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(
            "CREATE TABLE orders AS SELECT 7 AS n; CREATE TABLE products (); CREATE TABLE pay ();"
        )
        connection.execute(sql.replace("reader", "docs_reader"))
    tool = queries.on_database(re.sub("//.*@", "//docs_reader:choose-one@", postgres_url))
    orders, pay = (asyncio.run(tool.call({"query": f"SELECT * FROM {name}"})) for name in ("orders", "pay"))
    assert (orders.ok, "7" in orders.text, pay.ok) == (True, True, False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    def leads_somewhere(file, anchor):
        target = page.parent / file if file else page
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
        return (
            anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            if anchor
            else target.exists()
        )

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []
