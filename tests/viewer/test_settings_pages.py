"""Models, Webhook and what only an admin may change, without a browser."""

import pytest

from reflection import judge
from reflection.access.policy import User
from reflection.models import endpoints
from reflection.service.feed import webhook
from reflection.service.runs.history import get_run
from reflection.viewer.shell import identity
from tests.support.screen import Screen
from tests.support.scripted import wait_until


def test_bad_input_then_a_pasted_key_switches_model_and_defaults(other_endpoint):
    other_endpoint.key = "sk-right-0123456789"
    page = Screen("reflect")
    assert "it catches plain faults, and misses subtle ones" in page.text
    assert "The question is empty" in page.click("Reflect").text
    assert page.set("Examples", "rules")["Max words"].value == 20

    page.set("Address", other_endpoint.url).set("API key", "sk-wrong-0123456789")
    assert "refused the API key" in page.click("Connect").text
    page.set("API key", other_endpoint.key).click("Connect")
    assert "scripted" in page.text and "misses subtle ones" not in page.text

    assert "It lists 2 models" in page.go("models").click("List its models").text
    assert "scripted answered in" in page.click("Test").text
    assert "Alba" in page.go("reflect")["Question"].value
    run_id = page.click("Reflect").address["run"]
    recipe = wait_until(lambda: (run := get_run(run_id)).stop_reason and run).recipe
    assert (recipe.revise, recipe.writer_style.brief, recipe.critics[0].observe) == ("edit", False, False)


def test_an_admin_sets_the_webhook_and_sends_a_failed_notice_again(endpoint, app, receiver):
    receiver.status = 500
    app.start()  # it delivers the notices
    page = Screen("webhook").set("Address", receiver.url).click("Save")
    assert webhook.target().secret in page.text
    judge("Why?", "A vague answer.")
    page.wait_for("The receiver answered 500.")
    receiver.status = 200
    page.click("Send again").wait_for("None. The last one arrived")


@pytest.mark.parametrize("admin", [False, True])
def test_only_an_admin_is_offered_changes(endpoint, monkeypatch, admin):
    monkeypatch.setattr(identity, "user", lambda: User("Ada", admin))
    assert bool(Screen("reflect").widgets("Connect")) == bool(Screen("webhook").widgets("Save")) == admin
    assert Screen("knowledge").text.count("Only an admin can change this") == (0 if admin else 2)
    page = Screen("models")
    assert [bool(page.widgets(name)) for name in ("Connect", "Use this one", "Save")] == [admin] * 3
    if admin:
        page.widget("Max calls at once", -1).set_value(3)
        page.click("Save", -1)
        assert endpoints.find("environment").max_calls == 3
