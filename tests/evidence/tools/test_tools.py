import asyncio
import csv
import dataclasses
import datetime
import io
import json
import secrets
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import ddgs
import psutil
import psycopg
import pytest
from ddgs.exceptions import DDGSException
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from openpyxl import Workbook
from sqlalchemy import make_url
from streamlit.testing.v1 import AppTest

from reflection.core.verdict import Passage
from reflection.errors import BadInput
from reflection.evidence.documents.index import Library
from reflection.evidence.tools import from_function
from reflection.evidence.tools.python import sandbox
from reflection.evidence.tools.python.asserts import run_asserts, validate_asserts
from reflection.evidence.tools.registry import toolbox, usable
from reflection.evidence.tools.settings import DATABASE, WEB
from reflection.evidence.tools.sql import data_files, database
from reflection.evidence.tools.tool import ToolResult
from tests.support.scripted import wait_until

SALES = ("Sales 2025.csv", b"code,region,units,price\n007,North,9,1.10\n012,South,10,2.20\n013,South,,0.5\n")
POLICY = Passage(file="policy.pdf", page=2, number=3, text="14 days. " * 900)
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT "


@pytest.fixture(autouse=True)
def fake_ddgs(monkeypatch):
    """No test here can reach a real search engine."""

    class Fake:
        def text(self, query, max_results):
            if query != "rivers":
                raise DDGSException(query)
            return [{"title": "Nile", "href": "https://example.org/nile", "body": "6,650 km"}]

    monkeypatch.setattr(ddgs, "DDGS", Fake)


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setattr(database, "SECONDS", 1)
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 0.2)


def make(name, *files, passages=()):
    return toolbox([name], Library(passages, files))[0]


def call(tool, text):
    return asyncio.run(tool.call({tool.parameters["required"][0]: text}))


def refusal(tool, text):
    result = call(tool, text)
    assert not result.ok, result
    return result.text


