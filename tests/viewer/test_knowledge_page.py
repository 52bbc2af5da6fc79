"""The Knowledge page, without a browser."""

import re

from reflection.service.knowledge import collections
from tests.support.sample_files import pdf
from tests.support.screen import Screen

MARKUP = ":red[**Shop**] <i>"


def listed(page):
    return re.findall(r"<b\b[^>]*>([^<]+\.\w+)</b>", page.markup)


def test_create_upload_search_remove_and_delete():
    page = Screen("knowledge").click("Create")
    assert "A collection needs a name" in page.text
    page.set("Collection name", MARKUP).click("Create")
    page.upload(
        {
            "policy.pdf": pdf(["Parcels ship free.", "Returns of <b>headphones</b> take **14** days."]),
            "prices.md": b"Cena: 5 z\xb3. ![](fees.png)",
            "scan.pdf": pdf([""]),
            "*sales*.csv": b"item,sold\nheadphones,3\n",
        }
    )
    assert all(words in page.text for words in ("Added 3 files", "scan.pdf has no text", f"“{MARKUP}”"))
    assert listed(page) == ["*sales*.csv", "policy.pdf", "prices.md"]

    page.unfold(f"encoding-{MARKUP}/prices.md/{collections.list_files(MARKUP)[-1].digest}")
    box = "Wrong letters? Set the file's encoding"
    assert "prices.md is not in utf-8" in page.set(box, "utf-8").click("Read again").text
    page.set(box, "windows-1250").click("Read again")
    page = Screen("knowledge").set("Try a search", "cena")
    assert "Not read: 1 image." in page.text and "Cena: 5 zł." in page.text
    assert listed(page.click("Remove", -1)) == ["*sales*.csv", "policy.pdf"]

    found = page.set("Try a search", "returning headphones").text
    assert "policy.pdf, page 2, passage 2Returns of <b>headphones</b> take **14** days." in found
    assert "No passage has these words" in page.set("Try a search", "weather").text
    assert listed(page.click("Remove")) == ["policy.pdf"]

    assert "Add a document, then see here" in page.set("Collection name", "Manuals").click("Create").text
    assert listed(page.click("Delete collection")) == ["policy.pdf"]
    assert collections.collection_names() == [MARKUP]
