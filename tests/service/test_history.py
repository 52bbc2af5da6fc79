"""Searching, linking and deleting stored runs."""

import json
import unicodedata

import pytest

from reflection import Recipe, reflect
from reflection.errors import BadInput, NotFound
from reflection.lab import deleting
from reflection.service.runs import background, follow_up, history
from reflection.service.runs.start import new_run
from reflection.store import deletion, runs
from reflection.store.database import database
from reflection.store.listing import Filter
from tests.support.scripted import Held, wait_until
from tests.support.stored_runs import store


def finished(run_id):
    return wait_until(lambda: (run := history.get_run(run_id)).stop_reason and run)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_search_and_filters(kind, request, monkeypatch):
    if kind == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    store(
        "a",
        "Is 50% off in snake_case?",
        r"See C:\a/b, it's there.",
        at=10,
        recipe=Recipe(name="shop", model="m"),
    )
    store("b", "500 snakes-case", "Große ΟΔΟΣ Привет", at=20, score=0)
    store(
        "c",
        "返品できますか 환불",
        unicodedata.normalize("NFD", "Café"),
        at=30,
        review={"decision": "approved"},
    )
    store("d", "Back", at=40, score=50, review={"decision": "rejected", "sent_to": "a"})
    store("e", "No", at=40, review={"decision": "rejected"})
    store("f0123456789a", "An arm", at=50, origin="experiment")
    expected = {
        Filter(): "edcba",
        Filter(experiments=True): "fedcba",
        Filter("50%"): "a",
        Filter("_"): "a",
        Filter("snake_case"): "a",
        Filter(r"\a/b it's"): "a",
        Filter("snake 500"): "b",
        Filter("GROSSE οδος пРИВЕТ"): "b",
        Filter("返品"): "c",
        Filter(unicodedata.normalize("NFD", "환불") + " CAFÉ\0"): "c",
        Filter("F01234", experiments=True): "f",
        Filter("nowhere \ud800"): "",
        Filter(recipe="shop", model="m"): "a",
        Filter(stop_reason="max_iterations"): "db",
        Filter(confidence="low"): "b",
        Filter(decision="approved"): "c",
        Filter(decision="rejected"): "e",
        Filter(decision="sent back"): "d",
        Filter(decision="waiting"): "b",
        Filter(decision="undecided"): "ba",
        Filter(since=20, before=40): "cb",
    }
    found = {only: "".join(run.id[0] for run in history.list_runs(only=only)) for only in expected}
    assert found == expected
    assert [history.count_runs(only) for only in expected] == [*map(len, expected.values())]
    assert [run.id for run in history.list_runs(2, 1)] == ["d", "c"]
    assert history.recipes_and_models() == (["custom", "shop"], ["m"])
    with pytest.raises(BadInput, match="200 characters"):
        history.count_runs(Filter("x" * 201))


def test_the_command_lists_json_and_searches(cli):
    assert json.loads(cli("runs", "--json")[1]) == []
    store("ab", "One\nline", at=1)
    store("abc", "Two", at=2)
    store("x", "Three", origin="experiment")
    whole = [history.get_run(run_id).to_dict() for run_id in ("abc", "ab")]
    assert cli("runs", "--json")[1] == json.dumps(whole, indent=2) + "\n"
    assert cli("runs", "--search", "three")[1] == "No run matches.\n"
    assert "Three" in cli("runs", "--search", "three", "--experiments")[1]


def test_watchers_never_get_a_deleted_run():
    store("a", "Old")
    assert history.watch("a")[0].question == "Old"
    deletion.delete_runs(database(), ["a"], [])  # as another process would, unknown to this one's cache
    with pytest.raises(NotFound):
        history.watch("a")
    store("a", "New")
    assert history.watch("a")[0].question == "New"


def test_deleting_a_running_run_stops_it(endpoint, caplog):
    endpoint.drafts[1] = Held("Half")
    run = new_run("Why?", Recipe(lessons=True))
    background.launch(run)
    wait_until(lambda: len(endpoint.written) == 2)
    deleting.delete_run(run.id)
    deleting.delete_run(run.id)
    assert (run.stop_reason, history.count_runs(), caplog.records) == ("cancelled", 0, [])
    with pytest.raises(NotFound):
        runs.load(database(), run.id)


def test_relatives_outlive_each_other(endpoint):
    parent = reflect("Why?", max_iterations=1)
    first, second = (finished(follow_up.revise_again(parent, follow_up.Feedback(1))) for _ in range(2))
    assert [fork.id for fork in history.forks_of(parent)] == [second.id, first.id]
    assert (history.parent_of(first).id, first.passed, first.usage.calls) == (parent.id, True, 2)
    deleting.delete_run(second.id)
    assert [fork.id for fork in history.forks_of(parent)] == [first.id]
    deleting.delete_run(parent.id)
    assert (history.parent_of(first), history.get_run(first.id).to_dict()) == (None, first.to_dict())
