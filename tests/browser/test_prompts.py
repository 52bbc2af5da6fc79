"""The prompt editor and its attempts, in Chromium. The rest of the page is in viewer/test_prompts_page.py."""

import re

from playwright.sync_api import expect

from reflection import reflect
from reflection.lab.tuning.labels import label_sets
from reflection.service import recipes
from tests.support.browser import button, settled
from tests.support.scripted import Held


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def said(page, text):
    expect(page.locator(".st-key-attempts [role=status]").first).to_have_text(text)


def test_from_a_run_to_a_kept_prompt(endpoint, app, page):
    slow = Held("Stern so far", " It is vague.")
    endpoint.judge = lambda seen: (
        2
        if seen.restates or (seen.schema and "vague" in seen.draft)
        else 5
        if seen.schema
        else slow
        if "Be stern" in seen.text and "vague" in seen.text
        else "APPROVED"
    )
    run = reflect("Why?", critique_prompt="{question} {response} Say APPROVED.")
    box, viewer = field(page, "Critique prompt"), page.locator(".rs-viewer")
    page.goto(f"{app.start().url}/?run={run.id}")
    page.get_by_role("link", name="Tune this prompt").click()  # the first action
    expect(box).to_have_value("{question} {response} Say APPROVED.")
    expect(viewer).to_contain_text("A vague answer.")
    box.fill("{question} {respnse} Be kind. Say APPROVED.")
    expect(page.get_by_text("did you mean {response}?")).to_be_visible()
    box.fill("{question} {response} Be kind. Say APPROVED.")
    box.press("Control+Enter")  # the second
    said(page, "Attempt 1 passes the draft.")

    box.fill("{question} {response} Be stern. Say APPROVED.")
    box.press("Control+Enter")
    expect(viewer).to_contain_text("Stern so far")
    slow.release.set()
    said(page, "Attempt 2 fails the draft, unlike attempt 1.")
    expect(box).to_be_focused()
    page.get_by_text("what changed from 1").click()
    expect(page.locator(".rs-attempt ins")).to_contain_text("stern")
    page.get_by_text("The exact prompts and replies").click()
    expect(page.locator(".rs-call").first).to_contain_text("Why? A vague answer. Be stern.")
    box.press("Control+Shift+Enter")
    expect(viewer.locator("ins").first).to_contain_text("precise")
    button(page, "A bad draft").click()
    said(page, "Attempt 2 fixed 1, broke 0, against attempt 1.")
    field(page, "Your reason").fill("<b>Says</b> nothing")
    field(page, "Your reason").press("Enter")
    page.get_by_role("combobox", name="Set beside").click()
    page.get_by_role("option", name="Beside attempt 1").click()
    expect(viewer).to_have_count(2)
    assert [(row.good, row.reason) for row in label_sets.load(label_sets.PINNED).rows] == [
        (False, "<b>Says</b> nothing")
    ]

    page.get_by_role("tab", name="Writer").click()
    field(page, "Writer prompt").fill("Be exact.")
    page.get_by_role("tab", name="Critique").click()
    box.press("Control+End")
    box.press_sequentially(" Unsent")
    page.get_by_label("Start from").select_option("Fact checker")
    expect(box).to_have_value(re.compile("^You are a fact checker"))
    box.press("Control+z")
    button(page, "Pin drafts").click()
    field(page, "Question").fill("In a form")
    field(page, "Note").fill("Under the cursor")
    page.reload()
    expect(box).to_have_value(typed := "{question} {response} Be stern. Say APPROVED. Unsent")
    expect(field(page, "Question")).to_have_value("In a form")
    expect(field(page, "Note")).to_have_value("Under the cursor")
    said(page, "Attempt 2 fixed 1, broke 0, against attempt 1.")

    settled(page)
    button(page, "Keep this version").click()
    expect(page.get_by_text("Kept as my-critic@1.")).to_be_in_viewport()
    kept = recipes.named_recipe("my-critic")
    assert (kept.critics[0].prompt, "Be exact." in kept.to_yaml()) == (typed, True)
