"""Try again goes to the model that has taken the failed one's place."""

import pytest

from reflection import Recipe, reflect
from reflection.models import endpoints
from reflection.service import connections, recipes
from reflection.service.review import review_queue
from reflection.service.runs import retry
from reflection.service.runs.history import get_run
from tests.support.scripted import error, wait_until

DEAD = error(401, message="The key was revoked.")


def tried_again(run):
    run_id = retry.try_again(run, "Ada")
    wait_until(lambda: get_run(run_id).stop_reason == "approved")
    return get_run(run_id)


def switch_to(other_endpoint):
    other_endpoint.models, other_endpoint.drafts = ["fresh"], ["Better."]
    return connections.connect("vLLM", base_url=other_endpoint.url)


def test_with_nothing_switched_the_same_run_goes_on(endpoint):
    endpoint.drafts = [DEAD, "Fine."]
    failed = reflect("Why?")
    assert tried_again(failed).id == failed.id


def test_after_a_switch_a_linked_run_goes_on_from_the_draft_and_takes_its_place(endpoint, other_endpoint):
    endpoint.drafts = ["A vague answer.", DEAD]
    other_endpoint.scores = endpoint.scores
    failed = reflect("Why?", critics=[{"name": "aspects", "aspects": [{"name": "tone", "model": "second"}]}])
    assert review_queue.first() == failed.id
    switch_to(other_endpoint)
    calls = len(endpoint.seen)
    run = tried_again(failed)
    assert [draft.text for draft in run.drafts] == ["A vague answer.", "Better."]
    assert (run.started.parent, get_run(failed.id).review.sent_to) == (failed.id, run.id)
    assert (len(endpoint.seen), review_queue.length()) == (calls, 0)


@pytest.mark.parametrize("cure", ["removed", "another model"])
def test_a_removed_endpoint_or_a_wrong_model_is_replaced_too(endpoint, other_endpoint, cure):
    saved = switch_to(other_endpoint)
    other_endpoint.models = ["newer"]
    failed = reflect("Why?", recipe=Recipe(writer={"endpoint": "vLLM"}))
    if cure == "removed":
        endpoints.remove("vLLM")
    else:
        endpoints.save(saved.model_copy(update={"model": "newer"}))
    assert tried_again(failed).recipe.writer.model == ("scripted" if cure == "removed" else "newer")


def test_what_was_named_on_purpose_stays(endpoint, other_endpoint):
    other_endpoint.drafts, other_endpoint.judge = [DEAD], lambda seen: DEAD
    endpoints.save(endpoints.Endpoint(name="private", base_url=other_endpoint.url, model="scripted"))
    recipes.save_recipe(Recipe(writer={"endpoint": "private"}), "secrets")
    runs = [reflect("Why?", recipe=r) for r in ("secrets", Recipe(critic={"endpoint": "private"}))]
    assert [(run.stop_reason, retry.replacement(run)) for run in runs] == [("error", None)] * 2


def test_the_built_in_model_is_no_replacement_unless_it_was_chosen(other_endpoint):
    other_endpoint.drafts = [DEAD]
    failed = reflect("Why?", base_url=other_endpoint.url)
    assert retry.replacement(failed) is None
    endpoints.choose("built-in")
    assert retry.replacement(failed).endpoint == "built-in"
