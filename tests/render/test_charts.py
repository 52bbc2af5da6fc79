import plotly.graph_objects as go

from reflection import reflect
from reflection.render import charts
from reflection.render.run import verdicts
from tests.support.scripted import verdict


def test_equal_lines_stay_apart_and_unscored_is_a_gap(endpoint):
    endpoint.drafts = ["one", "two", "three"]
    endpoint.judge = lambda seen: "?" if seen.draft == "two" and "clarity" in seen.text else 3
    figure = go.Figure(charts.scores_by_aspect(reflect("Why?", critics=["aspects"])))
    lines = {line.name: line for line in figure.data}
    assert [y is None for y in lines["clarity"].y] == [False, True, False]
    assert len({line.x[0] for line in lines.values()}) == 4
    assert all(line.y[0] == 50 and line.text[0].endswith(": 50") for line in lines.values())
    assert {note.text for note in figure.layout.annotations} == {"pass mark", "★ best"}


def test_only_real_quotes_are_highlighted_and_overlaps_merge(endpoint):
    quotes = {"accuracy": "b <i>", "clarity": "<i> c", "relevance": "invented"}
    endpoint.judge = lambda seen: verdict(2, next((q for name, q in quotes.items() if name in seen.text), ""))
    run = reflect("Why?", critics=["aspects"], draft="a b <i> c d", max_iterations=1)
    marked = "a <mark>b </mark><mark>&lt;i&gt;</mark><sup>1</sup><mark> c</mark><sup>2</sup> d"
    assert marked in verdicts.highlighted(run.drafts[0])


def test_a_crowded_chart_folds_the_aspects_with_no_fault(endpoint):
    endpoint.judge = lambda seen: 2 if "nothing else: a0" in seen.text else 5
    run = reflect("Why?", critics=[{"aspects": [f"a{n}" for n in range(8)]}], max_iterations=1)
    lines = go.Figure(charts.scores_by_aspect(run)).data
    assert [(line.name, line.y[0]) for line in lines] == [("a0", 25), ("7 other aspects: no fault", 100)]
