"""Who gets in: hosts, origins, tokens, passwords, and starting beyond loopback."""

import httpx2
import openai
import pytest
from starlette.requests import HTTPConnection
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from reflection import Recipe
from reflection.access import oidc, origin, password
from reflection.access.policy import Policy, User
from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.service import permissions
from tests.support.app import ROOT, free_port

ELSEWHERE = "192.0.2.7"  # only ever a value in a made-up request
SCRIPT = str(ROOT / "app.py")


def as_member(recipe):
    return permissions.complete(recipe, permissions.MEMBER)


def web(app):
    return httpx2.Client(base_url=app.url, trust_env=False, timeout=30)


def socket_opens(app, **headers):
    address = f"ws://127.0.0.1:{app.port}/_stcore/stream"
    try:
        with connect(address, additional_headers=headers, subprotocols=["streamlit"], proxy=None):
            return True
    except InvalidStatus:
        return False


def test_on_loopback_another_site_drives_nothing(endpoint, app):
    client = web(app.start())
    foreign = [
        {"host": f"rebound.test:{app.port}"},
        {"origin": "http://other.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors"},
        {"x-forwarded-host": "studio.test"},
    ]
    for headers in foreign:
        for method, path in [("GET", "/"), ("PUT", "/_stcore/upload_file/a/b"), ("POST", "/v1/runs")]:
            response = client.request(method, path, headers=headers, json={"question": "Why?"})
            assert (response.status_code, "Reflection Studio" in response.text) == (403, True), (
                path,
                headers,
            )
    assert response.json()["error"]["type"] == "permission_error"
    assert (socket_opens(app, origin=app.url), socket_opens(app, origin="http://127.0.0.1:1")) == (
        True,
        False,
    )
    link = {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}
    assert [client.get(path, headers=link).status_code for path in ("/runs", "/v1/models")] == [200, 403]
    assert endpoint.seen == []

    chat = openai.OpenAI(base_url=f"{app.url}/v1", api_key="unused").chat.completions
    with chat.stream(model="self-reflection", messages=[{"role": "user", "content": "Why?"}]) as stream:
        assert stream.get_final_completion().choices[0].message.content == "A precise answer."
        assert "content-encoding" not in stream._response.headers  # compression would hold keep-alives back


def test_a_token_that_is_set_is_always_needed(app, monkeypatch):
    monkeypatch.setenv("REFLECTION_API_TOKEN", "the-token")
    url = f"{app.start().url}/v1"
    with pytest.raises(openai.AuthenticationError):
        openai.OpenAI(base_url=url, api_key="another").models.list()
    assert openai.OpenAI(base_url=url, api_key="the-token").models.list().data
    assert [web(app).get(path).status_code for path in ("/v1/runs/abc", "/v1/nothing", "/")] == [
        401,
        401,
        200,
    ]


def test_the_password_guards_everything_and_guessing_is_slowed(app, monkeypatch):
    monkeypatch.setenv("REFLECTION_PASSWORD", "open sesame")
    monkeypatch.setenv("REFLECTION_ALLOWED_HOSTS", "studio.test")
    client = web(app.start())
    data = [("GET", "/media/a.csv"), ("PUT", "/_stcore/upload_file/a/b"), ("GET", "/_stcore/metrics")]
    assert {client.request(*request).status_code for request in data} == {401}
    assert not socket_opens(app)
    assert [client.get("/", headers={"host": h}).status_code for h in ("studio.test", "x.test")] == [200, 403]

    form = {"name": "Ada", "password": "open sesame", "next": "//other.test"}
    welcome = client.post("/sign-in", data=form)
    assert (welcome.headers["location"], "HttpOnly" in welcome.headers["set-cookie"]) == ("/", True)
    assert client.get("/media/a.csv").status_code == 404
    cookie = f"{password.COOKIE}={client.cookies[password.COOKIE]}"
    assert (socket_opens(app, cookie=cookie), socket_opens(app, cookie=cookie.replace("=", "=A"))) == (
        True,
        False,
    )
    assert "set REFLECTION_API_TOKEN" in client.get("/v1/models").json()["error"]["message"]
    address = f"ws://127.0.0.1:{app.port}/_stcore/stream"
    with connect(
        address, additional_headers={"cookie": cookie}, subprotocols=["streamlit"], proxy=None
    ) as tab:
        client.get("/sign-out")
        tab.send(BackMsg(rerun_script={}).SerializeToString())
        with pytest.raises(ConnectionClosed):
            tab.recv(30)
    assert not socket_opens(app, cookie=cookie)

    guesses = [client.post("/sign-in", data={**form, "password": str(n)}).status_code for n in range(6)]
    assert guesses == [401] * 5 + [429]
    assert client.post("/sign-in", data=form).status_code == 429


