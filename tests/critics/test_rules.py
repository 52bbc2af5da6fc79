"""House rules, and guidance."""

import pytest

from reflection import BadInput, Recipe, reflect
from reflection.core.events import Noted
from reflection.critics.critique import Critique
from tests.support.scripted import weighted

RULES = """
critics:
- rules:
  - {name: no dates, question: 'A date?', fails_on: yes}
  - {name: signed, question: 'Signed?'}
"""


def test_rules_as_people_type_them_keep_their_own_mark(endpoint):
    endpoint.judge = lambda seen: "Yes."
    recipe = Recipe.from_yaml(RULES).replace(pass_mark=0)
    draft = reflect("When?", recipe=recipe, draft="Friday. Ana", max_iterations=1).drafts[0]
    assert [(verdict.aspect, verdict.passed) for verdict in draft.verdicts] == [
        ("no dates", False),
        ("signed", True),
    ]
    assert Recipe.from_yaml(recipe.to_yaml()) == recipe
    with pytest.raises(BadInput, match="write 1 to 30 house rules"):
        Recipe(critics=["rules"])


def test_guidance_is_sent_as_text_in_the_same_call_and_findings_still_quote(endpoint):
    run = reflect("Why?", critics=[{"critique": {"guidance": "Never say {response}."}}])
    assert ["Never say {response}." in seen.text for seen in endpoint.judged] == [True, True]
    assert run.drafts[0].verdicts[0].findings[0].quote == "vague"


def test_a_small_judge_is_asked_about_guidance_apart(endpoint):
    endpoint.judge = lambda seen: (
        weighted(No=0.9, Yes=0.1) if "Sign off." in seen.text else weighted(Yes=0.9, No=0.1)
    )
    recipe = Recipe(critics=[{"aspects": {"guidance": "Sign off."}}], yes_no=True, max_iterations=2)
    assert [verdict.aspect for verdict in reflect("Why?", recipe=recipe).drafts[0].failing] == ["guidance"]
    assert "Follow this guidance: Sign off." in endpoint.written[-1].text


def test_dropped_narrow_aspects_do_not_come_back():
    recipe = Recipe(narrow_questions=True)
    left = Critique().without(["instructions", "conduct", "privacy"], recipe.setup)
    assert sorted(left.aspect_names(recipe.setup)) == ["accuracy", "clarity", "completeness", "logic"]


def test_guidance_that_a_prompt_sets_aside_is_named(endpoint):
    endpoint.judge = lambda seen: "APPROVED"
    run = reflect("Why?", critics=[{"critique": {"guidance": "Be stern."}}], critique_prompt="{response}")
    assert any("guidance is not used" in note.text for note in run.all(Noted))