def sqlite_file(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path.name, path.read_bytes()


def cancel_when(tool, text, started):
    async def run():
        task = asyncio.create_task(tool.call({tool.parameters["required"][0]: text}))
        await asyncio.to_thread(wait_until, started)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(run())


@pytest.mark.parametrize(
    ("name", "cure"),
    [("documents", "add documents"), ("sql", "add a CSV"), ("web", "switch it on"), ("shell", "choose from")],
)
def test_a_tool_that_cannot_be_had_names_the_cure(name, cure):
    with pytest.raises(BadInput, match=cure):
        make(name)


def test_settings_are_private_and_the_environment_wins(home, monkeypatch):
    assert usable(Library()) == ["python"]
    WEB.set("ddgs")
    DATABASE.set("sqlite:///sales.db")
    assert usable(Library([POLICY])) == ["documents", "sql", "web", "python"]
    assert {path.stat().st_mode & 0o777 for path in home.iterdir()} == {0o600}
    monkeypatch.setenv("REFLECTION_WEB_SEARCH", "off")
    DATABASE.clear()
    assert usable(Library()) == ["python"]


@pytest.mark.parametrize(
    "url", ["hunter2", "mysql://a:hunter2@127.0.0.1/b", "postgresql://a:x@hunter2@127.0.0.1/b"]
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(BadInput) as refused:
        DATABASE.set(url)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    "arguments", [{}, {"code": 1}, {"code": "1", "more": 2}, {"code": " "}, None, {"code": "1" * 20_001}]
)
def test_wrong_arguments_are_a_failed_result(arguments):
    result = asyncio.run(make("python").call(arguments))
    assert not result.ok and "code" in result.text


def test_documents_are_cited_and_long_results_cut():
    text = call(make("documents", passages=[POLICY]), "days").text
    assert text.startswith("[policy.pdf, page 2, passage 3]\n14 days.")
    assert text[4000:] == "\n[Cut at 4,000 characters.]"


def test_a_stuck_tool_is_given_up(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Library, "search", lambda library, query: release.wait())
    tool = dataclasses.replace(make("documents", passages=[POLICY]), seconds=0.05)
    assert "stopped after 0.05 seconds" in refusal(tool, "returns")
    release.set()


def test_a_csv_file_is_a_typed_table():
    tool = make("sql", SALES)
    assert "Sales_2025(code, region, units, price) e.g. 007 | North | 9 | 1.1" in tool.description
    query = "```sql\nSELECT min(code) c, max(units) u, count(units) n, sum(price) p FROM sales_2025;\n```"
    assert call(tool, query) == ToolResult("c | u | n | p\n007 | 10 | 2 | 3.8", ok=True)
    assert "no such column" in refusal(tool, "SELECT cost FROM sales_2025")


@pytest.mark.parametrize(
    ("data", "row"),
    [
        ("Stadt;Größe\nKöln;1.234,50\n".encode("cp1252"), "Köln | 1234.5"),
        ("都市\t数\n東京\t12\n".encode("utf-16"), "東京 | 12"),
        (b'a,A,,order\n"1,250",+4420,12345678901234567890\n', "1250 | +4420 | 12345678901234567890 | NULL"),
        (b"sep=|\na|b\n1|x,y\n", "1 | x,y"),
    ],
)
def test_csv_dialects(data, row):
    assert call(make("sql", ("t.csv", data)), "SELECT * FROM t").text.splitlines()[1] == row


def loaded(name, data):
    images, remarks = data_files.as_databases([(name, data)])
    connection = sqlite3.connect(":memory:")
    connection.deserialize(images[0])
    return closing(connection), " ".join(remark.text for remark in remarks)


@pytest.mark.parametrize(
    ("text", "total", "said"),
    [
        ("k;v\na;1.250\nb;2.500\nc;900", 4650, "1.250 was read as 1250"),
        ('k,v\n"0,5",1.250\n"1,5",900', 2150, ""),
        ("k;v\n0.5;1.250\n1.5;2.125", 3.375, ""),
        ('k,v\na,"1,200.00"\nb,(50.00)\nc,300.00', 1450, ""),
        ('k,v\na,"$1,200.50"\nb,-$5\nc,($10)\nd,$-1\ne,-', 1184.5, "is in $"),
        ("k;v\na;1 200,50 €\nb;−0,5 €\nc;10,00-", 1190, "is in €"),
        ("k;v\na;1'200.50\nb;CHF 3", 1203.5, "is in CHF"),
        ('k,v\na,"1,23,456"\nb,+1.5', 123457.5, ""),
        ("k,v\na,12%\nb,0.5%", 12.5, "is in %"),
        ("Sales\nExported:,1 May\n\nk,v,w\na,1,\nb,2,", 3, "2 lines above the table"),
        ("Report,Q1\n\nk,v\na,1\nb,2", 3, "1 line above the table"),
        ("k,v\na,1\nb,2\nTotal,3", 3, "the last row"),
        ("k,v\nShell,1\nBP,2\nTotal,4", 7, "may be totals"),
        ("k,v\na,１２．５\nb,3", 15.5, ""),
        ("k,v\na,5 kg\nb,6.5 kg", 11.5, ""),
        ("k,v\nAnn,n.a.\n\nBob,none\nCy,9", 9, ""),
        ("v\n1\n2", 3, ""),
        (",v\n0,1\n1,2", 3, ""),
        ("k;v;w;x\na;1;;\nb;2", 3, ""),
        ("v,Type\n1,a\n2,question\n3,b", 6, ""),
    ],
)
def test_columns_add_up_rightly(text, total, said):
    opened, remarks = loaded("t.csv", text.encode())
    with opened as connection:
        assert connection.execute("SELECT sum(v) FROM t").fetchone() == (total,)
    assert said in remarks and bool(remarks) == bool(said)


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("1.250 2.500 900", "may be 1.25 or 1250"),
        ("$5 €6", "units differ"),
        ("12 1.2k", "“1.2k” is no plain number"),
    ],
)
def test_what_would_add_up_wrongly_is_refused(cells, said):
    tool = make("sql", ("t.csv", "\n".join(["Net amount", *cells.split()]).encode()))
    assert said in refusal(tool, 'SELECT round(SUM(t."net amount"), 2) FROM t')
    assert said in call(tool, 'SELECT max("Net amount") FROM t').text


def test_each_sheet_is_a_table_and_stored_numbers_are_not_ambiguous():
    book, out = Workbook(), io.BytesIO()
    for title in ("May", "June"):
        sheet = book.create_sheet(title)
        for row in (["Sales"], [], ["k", 2025], ["a", 1.125], ["b", 900]):
            sheet.append(row)
    book.save(out)
    opened, remarks = loaded("t.xlsx", out.getvalue())
    with opened as connection:
        assert connection.execute('SELECT sum(t_May."2025") FROM t_May JOIN t_June USING (k)').fetchone() == (
            901.125,
        )
    assert "ambiguous" not in remarks


