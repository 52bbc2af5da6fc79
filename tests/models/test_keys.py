"""Which endpoint answers, and where keys go."""

import os

import pytest

from reflection import Recipe, reflect
from reflection.errors import BadInput, ModelError
from reflection.models import endpoints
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
    before = Recipe().completed(chosen_first=True)
    assert (before.writer.endpoint, before.revise, before.writer_style.brief) == ("built-in", "edit", True)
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
    saved = connections.connect("vLLM", base_url=endpoint.url, key=KEY)
    endpoints.save(saved.model_copy(update={"base_url": other_endpoint.url}))
    reflect("Why?", recipe=Recipe(writer={"endpoint": "vLLM"}))
    assert keys_seen(other_endpoint) == {"none"}


@pytest.mark.parametrize("provider", ["Other", "Azure OpenAI"])
def test_a_second_address_is_a_second_endpoint_and_a_second_key_is_not(endpoint, other_endpoint, provider):
    first = connections.connect(provider, base_url=endpoint.url, key="sk-old", model="second")
    second = connections.connect(provider, base_url=other_endpoint.url, key="sk-other")
    assert connections.connect(provider, base_url=f"{endpoint.url}/", key=KEY) == first
    assert list(endpoints.available()) == [first.name, second.name, "environment", "built-in"]
    assert (endpoints.key_for(first), endpoints.key_for(second)) == (KEY, "sk-other")
    with pytest.raises(BadInput, match="give another name"):
        connections.connect(provider, name=first.name, base_url=other_endpoint.url)


def test_nothing_is_saved_unless_a_real_call_works(other_endpoint):
    def refusal(url=other_endpoint.url, **given):
        with pytest.raises(ModelError) as refused:
            connections.connect("Other", base_url=url, **{"key": KEY, **given})
        assert list(endpoints.available()) == ["built-in"]
        return str(refused.value)

    other_endpoint.key = KEY
    assert "refused the API key" in refusal(model="scripted", key="sk-wrong")
    assert "has no model “typo”" in refusal(model="typo")
    assert "Nothing answers" in refusal(f"http://127.0.0.1:{free_port()}/v1", model="scripted")
    assert "most end in /v1" in refusal(other_endpoint.url.removesuffix("/v1"), model="scripted")
    other_endpoint.listing = Raw(200, {"data": [{"id": "in-the-catalogue"}]})
    assert "your deployment's name" in refusal()
    other_endpoint.listing = Raw(401, {"error": {"message": "Invalid bearer token"}})
    assert "name one that it serves" in refusal()
    assert (
        connections.connect("Other", base_url=other_endpoint.url, key=KEY, model="second").model == "second"
    )


def test_with_no_model_named_the_endpoints_first_is_used(other_endpoint):
    other_endpoint.models = ["text-embedding", "chatty"]
    assert reflect("Why?", base_url=other_endpoint.url).stop_reason == "approved"
    assert {seen.body["model"] for seen in other_endpoint.seen} == {"chatty"}
