"""Edits of a prompt, and numbered attempts with them."""

import pytest

from reflection import BadInput, Recipe, reflect
from reflection.lab import deleting
from reflection.lab.tuning.judging.cached_judge import AT_ONCE
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.label_sets import PINNED
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.lab.tuning.playground import attempts, edits, pins
from reflection.lab.tuning.playground.attempts import ATTEMPT
from reflection.lab.tuning.playground.edits import STARTERS, Edit
from reflection.service.permissions import ADMIN
from reflection.service.runs.history import list_runs
from reflection.viewer.prompts.grid import ordered, what_changed
from tests.support.scripted import Held, Raw, wait_until

DEFAULT = Recipe().template("judge")


def pin(**labels):
    label_sets.pin([Labelled(Sample("Why?", answer), good) for answer, good in labels.items()])
    return label_sets.load(PINNED)


def ended():
    wait_until(lambda: all(job.state != "running" for job in ATTEMPT.newest(PINNED)))
    return attempts.attempts(label_sets.load(PINNED))


def tried(recipe, first=None, **options):
    attempts.start(label_sets.load(PINNED), recipe, ADMIN, first, **options)
    return ended()[-1]


def rejecting(endpoint):
    """A prompt names the drafts to fail."""
    endpoint.judge = lambda seen: 2 if f"fail-{seen.draft}" in seen.text else 5
    return lambda *answers: Recipe(templates={"judge": DEFAULT + "".join(f" fail-{one}" for one in answers)})


def test_each_attempt_is_set_against_the_one_before_with_the_flipped_rows_first(endpoint):
    failing, labels = rejecting(endpoint), pin(a=True, b=False, c=False, d=None, e=True)
    first, second, third = (tried(failing(*answers)) for answers in ("b", "bce", "bcd"))
    assert [what_changed(*two) for two in ((first, None), (second, first), (third, second))] == [
        "Attempt 1 passes 4 of 5 drafts.",
        "Attempt 2 fixed 1, broke 1, against attempt 1.",
        "Attempt 3 fixed 1, broke 0, changed 1 with no label, against attempt 2.",
    ]
    assert "".join(row.sample.answer for row in ordered(labels.rows, second, first)) == "ecabd"
    pin(f=None)
    tried(failing(*"bcdf"))
    assert (
        what_changed(*ended()[:1:-1])
        == "Attempt 4 passes 2 of 6 drafts, and changes no verdict of attempt 3."
    )
    assert first.run(Sample("Why?", "b"))[0].drafts[0].failing and not list_runs()


def test_a_lost_verdict_is_a_change_and_read_as_wins_it_back(endpoint):
    pin(fine=None)
    first, own = (
        tried(Recipe()),
        Recipe(critique_prompt="Say APPROVED if this is fine: {response}", brief=True),
    )
    endpoint.judge = lambda seen: "APPROVED. It is fine."
    second = tried(own)
    assert what_changed(second, first) == "Attempt 2 gave no verdict, unlike attempt 1."
    third = tried(edits.with_read_as(own, "APPROVED").settings)
    assert what_changed(third, second) == "Attempt 3 passes the draft, unlike attempt 2."


def test_an_unchanged_prompt_judges_only_what_is_new_or_failed_and_judging_again_wipes_nothing(endpoint):
    endpoint.scores = {"lost": Raw(400, {"error": {"message": "Filtered"}})}
    pin(fine=None, lost=None)
    assert what_changed(tried(Recipe()), None) == "Attempt 1 passes 1 of 2 drafts. 1 got no verdict."
    endpoint.scores = {}
    endpoint.seen.clear()
    pin(new=None)
    assert (tried(Recipe(name="renamed")).number, sorted(seen.draft for seen in endpoint.seen)) == (
        1,
        ["lost", "new"],
    )
    endpoint.scores = {"fine": 1}
    tried(Recipe(), fresh=True)
    assert [one.outcomes[Sample("Why?", "fine")].status for one in ended()] == ["passes", "fails"]