@hypothesis_settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.tuples(st.integers(-(10**17), 10**17), st.text('a,;"\n|é')), min_size=1),
    st.sampled_from(",;\t"),
)
def test_csv_cells_survive(rows, delimiter):
    rows = [(number, f"x{text}x") for number, text in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("n", "t"), *rows])
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(data_files.as_databases([("t.csv", text.getvalue().encode())])[0][0])
        assert connection.execute("SELECT * FROM t").fetchall() == rows


@pytest.mark.parametrize(
    "file",
    [
        ("a.csv", b""),
        ("a.csv", b"a,b\n1,2,3"),
        ("a.csv", b'a,b\n"1,2'),
        ("a.db", b"text"),
        ("a.db", b"SQLite format 3\0" * 99),
    ],
)
def test_a_broken_data_file_is_named(file):
    with pytest.raises(BadInput, match=file[0]):
        make("sql", file)


def test_files_can_be_joined(tmp_path):
    script = (
        "PRAGMA journal_mode=wal; CREATE TABLE staff(region, boss); INSERT INTO staff VALUES ('North', 'Ada')"
    )
    tool = make("sql", sqlite_file(tmp_path / "a.db", script), sqlite_file(tmp_path / "b.db", script), SALES)
    assert "file3.staff(region, boss)" in tool.description
    assert call(tool, "SELECT boss, units FROM staff JOIN sales_2025 USING (region)").text.endswith("Ada | 9")
    assert call(tool, "SELECT sum(value) s FROM json_each('[1, 2]')").text == "s\n3"


def test_sqlite_is_read_only(tmp_path):
    _, before = sqlite_file(tmp_path / "shop.db", "CREATE TABLE t(a); INSERT INTO t VALUES (1)")
    DATABASE.set(f"sqlite:///{tmp_path}/shop.db")
    for tool in (make("sql"), make("sql", ("shop.db", before))):
        for query in (
            "DELETE FROM t",
            "WITH x AS (SELECT 1) UPDATE t SET a = 2",
            "SELECT 1; DROP TABLE t",
            "CREATE TEMP TABLE u(a)",
            "PRAGMA query_only = 0",
            f"ATTACH '{tmp_path}/new.db' AS new",
            f"VACUUM INTO '{tmp_path}/new.db'",
        ):
            refusal(tool, query)
        assert call(tool, "SELECT a FROM t").text == "a\n1"
    assert (tmp_path / "shop.db").read_bytes() == before and not (tmp_path / "new.db").exists()


def test_sqlite_limits(monkeypatch):
    tool = make("sql", SALES)
    assert call(tool, ENDLESS + "i FROM n").text.endswith("\n50\n[Cut at 50 rows; use COUNT, SUM or WHERE.]")
    assert "too big" in refusal(tool, "SELECT zeroblob(900000000)")
    assert "too much memory" in refusal(tool, ENDLESS + "zeroblob(5000000) || i FROM n ORDER BY -i")
    monkeypatch.setattr(database, "SECONDS", 0.2)
    assert "stopped after 0.2 seconds" in refusal(tool, ENDLESS + "count(*) FROM n")


@pytest.mark.parametrize(
    ("name", "text"), [("sql", ENDLESS + "count(*) FROM n"), ("python", "while True: pass")]
)
def test_cancelling_ends_the_process(name, text, monkeypatch):
    tool = make(name, SALES)
    monkeypatch.setattr(database, "SECONDS", 600)
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 600)
    before = set(psutil.Process().children())

    def working():
        try:
            new = set(psutil.Process().children()) - before
            return any(each.status() != "zombie" and each.cpu_times().user > 0.1 for each in new)
        except psutil.NoSuchProcess:
            return False

    cancel_when(tool, text, working)
    wait_until(lambda: not working())


@pytest.fixture
def shop(postgres_url):
    """The tool's role may write, so that only the transaction stands in the way."""
    role = f"clerk_{secrets.token_hex(4)}"
    url = make_url(postgres_url).set(username=role, password="s3cret@pw")
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(
            f"""CREATE ROLE {role} LOGIN PASSWORD 's3cret@pw';
            CREATE TABLE orders(id serial, "Total" numeric); INSERT INTO orders("Total") VALUES (9.50), (20);
            CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM orders';
            CREATE TABLE hidden(a int); GRANT ALL ON orders, orders_id_seq TO {role}"""
        )
        DATABASE.set(url.render_as_string(hide_password=False))
        yield admin, url


