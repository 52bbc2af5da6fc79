"""Signing in, and keeping keys out of sight, in Chromium against the real app."""

from itertools import takewhile

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from reflection import Recipe, reflect
from reflection.service import connections
from reflection.service.jobs import engine
from reflection.service.review import review_queue
from reflection.service.runs.history import get_run, list_runs
from reflection.service.runs.start import execute, new_run
from tests.support.app import ROOT
from tests.support.browser import button, type_in
from tests.support.oidc import Provider
from tests.support.scripted import error, wait_until

QUESTION = "What is the confidential plan?"
PRIVATE = (b"confidential", b"scripted", b"Review")


def every_page(run_id):
    others = sorted(path.stem for path in (ROOT / "pages").glob("*.py") if path.stem != "reflect")
    return ["/", f"/?run={run_id}", *(f"/{name}" for name in others)]


def record_traffic(page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    return frames


def drawn_for_a_stranger(app, address):
    """All that the page's socket sends, in one draw."""
    path, _, query = address.lstrip("/").partition("?")
    with connect(
        f"ws://127.0.0.1:{app.port}/_stcore/stream", subprotocols=["streamlit"], proxy=None
    ) as socket:
        socket.send(BackMsg(rerun_script={"page_name": path, "query_string": query}).SerializeToString())
        return b"".join(
            takewhile(lambda sent: not ForwardMsg.FromString(sent).HasField("script_finished"), socket)
        )


def expect_only_sign_in(page, app, paths, run_id):
    frames = record_traffic(page)
    for path in paths:
        page.goto(app.url + path)
        expect(button(page, "Sign in")).to_be_visible()
        expect(page.locator(".rs-lead, .rs-headline, textarea")).to_have_count(0)
        assert "confidential" not in page.content()
    assert not any(word in frame for frame in frames for word in PRIVATE)
    assert page.request.get(f"{app.url}/v1/runs/{run_id}").status == 401
    assert page.request.get(f"{app.url}/media/a.csv").status == 401
    assert page.request.put(f"{app.url}/_stcore/upload_file/a/b").status == 401


def another_tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    expect(other.locator(".rs-headline")).to_be_visible()
    return other


def expect_signed_out(other):
    expect(button(other, "Sign in")).to_be_visible()
    expect(other.get_by_text("confidential")).to_have_count(0)
    other.close()


def sign_in(page, name, password):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(password)
    button(page, "Sign in").click()


def test_the_shared_password(endpoint, app, page, monkeypatch):
    monkeypatch.setenv("REFLECTION_PASSWORD", "team word")
    monkeypatch.setenv("REFLECTION_ADMIN_PASSWORD", "admin word")
    run = reflect(QUESTION)
    expect_only_sign_in(page, app.start(), [*every_page(run.id), f"/?run={run.id}"], run.id)

    sign_in(page, "Bob <b>", "a guess")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    sign_in(page, "Bob <b>", "team word")
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    button(page, "Approve").click()
    assert wait_until(lambda: get_run(run.id).review).reviewer == "Bob <b>"
    expect(page.get_by_text("Signed in as Bob <b>", exact=True)).to_be_visible()
    assert "reflection_user" not in page.evaluate("document.cookie")

    other = another_tab(page, f"{app.url}/?run={run.id}")
    page.get_by_role("link", name="Sign out").click()
    expect_signed_out(other)
    sign_in(page, "Ada", "admin word")
    expect(page.get_by_text("Signed in as Ada · admin")).to_be_visible()


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider
        provider.shutdown()


def test_oidc(endpoint, app, page, provider, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    people = 'REFLECTION_ADMINS = ["ada@a.test"]\nREFLECTION_USERS = "@a.test"\n'
    (tmp_path / ".streamlit" / "secrets.toml").write_text(people + provider.secrets(app.url))
    run = reflect(QUESTION)
    app.start()
    for path in every_page(run.id):
        drawn = drawn_for_a_stranger(app, path)
        assert b"Sign in" in drawn and not any(word in drawn for word in PRIVATE), path
    expect_only_sign_in(page, app, ["/runs?embed=true"], run.id)

    provider.claims = {"preferred_username": "ada@a.test"}
    button(page, "Sign in").click()
    expect(page.get_by_text("This account has no access")).to_be_visible()
    expect(page.get_by_text("REFLECTION_TRUSTED_CLAIM=preferred_username")).to_be_visible()
    assert page.request.get(f"{app.url}/media/a.csv").status == 401
    button(page, "Sign out").click()

    expect(button(page, "Sign in")).to_be_visible()
    provider.claims = {"email": "ada@a.test", "email_verified": True, "name": "Ada"}
    page.goto(f"{app.url}/?run={run.id}")
    button(page, "Sign in").click()
    expect(page.get_by_text("Signed in as Ada (ada@a.test) · admin")).to_be_visible()
    assert page.request.get(f"{app.url}/media/a.csv").status == 404
    button(page, "Approve").click()
    assert wait_until(lambda: get_run(run.id).review).reviewer == "Ada (ada@a.test)"

    other = another_tab(page, page.url)
    button(page, "Sign out").click()
    expect_signed_out(other)


def test_no_key_appears_in_the_database_logs_exports_or_pages(
    endpoint, other_endpoint, app, page, cli, home, monkeypatch
):
    keys = {name: f"sk-{name}-0123456789" for name in ("environment", "saved", "argument", "token")}
    monkeypatch.setenv("OPENAI_API_KEY", keys["environment"])
    monkeypatch.setenv("REFLECTION_API_TOKEN", keys["token"])
    endpoint.key, other_endpoint.key = keys["environment"], keys["saved"]
    shown = [*cli("ask", "Why?")[1:], *cli("ask", "Why?", "--api-key", keys["argument"])[1:]]
    connections.connect("vLLM", base_url=other_endpoint.url, key=keys["saved"])
    frames = record_traffic(page)
    bearer = {"authorization": f"Bearer {keys['token']}"}
    chat = {"model": "self-reflection", "messages": [{"role": "user", "content": "Why?"}]}
    app.start()
    for status in (200, 502):
        reply = page.request.post(f"{app.url}/v1/chat/completions", data=chat, headers=bearer)
        assert reply.status == status
        shown.append(reply.text())
        other_endpoint.key = "changed"  # it now repeats the key in its refusal
    page.goto(f"{app.url}/?run={reply.json()['error']['run_id']}")
    expect(page.get_by_text("refused the API key").first).to_be_visible()

    links = page.get_by_role("navigation").get_by_role("link")
    expect(links).to_have_count(5)  # all() takes what is there, and does not wait
    for link in links.all()[1:]:
        shown.append(page.content())
        link.click()
        expect(page.locator("h1")).to_contain_text(link.locator("p").inner_text().split()[0])
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    for name in ("Knowledge", "Models"):
        shown.append(page.content())
        page.goto(f"{app.url}/{name.lower()}")
        expect(page.locator("h1")).to_have_text(name)
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    shown.append(page.content())
    assert len(list_runs()) == 4
    for run in list_runs():
        for kind in ("html", "md", "json"):
            status, exported, _ = cli("export", run.id, "--format", kind)
            assert (status, "Why" in exported) == (0, True)
            shown.append(exported)
        reply = page.request.get(f"{app.url}/v1/runs/{run.id}", headers=bearer)
        assert reply.ok
        shown.append(reply.text())

    files = [app.log, *(path for path in home.rglob("*") if path.is_file() and path.name != "keys.json")]
    everything = b"".join(
        [*frames, *(text.encode() for text in shown), *(path.read_bytes() for path in files)]
    )
    assert [name for name, key in keys.items() if key.encode() in everything] == []
    sent = {seen.headers["authorization"] for seen in endpoint.seen + other_endpoint.seen}
    assert sent == {f"Bearer {keys[name]}" for name in ("environment", "saved", "argument")}


def test_a_name_outlasts_a_reload_and_try_again_follows_a_switch(endpoint, other_endpoint, app, page):
    name = 'Zoë "Z"; </script> 李'
    endpoint.drafts = ["A vague answer.", error(401)]
    failed = reflect(QUESTION)
    page.goto(f"{app.start().url}/review")
    type_in(page.get_by_label("Your name"), name)
    wait_until(lambda: "reflection_name" in page.evaluate("document.cookie"))
    page.reload()
    expect(page.get_by_label("Your name")).to_have_value(name)

    connections.connect("vLLM", base_url=other_endpoint.url)
    page.goto(f"{app.url}/?run={failed.id}")
    expect(page.get_by_text("the model now in use: scripted, at vLLM")).to_be_visible()
    button(page, "Try again").click()
    decision = wait_until(lambda: get_run(failed.id).review)
    expect(page).to_have_url(f"{app.url}/?run={decision.sent_to}")
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    assert decision.reviewer == name

    row = new_run("Where is my order?", Recipe(review="all", writer={"endpoint": "environment"}), batch="b")
    assert engine.call(execute(row, "library", {})).error
    page.goto(f"{app.url}/review?run={row.id}")
    button(page, "Try again").click()
    linked = wait_until(lambda: get_run(row.id).sent_to)
    expect(page).to_have_url(f"{app.url}/review?run={linked}")
    assert (review_queue.first("b"), review_queue.length()) == (linked, 1)
