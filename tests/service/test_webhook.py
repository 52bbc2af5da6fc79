"""The webhook, verified by the standardwebhooks package."""

import re
import shlex
import subprocess
import sys
import threading
import time

import pytest
import sqlalchemy as sa
from standardwebhooks import Webhook

from reflection import BadInput, get_run, judge, reflect
from reflection.errors import StoreError
from reflection.lab import deleting
from reflection.service.feed import webhook
from reflection.service.review.deciding import review, undo
from reflection.service.runs.follow_up import send_back
from reflection.store import tables
from reflection.store.database import database
from tests.support.app import ROOT, free_port
from tests.support.scripted import wait_until

SECRET = "whsec_" + "c2VjcmV0" * 4


@pytest.fixture
def hooked(endpoint, receiver, monkeypatch):
    monkeypatch.setenv("REFLECTION_WEBHOOK_URL", receiver.url)
    monkeypatch.setenv("REFLECTION_WEBHOOK_SECRET", SECRET)
    return receiver


def arrived(receiver, count, secret=SECRET):
    def taken():
        return [
            Webhook(secret).verify(body, headers) for status, body, headers in receiver.posts if status == 200
        ]

    wait_until(lambda: len(taken()) >= count and webhook.counts() == (0, 0))
    return taken()


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_each_change_of_the_outcome_is_told_once_and_in_order(hooked, store, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    run = judge("Why?", "A vague answer.", metadata={"ticket": "왜-7"})
    review(run.id, "rejected")
    arrived(hooked, 2)
    review(run.id, "overridden", text="Mine.")
    review(run.id, "approved")
    for count in (3, 3, 4):
        arrived(hooked, count)
        undo(run.id)
    notices = arrived(hooked, 5)
    assert [(one["type"][4:], one["data"]["final_answer"]) for one in notices] == [
        ("awaiting_review", None),
        ("final_answer", None),
        ("final_answer", "Mine."),
        ("final_answer", None),
        ("awaiting_review", None),
    ]
    assert {(one["data"]["metadata"]["ticket"], one["data"]["url"][-17:]) for one in notices} == {
        ("왜-7", f"?run={run.id}")
    }


def test_a_receiver_may_ask_for_a_wait_or_say_that_it_is_gone(hooked):
    hooked.status, hooked.retry_after = 429, 500
    reflect("Why?")
    wait_until(lambda: webhook.undelivered(1)[0].problem)
    [(due,)] = database().rows(sa.select(tables.notices.c.due_at))
    assert due > time.time() + 400
    hooked.status = 410
    reflect("Why?")
    assert wait_until(lambda: webhook.counts() == (1, 1)) and len(hooked.posts) == 2


def test_a_pass_and_a_send_back_reach_the_caller(hooked, endpoint):
    run = reflect("Why?")
    endpoint.drafts = ["Better."]
    arrived(hooked, 1)
    linked = send_back(run.id, "More.").sent_to
    wait_until(lambda: get_run(linked).stop_reason)
    review(linked, "approved")
    told = [
        (one["type"][4:], *(one["data"][name] for name in ("id", "original_id", "final_answer")))
        for one in arrived(hooked, 4)
    ]
    assert told == [
        ("final_answer", run.id, run.id, "A precise answer."),
        ("sent_back", run.id, run.id, None),
        ("awaiting_review", linked, run.id, None),
        ("final_answer", linked, run.id, "Better."),
    ]


def test_a_decision_whose_notice_cannot_be_stored_is_not_recorded(hooked):
    run = judge("Why?", "A vague answer.")
    arrived(hooked, 1)
    with database().write() as connection:
        connection.execute(sa.text("ALTER TABLE deliveries DROP COLUMN body"))
    with pytest.raises(StoreError):
        review(run.id, "approved")
    assert get_run(run.id).state == "awaiting_review"


def test_one_that_was_given_up_can_be_seen_and_sent_again(endpoint, receiver, monkeypatch):
    with pytest.raises(BadInput, match="not a web address"):
        webhook.set_target("file:///etc/hook")
    webhook.set_target(f"{receiver.url}/private-token")
    monkeypatch.setattr(webhook, "WAITS", (0, 0))
    receiver.status = 302
    reflect("Why?")
    wait_until(lambda: webhook.send_due() or webhook.counts() == (0, 1))
    [lost] = webhook.undelivered(5)
    assert (lost.tries, lost.problem) == (3, "The receiver answered 302.")
    receiver.status = 200
    webhook.send_again(lost.number)
    webhook.send_due()
    assert len(arrived(receiver, 1, webhook.target().secret)) == 1
    assert len({headers["webhook-id"] for _, _, headers in receiver.posts}) == 1
    webhook.turn_off()
    reflect("Why?")
    assert webhook.undelivered(5) == []


@pytest.mark.parametrize("waits", [(), (0,) * 1000], ids=["given up", "being tried"])
def test_a_text_that_was_taken_back_is_never_sent(hooked, monkeypatch, waits):
    monkeypatch.setattr(webhook, "WAITS", waits)
    hooked.status = 503
    run = reflect("Why?")
    wait_until(lambda: webhook.undelivered(1)[0].tries)
    review(run.id, "rejected")
    wait_until(lambda: webhook.send_due() or all(one.tries for one in webhook.undelivered(9)))
    hooked.status = 200
    wait_until(lambda: webhook.send_again() or webhook.send_due() or webhook.counts() == (0, 0))
    assert [one["data"]["final_answer"] for one in arrived(hooked, 1)] == [None]


def test_notices_that_hang_or_are_refused_hold_up_no_others(hooked, monkeypatch):
    monkeypatch.setattr(webhook, "WAITS", (0,) * 1000)
    released = threading.Event()
    hooked.answer = lambda body: 200 if b"Fine" in body else released.wait(30) and 200
    for number in range(8):
        judge("Why?", f"A vague answer, {number}.")
    judge("Fine?", "A precise answer.")
    wait_until(lambda: webhook.last_arrival())
    assert (len(hooked.posts), webhook.counts()) == (1, (8, 0))
    released.set()
    arrived(hooked, 9)
    hooked.answer = lambda body: 400 if b"run.awaiting_review" in body else 200
    review(judge("Why?", "A vague answer.").id, "overridden", text="Mine.")
    wait_until(lambda: webhook.send_due() or webhook.counts() == (0, 0))
    assert arrived(hooked, 10)[-1]["data"]["final_answer"] == "Mine."


def test_a_deletion_is_a_notice(hooked):
    run = judge("Why?", "A vague answer.", metadata={"ticket": "T-7"})
    [waits] = arrived(hooked, 1)
    deleting.delete_run(run.id)
    told = arrived(hooked, 2)[1]
    assert (told["type"], told["data"].keys()) == ("run.deleted", waits["data"].keys())
    assert [told["data"][name] for name in ("original_id", "final_answer", "metadata")] == [run.id, None, {}]


def test_the_secret_lasts_until_it_is_replaced(receiver):
    webhook.set_target(receiver.url)
    secret = webhook.target().secret
    webhook.turn_off()
    assert not webhook.is_on()
    webhook.set_target(f"{receiver.url}/other")
    assert webhook.target().secret == secret
    webhook.replace_secret()
    assert webhook.target().secret != secret


def test_an_app_with_no_webhook_leaves_that_of_another_on(hooked, monkeypatch):
    webhook.announce("http://first")
    monkeypatch.delenv("REFLECTION_WEBHOOK_URL")
    webhook.announce("http://second")
    run = reflect("Why?")
    assert f"http://first/?run={run.id}" in webhook.undelivered(1)[0].body


def test_nothing_is_sent_unsigned(hooked, monkeypatch):
    monkeypatch.delenv("REFLECTION_WEBHOOK_SECRET")
    reflect("Why?")
    assert "SECRET is missing" in wait_until(lambda: webhook.undelivered(1)[0].problem)
    assert hooked.posts == []


def test_notices_outlast_an_outage_and_a_kill_and_need_only_the_app_to_be_set_up(hooked, app, monkeypatch):
    hooked.status = 503
    app.start()
    with monkeypatch.context() as unset:
        unset.delenv("REFLECTION_WEBHOOK_URL")
        run = judge("Why?", "A vague answer.")
        review(run.id, "overridden", text="Mine.")
    wait_until(lambda: webhook.undelivered(2)[-1].tries)
    app.kill()
    hooked.status = 200
    database().change(tables.notices.update().values(due_at=0, sending_until=0))  # as they would be soon
    app.start()
    waits, final = arrived(hooked, 2)
    assert (waits["data"]["url"], final["data"]["final_answer"]) == (f"{app.url}/?run={run.id}", "Mine.")


@pytest.mark.slow
def test_the_page_on_a_bot_of_ones_own(endpoint, spawn, monkeypatch):
    port = free_port()
    page = (ROOT / "docs/guides/own-bot.md").read_text(encoding="utf-8").replace("8600", str(port))
    bot, listener = re.findall(r"^```python\n(.*?)^```", page, re.S | re.M)
    export, decide = re.findall(r"^```sh\n(.*?)^```", page, re.S | re.M)
    for name, value in re.findall(r"(\w+)=(\S+)", re.sub(r"\$\(.*?\)", SECRET[6:], export)):
        monkeypatch.setenv(name, value)
    endpoint.judge = lambda seen: {"1": {"status": "contradicted", "passage": 1}}
    with subprocess.Popen([sys.executable, "-c", listener], stdout=subprocess.PIPE, text=True) as receiver:
        try:
            run_id, *state = subprocess.check_output([sys.executable, "-c", bot], text=True).split()
            assert (state, receiver.stdout.readline()) == (
                ["awaiting_review", "None"],
                "run.awaiting_review T-7 None\n",
            )
            assert spawn(*shlex.split(decide.replace("ID", run_id))[1:]).finish()[0] == 0
            assert (
                receiver.stdout.readline()
                == "run.final_answer T-7 You can return the headphones within 30 days.\n"
            )
        finally:
            receiver.kill()