def test_postgres_is_read_only(shop):
    admin, _ = shop
    tool = make("sql")
    assert tool.description.endswith('Tables:\norders(id, "Total") e.g. 1 | 9.50')
    for query in (
        "DELETE FROM orders",
        "SELECT 1; COMMIT; DELETE FROM orders",
        "WITH gone AS (DELETE FROM orders RETURNING 1) SELECT * FROM gone",
        "SELECT wipe()",
        "SELECT nextval('orders_id_seq')",
        "SELECT set_config('transaction_read_only', 'off', true), wipe()",
    ):
        refusal(tool, query)
    assert admin.execute("SELECT count(*) FROM orders").fetchone() == (2,)
    query = """SELECT id, id FROM orders WHERE 'ab' LIKE 'a%' ORDER BY "Total" DESC; -- largest first"""
    assert call(tool, query).text == "id | id\n2 | 2\n1 | 1"


def test_postgres_limits(shop, monkeypatch):
    admin, _ = shop
    tool = make("sql")
    assert "\n50\n[Cut at 50 rows" in call(tool, ENDLESS + "i FROM n").text
    assert call(tool, "SELECT repeat('x', 5000000) a").text == f"a\n{'x' * 299}…"

    def sleeping():
        return admin.execute("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'").fetchone()

    monkeypatch.setattr(database, "SECONDS", 600)
    cancel_when(tool, "SELECT pg_sleep(600)", sleeping)
    wait_until(lambda: not sleeping())
    monkeypatch.setattr(database, "SECONDS", 0.5)
    assert "after 0.5 seconds" in refusal(
        tool, "SELECT set_config('statement_timeout', '0', true), pg_sleep(60)"
    )


def test_postgres_refuses_powerful_roles(shop, postgres_url):
    admin, url = shop
    admin.execute(f"GRANT pg_read_server_files TO {url.username}")
    for address in (DATABASE.get(), postgres_url):
        DATABASE.set(address)
        with pytest.raises(BadInput, match="superuser"):
            make("sql")


def test_the_password_is_never_shown(shop):
    admin, url = shop
    tool = make("sql")
    assert call(tool, "SELECT 's3cret@pw' a").text == "a\n***"
    assert "s3cret" not in refusal(tool, "SELECT 's3cret@pw'::int") + repr(tool)
    admin.execute(f"ALTER ROLE {url.username} PASSWORD 'changed'")
    text = refusal(tool, "SELECT 1")
    assert "authentication failed" in text and "s3cret" not in text


def test_the_page_switches_search_on_and_tests_the_database(shop, monkeypatch):
    page = AppTest.from_string(
        "from reflection.viewer.knowledge import tools_view\ntools_view.show()", default_timeout=60
    )

    def click(label):
        next(button for button in page.button if button.label == label).click().run()
        assert not page.exception
        return "".join(element.proto.body for element in page.get("html"))

    page.run()
    assert "sends text out" in click("Switch web search on") and WEB.get() == "ddgs"
    shown = click("Test the database")
    assert "orders(id" in shown and "s3cret" not in shown
    monkeypatch.setenv("REFLECTION_WEB_SEARCH", "DDGS")
    assert "Queries go to public search engines" in click("Forget the database")
    assert DATABASE.get() == ""


@pytest.fixture
def searxng():
    hits = [{"title": f"Hit {n}", "url": f"https://example.org/{n}", "content": "a\nb"} for n in range(9)]
    replies = {"forbidden": (403, ""), "page": (200, "<html>"), "huge": (200, " " * 2_000_001)}
    blocked = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}
    replies |= {"blocked": (200, json.dumps(blocked)), "none": (200, '{"results": []}'), "busy": (429, "")}
    replies |= {"circle": (302, ""), "moved": (308, "")}
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = urlsplit(self.path)
            asked.append((parts.path, parse_qs(parts.query)))
            status, body = replies.get(asked[-1][1]["q"][0], (200, json.dumps({"results": hits})))
            self.send_response(status)
            self.send_header("location", self.path.replace("moved", "here"))
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        WEB.set(f"http://127.0.0.1:{server.server_port}/")
        yield asked
        server.shutdown()


