"""Patched revisions, through the library and real HTTP."""

import pytest

from reflection import Recipe, reflect
from reflection.service.runs.history import get_run
from tests.support.viewer import drawn

PATCH = Recipe(patch=True, revise="redraft", critics=[{"checks": {"min_words": 1}}])


def patched(endpoint, replies, **checks):
    endpoint.drafts = replies
    return reflect("Tell a story.", recipe=PATCH, checks=checks)


def test_a_missing_word_gets_one_more_sentence(endpoint):
    run = patched(endpoint, ["A cat sat.", "A dog came by."], include=["cat", "dog"])
    assert (run.output, run.stop_reason) == ("A cat sat. A dog came by.", "approved")
    assert [draft.patched for draft in get_run(run.id).drafts] == [False, True]
    *_, draft, request = endpoint.written[1].body["messages"]
    assert draft == {"role": "assistant", "content": "A cat sat."}
    assert '"dog"' in request["content"] and '"cat"' not in request["content"]
    assert "as a patch" in drawn(run)


def test_a_list_goes_on_in_a_new_line(endpoint):
    assert patched(endpoint, ["* Cat\n* Hen", "* Dog"], include="dog").output == "* Cat\n* Hen\n* Dog"


@pytest.mark.parametrize("useless", ["It slept.", "A cat sat. A dog came.", "A dog bit it."])
def test_a_patch_that_gains_nothing_or_breaks_a_check_is_dropped_but_paid_for(endpoint, useless):
    replies = [
        "It rained. A cat sat.",
        *[useless.replace("A cat sat.", "It rained.")] * 2,
        "A cat met a dog.",
    ]
    run = patched(endpoint, replies, include=["cat", "dog"], exclude="bit")
    assert [(draft.text, draft.patched) for draft in run.drafts[1:]] == [("A cat met a dog.", False)]
    assert run.to_dict()["usage"]["calls"] == 4


def test_only_the_faulty_sentence_is_rewritten(endpoint):
    replies = ["It is light. It is very cheap. Buy it.", "Goodbye.", '"It is quite cheap."']
    run = patched(endpoint, replies, exclude="very")
    assert run.output == "It is light. It is quite cheap. Buy it."
    assert "light" not in endpoint.written[1].text


def test_all_after_a_wrong_sum_is_written_again(endpoint):
    replies = ["She has 3 boxes. Then 3 * 4 = 13 eggs. So 13.", "Then 3 * 4 = 12 eggs. So 12."]
    run = patched(endpoint, replies, arithmetic=True)
    assert run.output == "She has 3 boxes. Then 3 * 4 = 12 eggs. So 12."
    assert "13" not in endpoint.written[1].text


@pytest.mark.parametrize(
    ("first", "checks"),
    [
        ("A cat sat on the mat.", {"max_words": 4}),
        ("A cat sat.", {"max_words": 5}),
        ("```\ncat()\n```", {}),
    ],
    ids=["too long", "no room", "code"],
)
def test_other_faults_get_a_whole_revision_at_once(endpoint, first, checks):
    run = patched(endpoint, [first, "A dog sat."], include="dog", **checks)
    assert (run.output, run.drafts[1].patched, len(endpoint.written)) == ("A dog sat.", False, 2)


def test_other_models_do_not_patch_unless_asked(endpoint):
    endpoint.drafts = ["A cat sat.", "A dog came by."]
    assert reflect("Tell a story.", checks={"include": "dog"}).output == "A dog came by."
