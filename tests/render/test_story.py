import pytest

from reflection import Recipe
from reflection.render import story
from reflection.runs.events import Started
from reflection.runs.run import Run


@pytest.mark.parametrize(
    ("settings", "has_rate"),
    [
        ({}, True),
        ({"max_iterations": 5}, True),
        ({"pass_mark": 50}, False),
        ({"critics": ["constitution"]}, False),
        ({"answer_first": False}, False),
        ({"model": "someone/another-model"}, False),
    ],
)
def test_a_miss_rate_is_given_only_for_the_judging_that_was_measured(settings, has_rate):
    recipe = Recipe().replace(**settings).completed()
    said = story.why_unverified(Run("one", [Started(question="Why?", recipe=recipe)]))
    missed = 100 - Recipe().completed().setup.profile.measured.caught
    assert (f"missed {missed} of 100" in said, "not been measured" in said) == (has_rate, not has_rate)


def test_a_miss_rate_is_out_of_the_rows_that_its_model_was_measured_on():
    recipe = Recipe(model="HuggingFaceTB/SmolLM3-3B").completed()
    assert "missed 6 of 28" in story.why_unverified(Run("one", [Started(question="Why?", recipe=recipe)]))
