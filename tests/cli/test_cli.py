import json
import signal
import subprocess
import sys

import pytest

from reflection import reflect
from reflection.service.runs.history import get_run, list_runs
from reflection.store import tables
from reflection.store.database import database
from tests.support.scripted import Held, Raw, wait_until


def test_ask_traces_to_stderr_and_answers_on_stdout(endpoint, cli):
    endpoint.drafts[0] = "A vague answer [bold]here\x1b[2J, and so on."
    endpoint.drafts[1] = "A precise answer [bold]here, and so on."
    endpoint.scores = {endpoint.drafts[0]: 2}
    status, out, err = cli("ask", "Why?", "--critics", "aspects", "--check", "max_words=20")
    assert (status, out) == (0, endpoint.drafts[1] + "\n")
    for shown in (
        "Draft 1",
        "[bold]here",
        "✗ accuracy 2/5",
        "Be specific.",
        "[-vague-]{+precise+}",
        "Fixed 1 problem in 1 revision",
    ):
        assert shown in err
    assert "\x1b" not in err


def test_ask_runs_show_and_review_agree(endpoint, cli, tmp_path):
    (tmp_path / "judge.txt").write_text("평가: {response}", encoding="utf-8")
    endpoint.judge = lambda seen: "부족합니다"
    first = json.loads(
        cli("ask", "One?", "--json", "--critique-prompt", "judge.txt", "--max-iterations", 1)[1]
    )
    second = json.loads(cli("ask", "Two?", "--json", "--check", "include=precise")[1])
    assert json.loads(cli("runs", "--json")[1]) == [second, first]
    assert first["state"] == "awaiting_review"
    assert cli("review", first["id"][:8], "--override", "Mine.", "--note", "Better")[0] == 0
    shown = json.loads(cli("show", first["id"], "--json")[1])
    assert (shown["state"], shown["final_answer"], shown["output"]) == ("done", "Mine.", "A vague answer.")
    assert (shown["review"]["decision"], shown["review"]["note"]) == ("overridden", "Better")
    cli("review", first["id"], "--reject")
    assert get_run(first["id"]).final_answer is None
    assert "Rejected" in cli("show", first["id"])[1]
    assert "rejected" in cli("runs")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", ""], "empty"),
        (["ask", "Q", "--check", "max_words=many"], "whole number"),
        (["ask", "Q", "--refine-prompt", "gone.txt"], "gone.txt"),
        (["ask", "Q", "--nonsense"], "No such option"),
        (["show", "ffff"], "no run"),
        (["review", "ffff", "--approve", "--reject"], "exactly one"),
    ],
)
def test_bad_usage_exits_with_two(endpoint, cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_run_that_ended_in_error_exits_with_one_and_resumes(endpoint, cli):
    endpoint.drafts = ["A vague answer.", Raw(401, {"error": "expired"}), "A precise answer."]
    status, out, err = cli("ask", "Why?", "--json")
    assert (status, "refused the API key" in err) == (1, True)
    status, out, _ = cli("resume", json.loads(out)["id"], "--json")
    assert (status, json.loads(out)["stop_reason"], len(endpoint.judged)) == (0, "approved", 2)


def test_resume_after_kill_repeats_only_the_call_in_flight(endpoint, spawn, cli):
    endpoint.drafts.insert(1, Held("A pre"))
    process = spawn("ask", "Why?")
    wait_until(lambda: len(endpoint.written) == 2)
    process.kill()
    db = database()
    db.change(tables.runs.update().values(lease_until=db.now + 0.5))  # the end of the wait for its lease
    status, out, _ = cli("resume", list_runs()[0].id, "--json")
    assert (status, json.loads(out)["output"]) == (0, "A precise answer.")
    assert (len(endpoint.written), len(endpoint.judged)) == (3, 2)


@pytest.mark.slow
def test_ctrl_c_ends_the_run_as_cancelled(endpoint):
    endpoint.drafts[1] = Held("A pre")
    with subprocess.Popen(
        [sys.executable, "-m", "reflection", "ask", "Why?", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as process:
        wait_until(lambda: len(endpoint.written) == 2)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (json.loads(out)["stop_reason"], json.loads(out)["output"]) == ("cancelled", "A vague answer.")
    assert "Traceback" not in err
    assert list_runs()[0].stop_reason == "cancelled"


def test_what_only_the_caller_had_is_not_resumed_elsewhere(endpoint, cli):
    with_function = reflect("Why?", model="absent", checks=[len])
    endpoint.key = "right-key-123"
    with_key = reflect("Why?", api_key="wrong-key-123")
    assert "Python functions" in cli("resume", with_function.id)[2]
    assert "--api-key" in cli("resume", with_key.id)[2]
    assert cli("resume", with_key.id, "--api-key", endpoint.key)[0] == 0
