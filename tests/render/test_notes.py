"""The notes in the margin, what became of each, and the chart that leads to them."""

import re

import pytest

from reflection import reflect
from reflection.render import notes, story
from reflection.render.run import margin, score_chart
from reflection.service.review.deciding import review
from tests.support import long_answer
from tests.support.scripted import verdict


def fates(run, number=1):
    draft = run.drafts[number - 1]
    return [(note.quote, notes.fate(run, draft, note).words) for note in notes.of(draft)]


def test_the_worst_comes_first_and_each_says_where_it_was_fixed(endpoint):
    long_answer.script(endpoint)
    assert fates(reflect("How?", max_iterations=3)) == [
        ("$1,926", "Fixed in draft 2"),
        ("growth ** years", "Fixed in draft 3"),
        ("divide 52", "Still open"),
    ]


@pytest.mark.parametrize(
    ("second", "score", "fate"),
    [
        ("A precise answer.", 5, "Fixed in draft 2"),
        ("A vague answer. Thanks!", 5, "Unchanged, but draft 2 passes"),
        ("A hazy answer.", 3, "Reworded, but draft 2 does not pass"),
        ("A vague answer. Thanks!", 3, "Still open"),
    ],
)
def test_a_pass_alone_fixes_nothing(endpoint, second, score, fate):
    endpoint.drafts[1], endpoint.scores[second] = second, score
    run = reflect("Why?", max_iterations=2)
    assert fates(run) == [("vague", fate)]
    assert story.headline(run).startswith("Fixed") == fate.startswith("Fixed")


def test_one_of_two_banned_words_is_fixed_unless_another_takes_its_place(endpoint):
    def fates_with(second):
        endpoint.drafts = [second]
        checks = {"exclude": ["red", "big", "huge"]}
        return dict(fates(reflect("What?", checks=checks, draft="A big red box.", max_iterations=2)))

    assert fates_with("A red box.") == {"red": "Still open", "big": "Fixed in draft 2"}
    assert not fates_with("A huge red box.")["big"].startswith("Fixed")


@pytest.mark.parametrize("final", ["A vague answer.", "Still a vague one."])
def test_nothing_is_fixed_that_the_final_answer_still_has(endpoint, final):
    run = review(reflect("Why?").id, "overridden", text=final)
    assert fates(run) == [("vague", "Still open")]
    assert "Fixed" not in story.headline(run)


def test_two_critics_on_one_fault_are_one_note_with_two_names(endpoint):
    quotes = {"accuracy": "ten days", "clarity": "within ten days", "relevance": "Cheers"}
    endpoint.judge = lambda seen: next((verdict(2, q) for name, q in quotes.items() if name in seen.text), 5)
    run = reflect("Why?", critics=["aspects"], draft="It comes within ten days. Cheers!", max_iterations=1)
    cards = margin.cards(run, run.drafts[0]).values()
    assert [re.search("✗ (.*?)<", card)[1] for card in cards] == ["Accuracy · Clarity", "Relevance"]


def test_a_wrong_figure_contradicts_its_document(endpoint, tmp_path):
    (policy := tmp_path / "policy.md").write_text("Returns take 14 days.")
    endpoint.judge = lambda seen: {"1": {"passage": 1, "status": "contradicted"}}
    run = reflect("Returns?", docs=[policy], draft="Returns take 30 days.", max_iterations=1)
    [card] = margin.cards(run, run.drafts[0]).values()
    assert "✗ Contradicts policy.md<" in card


def test_each_aspect_has_its_own_pass_mark_and_one_draft_gets_bars(endpoint):
    def chart(cap):
        return score_chart.chart(
            reflect(
                "Why?",
                critics=["critique"],
                checks={"max_words": 2},
                draft="A vague answer.",
                max_iterations=cap,
            )
        )

    assert re.findall(r'<u style="left:(\d+)', chart(1)) == ["75"] * 4 + ["100"]
    assert re.findall(r'<u style="bottom:(\d+)', chart(2)) == ["75"] * 4 + ["100"]


def test_a_crowded_chart_folds_the_aspects_with_no_fault(endpoint):
    endpoint.judge = lambda seen: 2 if "nothing else: a0" in seen.text else 5
    run = reflect("Why?", critics=[{"aspects": [f"a{n}" for n in range(8)]}], max_iterations=1)
    in_view, _, folded = score_chart.chart(run).partition("<details")
    assert re.findall(r'title="(a\d)"', in_view) == ["a0"]
    assert "7 more aspects with no fault" in folded
