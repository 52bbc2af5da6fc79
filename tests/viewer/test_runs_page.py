"""Finding and comparing runs, without a browser."""

from reflection import reflect
from reflection.service.runs.history import list_runs
from tests.support.screen import Screen
from tests.support.stored_runs import store


def rows(page):
    return sum(link.proto.label.startswith("Open") for link in page.app.page_link)


def test_search_filters_and_pages(endpoint):
    for number in range(25):
        store(f"old{number}", f"Old question {number}", at=1.7e9 + number * 86400, score=100 * (number % 2))
    reflect("Is it 50% off?")
    page = Screen("runs")
    assert rows(page) == 20
    page.app.pagination[0].select(2)
    assert rows(page.run()) == 6
    assert "13 runs · low confidence" in page.set("Confidence", "low").text
    page = Screen("runs", by_confidence="Low", from_day="2023-11-16", to_day="2023-11-20")
    assert (rows(page), rows(page.click("Clear")), rows(page.set("Search", "%"))) == (3, 20, 1)


def test_any_two_runs_are_compared(endpoint):
    endpoint.drafts = ["One answer.", "Another answer."]
    first, _ = reflect("Why?"), reflect("Why?", max_iterations=5)
    page = Screen("reflect", run=first.id).set("More", ":material/compare: Compare with another run")
    page.follow("Compare")
    assert page.address == {"compare": first.id, "with": list_runs()[0].id}
    assert "<del>One" in page.markup and "<ins>Another" in page.markup
    assert "max_iterations35" in page.text
