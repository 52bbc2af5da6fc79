"""Exports keep text as text, and the JSON imports again, whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reflection import reflect
from reflection.core.events import Rated, Reviewed, Undone
from reflection.render.report import markdown_report
from reflection.runs import archive
from reflection.runs.run import Run
from reflection.service.runs import background, history
from reflection.service.runs.transfer import export_run, import_run
from reflection.store import runs
from reflection.store.database import database

MARKUP = "```\n# Fake ![x](http://127.0.0.1/x.png) <b>bold</b> | *a* [l](u)\n\n> ````"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def decided(endpoint):
    """A run that is not stored, with an override, a mark and an undo."""
    endpoint.drafts[1] = MARKUP
    run = reflect(MARKUP, critics=[{"aspects": ["<i>|*tone*"]}], store=False)
    run.apply(Reviewed(decision="overridden", text="Mine, 日本語.", note=MARKUP, reviewer="<u>me</u>"))
    run.apply(Rated(iteration=1, critic="aspects", aspect="<i>|*tone*", right=False))
    run.apply(Undone(note="Too soon"))
    return run


def test_json_imports_whole_once_and_overwrites_nothing(decided, cli, tmp_path):
    file = tmp_path / "run.json"
    file.write_text(export_run(decided, "json"), encoding="utf-16")  # as PowerShell redirects
    assert cli("import", file)[:2] == (0, f"Run {decided.id} is imported.\n")
    stored = history.get_run(decided.id)
    assert (stored.to_dict(), stored.events) == (decided.to_dict(), decided.events)
    assert cli("export", decided.id, "--format", "json")[1] == export_run(decided, "json")
    assert "here already" in cli("import", file)[1]
    assert not import_run(Run(decided.id, decided.events[:-1]))[1]

    file.write_text(export_run(decided, "json").replace("Too soon", "Too late"), encoding="utf-8")
    status, _, said = cli("import", file)
    assert (status, "A different run" in said) == (2, True)
    assert (history.count_runs(), history.get_run(decided.id).events) == (1, decided.events)
    assert [cli("import", tmp_path / "none")[0], cli("export", decided.id, "--format", "pdf")[0]] == [2, 2]


def test_an_unfinished_run_waits_until_a_person_resumes_it(decided, cli):
    run, _ = import_run(archive.from_json(export_run(Run(decided.id, decided.events[:3]), "json").encode()))
    assert (run.state, runs.abandoned(database(), background.ORIGINS, 1)) == ("running", [])
    assert json.loads(cli("resume", run.id, "--json")[1])["stop_reason"] == "approved"


def test_bad_files_are_refused(decided, cli, tmp_path):
    def edited(kind, change):
        data = archive.to_archive(decided)
        change(next(event for event in data["events"] if event["kind"] == kind) if kind else data)
        return json.dumps(data).encode()

    damaged = [
        edited(None, lambda data: data.update(id="../A")),
        edited(None, lambda data: data.update(id=5)),
        edited(None, lambda data: data.update(events=[])),
        edited(None, lambda data: data.update(events=None)),
        edited(None, lambda data: data["events"].reverse()),
        edited(None, lambda data: data["events"].append(data["events"][-1])),
        edited(None, lambda data: data["events"].append({**data["events"][0], "attempt": 1})),
        edited("started", lambda event: event.update(at=1e18)),
        edited("started", lambda event: event.update(parent="x" * 33)),
        edited("started", lambda event: event.update(question="\ud800")),
        edited("started", lambda event: event["recipe"].update(max_iterations=0)),
        edited("drafted", lambda event: event.update(revises=1)),
        edited("judged", lambda event: event.update(iteration=0)),
        edited("judged", lambda event: event["verdict"].update(score=101)),
        edited("judged", lambda event: event["verdict"].update(mark="NaN")),
        edited("called", lambda event: event["call"].update(input_tokens=2**70)),
        edited("called", lambda event: event["call"].update(messages=[{"content": [1]}])),
    ]
    cases = [
        *((data, "damaged") for data in damaged),
        *((data, "not a run") for data in (b"", b"[]", b"\xff\x00\xfe", b"[" * 100_000)),
        (edited(None, lambda data: data.update(format=99)), "newer"),
        (b" " * (archive.MAX_BYTES + 1), "50 MB"),
    ]
    for number, (data, message) in enumerate(cases):
        (tmp_path / "bad.json").write_bytes(data)
        status, _, said = cli("import", tmp_path / "bad.json")
        assert (status, message in said) == (2, True), number
    assert history.count_runs() == 0


def test_markdown_holds_the_story_and_no_foreign_markup(decided):
    text = export_run(decided, "md")
    shown = MARKDOWN.render(text)
    assert [tag for tag in ("<img", "<b>", "<i>", "<u>", "<a ", "<em>", "<blockquote") if tag in shown] == []
    fences = [token.content for token in MARKDOWN.parse(text) if token.type == "fence"]
    assert (shown.count("<h1>"), fences[0]) == (1, MARKUP + "\n")
    assert "[-A vague answer.-]" in text and "<td>&lt;i&gt;|*tone*</td>" in shown
    for said in ("Overridden", "Mine, 日本語.", "the verdict is right: no", "Undone", "Too soon"):
        assert said in shown and said in export_run(decided, "html")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("ab1 \n\\`*_[]()<>&|~$#@:;!/.-", min_size=1))
def test_any_text_stays_text_in_markdown(text):
    [fence] = MARKDOWN.parse(markdown_report.fenced(text))
    parts = MARKDOWN.parse(f"Said: {markdown_report.inline(text)}")[1].children
    assert fence.content == text + "\n"
    assert [(part.type, part.content) for part in parts] == [("text", " ".join(["Said:", *text.split()]))]
