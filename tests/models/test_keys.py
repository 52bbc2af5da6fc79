"""Which endpoint answers, and where keys go."""

import os

import pytest

from reflection import Recipe, reflect
from reflection.errors import ModelError
from reflection.models import defaults, endpoints
from reflection.service import connections
from tests.support.app import free_port
from tests.support.scripted import Raw

KEY = "sk-test-0123456789"


def keys_seen(endpoint):
    return {seen.headers["authorization"].removeprefix("Bearer ") for seen in endpoint.seen}


def test_the_environments_key_goes_only_to_its_own_endpoint(endpoint, other_endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    reflect("Why?", base_url=other_endpoint.url)
    reflect("Why?", base_url=endpoint.url + "/")
    assert (keys_seen(endpoint), keys_seen(other_endpoint)) == ({KEY}, {"none"})


def test_the_environments_headers_go_only_to_its_own_endpoint(endpoint, other_endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: secret-1\nauthorization: Bearer secret-2")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-3")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "secret-4")
    assert reflect("Why?", base_url=other_endpoint.url, api_key=KEY).passed
    assert keys_seen(other_endpoint) == {KEY}
    endpoint.drafts = [Raw(307, "", {"location": f"{other_endpoint.url}/chat/completions"})]
    assert reflect("Why?").passed
    assert str(endpoint.seen[0].headers).count("secret-") == 4
    assert "secret-" not in str([seen.headers for seen in other_endpoint.seen])


def test_a_key_argument_does_not_follow_a_critic_elsewhere(endpoint, other_endpoint):
    reflect("Why?", api_key=KEY, recipe=Recipe(critic={"endpoint": other_endpoint.url}))
    assert (keys_seen(endpoint), keys_seen(other_endpoint)) == ({KEY}, {"none"})


def test_a_key_comes_from_streamlit_secrets(endpoint, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f'OPENAI_API_KEY = "{KEY}"')
    endpoint.key = KEY
    assert reflect("Why?").stop_reason == "approved"


def test_a_wrong_key_is_named_and_never_stored_even_if_the_endpoint_repeats_it(endpoint, home):
    endpoint.key = "another"
    run = reflect("Why?", api_key=KEY)
    assert "refused the API key" in run.error
    assert len(endpoint.seen) == 1
    assert not any(KEY.encode() in path.read_bytes() for path in home.iterdir() if path.is_file())


def test_an_endpoint_that_is_down_is_named():
    url = f"http://127.0.0.1:{free_port()}/v1"
    assert reflect("Why?", base_url=url).error.startswith(f"Nothing answers at {url}")


def test_connecting_switches_model_and_defaults_and_keeps_the_key_private(other_endpoint, home):
    before = defaults.complete(Recipe(), chosen_first=True)
    assert (before.writer.endpoint, before.revise, before.brief) == ("built-in", "edit", True)
    other_endpoint.key = KEY
    with pytest.raises(ModelError, match="refused the API key"):
        connections.connect("vLLM", base_url=other_endpoint.url, key="sk-wrong-key")
    assert endpoints.default_name() == "built-in"
    connections.connect("vLLM", base_url=other_endpoint.url, key=f" {KEY}\n")
    run = reflect("Why?")
    assert (run.stop_reason, run.recipe.writer.model, run.recipe.revise) == ("approved", "scripted", "edit")
    assert [path.name for path in home.iterdir() if KEY.encode() in path.read_bytes()] == ["keys.json"]
    assert os.name == "nt" or (home / "keys.json").stat().st_mode & 0o077 == 0


def test_a_saved_key_does_not_follow_a_changed_address(endpoint, other_endpoint):
    connections.connect("vLLM", base_url=endpoint.url, key=KEY)
    connections.connect("vLLM", base_url=other_endpoint.url)
    reflect("Why?", recipe=Recipe(writer={"endpoint": "vLLM"}))
    assert keys_seen(other_endpoint) == {"none"}


def test_with_no_model_named_the_endpoints_first_is_used(other_endpoint):
    other_endpoint.models = ["text-embedding", "chatty"]
    assert reflect("Why?", base_url=other_endpoint.url).stop_reason == "approved"
    assert {seen.body["model"] for seen in other_endpoint.seen} == {"chatty"}