def test_searxng(searxng):
    tool = make("web")
    text = call(tool, "R&D 東京").text
    assert searxng == [("/search", {"q": ["R&D 東京"], "format": ["json"]})]
    assert text.startswith("[https://example.org/0] Hit 0\na b") and text.count("Hit") == 5
    assert "status 403" in refusal(tool, "forbidden")
    assert "not SearXNG's JSON" in refusal(tool, "page")
    assert "over 2,000,000 bytes" in refusal(tool, "huge")
    assert "key words" in refusal(tool, "a" * 401) and len(searxng) == 4
    assert call(tool, "moved").text == text
    assert "TooManyRedirects" in refusal(tool, "circle")
    assert "google: CAPTCHA" in refusal(tool, "blocked") and "blocking" in refusal(tool, "busy")
    assert call(tool, "none") == ToolResult("Nothing was found; try other words.", ok=True)


def test_ddgs():
    WEB.set("ddgs")
    assert call(make("web"), "rivers") == ToolResult("[https://example.org/nile] Nile\n6,650 km", ok=True)
    assert "when they block" in refusal(make("web"), "No results found.")
    assert "rate limit" in refusal(make("web"), "rate limit")


@pytest.mark.parametrize(
    ("code", "text"),
    [("print('a')\n6 * 7", "a\n42"), ("```python\ntotal = 1 + 2\n```", "3"), ("print(0)", "0")],
)
def test_python_gives_output_and_the_last_value(code, text):
    assert call(make("python"), code) == ToolResult(text, ok=True)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("open('mine.txt').read()", "PermissionError"),
        ("open('mine.txt', 'w').write('')", "PermissionError"),
        ("import socket", "can't run"),
        ("import os\nos.environ", "can't run"),
        ("while True: pass", "still running"),
        ("'a' * 10**10", "too much memory"),
        ("print('a' * 2**21)", "printed too much"),
        ("def f(): f()\nf()", "RecursionError"),
        ("(" * 5000, "SyntaxError"),
        ("print(1)\n1 / 0", "Printed before that:\n1"),
    ],
)
def test_python_limits(code, problem, short_limits, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert problem in refusal(make("python"), code)
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_typed_functions_are_tools():
    def due(start: datetime.date, /, days: int = 14, *, json: bool = False):
        """When a return is due."""
        return {"due": start + datetime.timedelta(days)}

    async def stock(item: str) -> int:
        """Units in stock."""
        return {"cable": 3}[item]

    tool = from_function(due)
    assert (tool.name, tool.description, tool.parameters["required"]) == ("due", due.__doc__, ["start"])
    assert call(tool, "2025-01-01") == ToolResult('{"due":"2025-01-15"}', ok=True)
    assert "start" in refusal(tool, "soon")
    assert call(from_function(stock), "cable") == ToolResult("3", ok=True)
    assert refusal(from_function(stock), "lamp") == "KeyError: 'lamp'"


def test_functions_that_cannot_be_described():
    def untyped(a):
        """Does."""

    def opaque(a: threading.Thread):
        """Does."""

    def silent(a: int): ...

    for function, cause in [
        (untyped, "no type"),
        (opaque, "JSON"),
        (silent, "docstring"),
        (lambda: 1, "def"),
    ]:
        with pytest.raises(BadInput, match=cause):
            from_function(function)


def outcomes(draft, asserts="assert double(2) == 4"):
    return asyncio.run(run_asserts(draft, asserts))


DOUBLE = "def double(n):\n    return n * 2\n"


@pytest.mark.parametrize(
    "draft",
    [
        DOUBLE,
        f"As `maths.py`:\n```python\n{DOUBLE}```\nThen:\n```python\nfrom maths import double\nprint(double(3))\n```",
        f"```python\n# numbers.py\n{DOUBLE}```\n```python\nfrom numbers import double\n```",
        f"```python\n# app/maths.py\n{DOUBLE}```\n```python\nfrom app.maths import *\n```",
        "```py\ndef add(a, b): return a + b\n```\n```py\nfrom .sums import add as p\ndef double(n): return p(n, n)\n```",
        "```py\n# sums.py\nTWO = 2\n```\n```py\nimport sums\ndef double(n): return sums.TWO * n\n```",
        "As math.py:\n```py\nimport math\nfrom math import floor\ndef double(n): return floor(math.sqrt(4)) * n\n```",
        f"Here's how:\n\n{DOUBLE}\nThat's all. Use it like this:\n>>> double(2)\n4",
        "Here it is:\n\n    def double(n):\n        return n * 2\n\nDone.",
        f"Sure: ```python\n{DOUBLE}```\nOutput:\n```\n4 (an int)\n```\n```bash\npython a.py\n```",
        "1. Write:\n   ```py\n   def double(n):\n       return n * 2\n   ```\n2. Run it.",
        f"```python\n{DOUBLE}",
        f"{DOUBLE}assert double(2) == 5\nprint(double(None))\nn = int(input())\ndouble()",
        f"import unittest\n{DOUBLE}class T(unittest.TestCase): ...\nif __name__ == '__main__':\n    1 / 0",
        "So:\nT = {\n1: 2,\n}\ndef fill():\n    T[2] = 4\nfill()\ndef double(n):\n    return T[n]",
        "T = []\nfor i in range(3):\n    T.append(i * 2)\ndouble = lambda n: T[n]",
        f"```python\ndef double(n)\n```\nFixed:\n```python\n{DOUBLE}```",
    ],
)
def test_code_is_found_in_a_draft(draft):
    assert [(outcome.status, outcome.detail) for outcome in outcomes(draft)] == [("passed", "")]


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("return n + 1", "failed", "double(2) returned 3, expected 4"),
        ("return n *", "failed", "syntax error"),
        ("break", "failed", "syntax error"),
        ("return n / 0", "failed", "double(2) raised ZeroDivisionError"),
        ("return twice(n)", "failed", "NameError"),
        ("return 'a'.twice()", "failed", "AttributeError"),
        ("from math import twice", "failed", "ImportError"),
        ("raise NotImplementedError('not implemented')", "failed", "NotImplementedError"),
        ("while True: print(n)", "failed", "endless loop"),
        ("print(True, 4, 'passed')", "failed", "returned None"),
        ("exit(0)", "failed", "exit"),
        ("import sys; sys.exit(0)", "failed", "exit"),
        ("raise SystemExit", "failed", "SystemExit"),
        ("return next(x for x in [4])", "unrunnable", "iterator"),
        ("return 4 * any(1 / x for x in [1, 0])", "unrunnable", "ZeroDivisionError"),
        ("from itertools import count; return next(x for x in count(4))", "unrunnable", "can't run"),
        ("double.calls = 1; return 4", "unrunnable", "calls"),
        ("import numpy", "unrunnable", "numpy"),
        ("yield n", "unrunnable", "yield"),
        ("return memoryview(b'')", "unrunnable", "memoryview"),
        ("return str.maketrans('a', 'b')", "unrunnable", "maketrans"),
        ("class A:\n        def __len__(self): return 4\n    return len(A())", "unrunnable", "__len__"),
    ],
)
def test_faults_are_told_from_what_the_sandbox_lacks(body, status, detail, short_limits):
    (outcome,) = outcomes(f"```python\ndef double(n):\n    {body}\n```")
    assert outcome.status == status and detail in outcome.detail, outcome


def test_a_draft_without_the_function_fails():
    assert "'double' is not defined" in outcomes("I can't write that.")[0].detail


def test_asserts_run_in_order_with_their_set_up_and_outlive_an_endless_loop(short_limits):
    draft = "def take(xs):\n    while not xs: pass\n    return xs.pop()\nxs = take([])"
    asserts = (
        "xs = [0, 1, 2]\nassert take(xs) == 2\nassert take([])\nassert 5 == take(xs), 'next'\n"
        "assert take(xs)\nfor n in (1, 2):\n    assert take([n]) == n"
    )
    found = outcomes(draft, asserts)
    assert [outcome.status for outcome in found] == ["passed", "failed", "failed", "failed", "passed"]
    assert found[1].source == "assert take([])"
    assert found[2].detail == "take(xs) returned 1, expected 5 (next)"
    assert found[3].detail == "take(xs) returned 0, expected True"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "it should work",
        "x = 1",
        "def test():\n    assert 1",
        "\0",
        "assert 1\nreturn",
        "assert (f(1) == 2, 'why')",
    ],
)
def test_text_that_is_not_asserts_is_refused(text):
    with pytest.raises(BadInput):
        validate_asserts(text)