def test_guesses_are_forgotten_after_a_minute_and_limited_in_all():
    now = [0]
    guesses = password.Guesses(lambda: now[0])
    for n in range(password.GUESSES_IN_ALL):
        assert guesses.allowed(str(n))
        guesses.count_wrong(str(n))
    assert not guesses.allowed("new")
    now[0] = password.GUESS_SECONDS
    assert guesses.allowed("new")


def test_a_new_password_signs_everybody_out():
    cookies = {password.COOKIE: password.cookie_for(Policy(password="old"), User("Ada", False))}
    assert password.remembered(Policy(password="old"), cookies) == User("Ada", False)
    assert password.remembered(Policy(password="new"), cookies) is None


@pytest.mark.parametrize(
    ("command", "env"),
    [
        (["-m", "reflection", "ui", "--host", "0.0.0.0", "--port"], {}),
        (["-m", "streamlit", "run", SCRIPT, "--server.address", "0.0.0.0", "--server.port"], {}),
        (["-m", "streamlit", "run", SCRIPT, "--server.port"], {"STREAMLIT_SERVER_ADDRESS": "0.0.0.0"}),
        (["-m", "uvicorn", "app:app", "--host", "0.0.0.0", "--port"], {}),
        (["-c", "import app, sys, uvicorn; uvicorn.run(app.app, host='0.0.0.0', port=int(sys.argv[1]))"], {}),
    ],
    ids=["ui", "streamlit flag", "streamlit variable", "uvicorn", "uvicorn.run"],
)
def test_it_does_not_start_open_to_others(python, command, env):
    # Streamlit's welcome would look this machine's public address up.
    quiet = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true"}
    status, _, said = python(*command, free_port(), **quiet, **env).finish()
    assert status != 0
    assert said.count("sign-in; set REFLECTION_PASSWORD") == 1, said
    assert "Traceback" not in said


@pytest.mark.parametrize(
    ("policy", "server", "client", "host", "allowed"),
    [
        (Policy(), "::1", "::ffff:127.0.0.1", "[::1]:8501", True),
        (Policy(), "127.0.0.1", "127.0.0.1", "LOCALHOST:8501", True),
        (Policy(), "127.0.0.1", "127.0.0.1", "localhost.other.test", False),
        (Policy(), "127.0.0.1", "127.0.0.1", "", False),
        (Policy(), ELSEWHERE, "127.0.0.1", "localhost", False),
        (Policy(), "127.0.0.1", ELSEWHERE, "localhost", False),
        (Policy(password="p"), ELSEWHERE, ELSEWHERE, "studio.test", True),
        (Policy(password="p", hosts=("studio.test",)), ELSEWHERE, ELSEWHERE, "other.test", False),
        (Policy(password="p"), "127.0.0.1", "127.0.0.1", "other.test", False),
    ],
)
def test_where_a_request_may_come_from(policy, server, client, host, allowed):
    scope = {
        "type": "websocket",
        "server": (server, 1),
        "client": (client, 2),
        "headers": [(b"host", host.encode())],
    }
    assert (origin.refusal(policy, HTTPConnection(scope), linkable=True) is None) == allowed


def test_typing_an_admins_name_makes_no_admin():
    policy = Policy.read(
        {"REFLECTION_PASSWORD": "team", "REFLECTION_ADMIN_PASSWORD": "boss", "REFLECTION_ADMINS": ["Ada"]}
    )
    policy.check("0.0.0.0")
    tries = [("ada", "boss"), ("Bob", "team"), ("Ada", "team"), ("Bob", "boss"), ("Bob", "")]
    assert [policy.by_password(*one) for one in tries] == [("ada", True), ("Bob", False), None, None, None]
    assert Policy(password="team").by_password("Bob", "") is None
    with pytest.raises(BadInput, match="their own"):
        Policy(password="same", admin_password="same").check(None)


