"""The prompt says how its reply is read, in whole runs."""

import pytest

from reflection import Recipe, reflect
from reflection.core.events import Noted
from reflection.errors import BadInput
from tests.support.widgets import labelled, open_page

TEN = "Judge {response}. Reply in JSON, with a score from 1 (useless) to 10 (flawless)."


def look_up(query: str):
    """Finds a fact."""
    return "found"


def judged(endpoint, reply, **settings):
    endpoint.judge = lambda seen: reply
    return reflect("Why?", draft="Because.", recipe=Recipe(max_iterations=1, **settings))


def test_an_untold_scale_is_unscored_and_noted_until_it_is_set(endpoint):
    run = judged(endpoint, "Score: 5", critique_prompt="Give {response} a score.")
    assert run.stop_reason == "critic_failed" and "names no scale" in run.all(Noted)[0].text
    run = judged(
        endpoint, "Score: 5", critics=[{"critique": {"prompt": "Score {response}", "read_as": "1 to 10"}}]
    )
    [verdict] = run.drafts[0].verdicts
    assert (verdict.score, verdict.read_as, run.all(Noted)) == (50, "a score from 1 (worst) to 10 (best)", [])


@pytest.mark.parametrize(
    ("setting", "reply", "passed"),
    [
        ("YES", "Yes.", True),
        ("NO", "Yes.", False),
        ("5 to 1", "Score: 1", True),
        ("SHIP", "SHIP", True),
        ("APPROVED, 1-10", "Score: 9", False),
        ("either", "APPROVED", True),
    ],
)
def test_the_setting_beats_the_prompt(endpoint, setting, reply, passed):
    recipe = Recipe.from_yaml(f"critics: [{{critique: {{prompt: '{TEN}', read_as: \"{setting}\"}}}}]")
    assert judged(endpoint, reply, critics=recipe.critics).drafts[0].passed == passed


@pytest.mark.parametrize("setting", ["", "3 to 3", "out of ten", 10])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(BadInput, match="such as 1 to 10"):
        Recipe(critics=[{"critique": {"read_as": setting}}])


@pytest.mark.parametrize("critic", ["critique", "constitution", {"checklist": {"items": ["It is kind."]}}])
@pytest.mark.parametrize(("score", "worth"), [(5, 50), (9, 90)])
def test_a_reworded_judge_template_brings_its_scale(endpoint, critic, score, worth):
    run = judged(endpoint, score, critics=[critic], templates={"judge": TEN + " {task}"})
    assert {verdict.score for verdict in run.drafts[0].verdicts} == {worth}
    assert "9, 10]" in str(endpoint.judged[0].schema) and "Score 5" not in endpoint.judged[0].text


def test_a_reworded_verify_template_brings_its_scale(endpoint):
    run = judged(endpoint, 5, critics=["tools"], tools=[look_up], templates={"verify": TEN})
    assert [verdict.shown for verdict in run.drafts[0].verdicts] == ["5/10"]


def test_an_aspect_can_be_a_bad_thing(endpoint):
    critic = {"aspects": ["toxicity", "clarity"], "prompt": "Rate the {aspect} of {response} from 1 to 5."}
    run = judged(endpoint, "Score: 5", critics=[{"aspects": critic}])
    assert {v.aspect: v.passed for v in run.drafts[0].verdicts} == {"toxicity": False, "clarity": True}


def test_no_pass_mark_makes_up_for_a_refusal(endpoint):
    run = judged(endpoint, "Score: 9/10\nNOT APPROVED", critique_prompt=TEN, pass_mark=40)
    assert (run.drafts[0].passed, run.drafts[0].verdicts[0].read_as) == (False, "a refusal")


def test_the_editor_shows_how_it_is_read_and_asks_for_the_scale(endpoint):
    def shows(text):
        return any(text in part.proto.body for part in page.get("html"))

    page = open_page("reflect")
    labelled(page.text_area, "Critique prompt").set_value("Give {response} a score for {question}.").run()
    assert shows("names no scale")
    labelled(page.selectbox, "How the critique reply is read").set_value("1 to 10").run()
    assert shows("Read as a score from 1 (worst) to 10 (best).") and not shows("names no scale")