def test_a_revision_answers_the_critique_that_was_shown_and_the_writer_can_be_tried(endpoint):
    endpoint.scores, endpoint.writer = (
        {"vague": 2},
        lambda seen: "Mended." if "Mend" in seen.text else "Hello.",
    )
    [row] = pin(vague=None).rows
    tried(Recipe())
    run, _ = tried(Recipe(refine_prompt="Mend {response} by {critique}"), ("revise", row.sample)).run(
        row.sample
    )
    assert [(draft.text, draft.passed) for draft in run.drafts] == [("vague", False), ("Mended.", True)]
    assert "Be specific." in endpoint.written[0].text and len(endpoint.seen) == 3
    last = tried(Recipe(writer_prompt="Greet."), ("write", row.sample))
    assert (last.run(row.sample, written=True)[0].output, last.run(row.sample)[0].output) == (
        "Hello.",
        "vague",
    )


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_it_streams_stops_and_is_deleted_with_its_set(endpoint, store, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    endpoint.judge = lambda seen: 5 if "😀" in seen.draft else Held('{"reason": "So far')
    labels = pin(**dict.fromkeys(["왜 😀", *"abcdef"]))
    attempts.start(labels, Recipe(), ADMIN)
    wait_until(lambda: len(endpoint.seen) == 1 + AT_ONCE)
    wait_until(lambda: "So far" in str(attempts.attempts(labels)[0].run(Sample("Why?", "a"))[1]))
    attempts.stop(attempts.attempts(labels))
    assert [sample.answer for sample in ended()[0].outcomes] == ["왜 😀"]
    deleting.remove_row(PINNED, labels.samples[0])
    assert ATTEMPT.texts(ended()[0].jobs[0].id, "run") == {}
    attempts.start(labels, Recipe(), ADMIN)
    deleting.delete_label_set(PINNED)
    assert ATTEMPT.newest() == []


def test_a_recipe_that_cannot_run_stores_nothing_and_a_wrong_key_ends_an_attempt(endpoint):
    labels, endpoint.key = pin(**dict.fromkeys(map(str, range(30)))), "right"
    with pytest.raises(BadInput, match="nowhere"):
        attempts.start(labels, Recipe(docs=["nowhere"]), ADMIN)
    [job] = tried(Recipe()).jobs
    assert (job.state, "key" in job.error, job.steps_done <= AT_ONCE) == ("error", True, True)


@pytest.mark.parametrize("critics", [["critique"], ["aspects"], [{"checks": {"max_words": 9}}]], ids=str)
def test_what_is_in_the_box_is_what_is_sent(endpoint, critics):
    settings = Recipe(critics=critics)
    assert Edit(settings=settings).recipe(DEFAULT) == settings
    for text in ("Stern: {response} {task}", "Mine: {response} Say APPROVED.", "Again: {response} {task}"):
        settings = Edit(settings=settings, typed={"critique": text}).recipe(DEFAULT)
        endpoint.seen.clear()
        reflect("Why?", recipe=settings, draft="So.", max_iterations=1)
        assert endpoint.seen[0].text.startswith(text.partition(" ")[0] + " So.")
        assert Edit(settings=settings).texts(DEFAULT)["critique"] == text


def test_the_starters_lack_no_placeholder_and_a_missing_one_is_named():
    edit = Edit(settings=Recipe())
    assert not any(edit.warnings(name, text) for name, texts in STARTERS.items() for text in texts.values())
    assert "{response}" in edit.warnings("critique", "{question}")[0]


def test_a_run_brings_its_prompt_but_not_the_models_that_it_was_given_by_default(endpoint):
    given = Recipe(critique_prompt="{response} APPROVED?")
    assert pins.recipe_of(reflect("Why?", recipe=given), ADMIN) == given
    assert pins.recipe_of(reflect("Why?", critic_model="second"), ADMIN).critic.model == "second"
    assert pins.pin(None) == label_sets.load(PINNED).samples[0]