def signed_in(trusted="", **claims):
    policy = Policy(oidc=True, admins=("ada@a.test",), users=("@b.test",), trusted_claim=trusted)
    claims = {"is_logged_in": True, **claims}
    return oidc.remembered(policy, claims), oidc.unproven_claim(policy, claims)


def test_oidc_admins_and_users_go_by_verified_e_mail():
    def user(email, **more):
        return signed_in(email=email, **{"email_verified": True, **more})[0]

    assert (user("Ada@a.test"), user("bob@b.test")) == (("ada@a.test", True), ("bob@b.test", False))
    assert user("bob@b.test", name="ada@a.test", preferred_username="ada@a.test").admin is False
    assert [user("ada@a.test", email_verified=False), user("bob@ab.test"), user(None)] == [None] * 3
    assert user("ada@a.test", email_verified="true").admin
    assert signed_in(email="ada@a.test", xms_edov=True)[0].admin


@pytest.mark.parametrize("claim", ["email", "preferred_username", "upn"])
def test_an_unverified_claim_counts_only_once_it_is_trusted(claim):
    assert signed_in(**{claim: "Ada@a.test"}) == (None, claim)
    assert signed_in(claim, **{claim: "Ada@a.test"}) == (("ada@a.test", True), None)
    assert signed_in(claim, **{claim: "bob@b.test"})[0] == ("bob@b.test", False)
    assert signed_in(claim, **{claim: "b.test"}) == (None, None)
    assert signed_in("email", email="ada@a.test", email_verified=False) == (None, None)
    anybody = oidc.remembered(
        Policy(admins=("ada@a.test",), users=("*",)), {"is_logged_in": True, claim: "ada@a.test"}
    )
    assert anybody == ("ada@a.test, unverified", False)


def test_other_host_names_need_sign_in(cli, monkeypatch):
    monkeypatch.setenv("REFLECTION_ALLOWED_HOSTS", "studio.test")
    status, _, said = cli("ui")
    assert (status, "needs sign-in; set REFLECTION_PASSWORD" in said) == (2, True)


def test_oidc_needs_a_list_of_users(cli, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text('[auth]\nclient_id = "a"\n')
    status, _, said = cli("ui")
    assert (status, "set REFLECTION_USERS" in said) == (2, True)
    Policy(oidc=True, users=("*",)).check("0.0.0.0")


def test_signing_out_ends_that_sign_in_alone():
    policy = Policy(password="p", users=("*",))
    here, there = ({password.COOKIE: password.cookie_for(policy, User("Ada", False))} for _ in range(2))
    password.sign_out(policy, here)
    assert [password.remembered(policy, cookies) for cookies in (here, there)] == [None, ("Ada", False)]
    here, there = ({"is_logged_in": True, "sub": "1", "nonce": nonce} for nonce in "ab")
    oidc.sign_out(here)
    assert [oidc.remembered(policy, claims) for claims in (here, there)] == [None, ("1", False)]


def test_only_an_admins_recipe_reaches_an_address_or_a_file(endpoint, other_endpoint):
    for choice in ({"endpoint": other_endpoint.url}, {"endpoint": endpoints.BUILT_IN, "model": "my.gguf"}):
        for settings in (
            {"writer": choice},
            {"critic": choice},
            {"critics": [{"name": "critique", "model": choice}]},
            {"critics": [{"name": "aspects", "aspects": [{"name": "tone", "model": choice}]}]},
            {"critics": [{"name": "ensemble", "personas": [{"name": "a", "model": choice}, "b"]}]},
        ):
            with pytest.raises(BadInput, match="Only an admin"):
                as_member(Recipe(**settings))
    with pytest.raises(BadInput, match="Only an admin"):
        as_member(Recipe(writer={"endpoint": endpoints.BUILT_IN}, critic_model="my.gguf"))
    as_member(Recipe(model="second", critic={"endpoint": endpoints.BUILT_IN}))
    as_member(Recipe(writer={"endpoint": endpoint.url}))
