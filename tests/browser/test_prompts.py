"""The prompt engineer's work, in Chromium, against the real app."""

import re
from pathlib import Path

from openpyxl import Workbook
from playwright.sync_api import expect

from reflection import Recipe, reflect
from reflection.lab.tuning.labels import label_sets
from reflection.service import recipes
from reflection.service.review.deciding import review
from reflection.service.runs.history import list_runs
from tests.support import house, leases
from tests.support.browser import button, gone, settled, type_in
from tests.support.scripted import Held, wait_until

LENIENT = '질문: {question}\n답변: {response}\n답변이 괜찮으면 "APPROVED"라고만 쓰세요.'
STRICT = '질문: {question}\n답변: {response}\n기한이 숫자로 적혀 있을 때만 "APPROVED"라고 쓰고, 아니면 문제를 쓰세요.'
REFINE = "질문: {question}\n이전 답변: {response}\n비평: {critique}\n비평을 반영해 다시 쓰세요."
VAGUE, PRECISE, COMPLAINT = "곧 환불됩니다.", "30일 안에 환불됩니다.", "기한이 빠져 있습니다."


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def upload(page, path):
    page.locator("input[type=file]").set_input_files(Path(path).resolve())


def save(page, note, label):
    type_in(field(page, "Note"), note)
    button(page, "Keep this version").click()
    expect(page.get_by_text(f"Kept as {label}.")).to_be_visible()


def said(page, text):
    expect(page.locator(".st-key-attempts [role=status]").first).to_have_text(text)


def add_set(page, source):
    button(page, "Pin drafts").click()
    page.get_by_text(source, exact=True).click()


def test_from_a_run_to_a_kept_prompt_in_use(endpoint, app, page):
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

    box.press("Control+End")
    box.press_sequentially(" Unsent")
    page.reload()
    expect(box).to_have_value(re.compile(r"stern\. Say APPROVED\. Unsent$"))
    said(page, "Attempt 2 fixed 1, broke 0, against attempt 1.")
    other = page.context.new_page()
    other.goto(f"{app.url}/prompts")
    expect(field(other, "Critique prompt")).to_have_value(re.compile("Unsent$"))
    said(other, "Attempt 2 fixed 1, broke 0, against attempt 1.")
    other.close()

    box.fill("{question} {response} Be stern. Say APPROVED.")
    button(page, "Keep this version").click()
    button(page, "Use on Reflect").click()
    type_in(field(page, "Question"), "How?")
    button(page, "Reflect").click()
    wait_until(lambda: list_runs()[0].recipe == "my-critic@1")
    assert (
        recipes.named_recipe("my-critic").critics[0].prompt == "{question} {response} Be stern. Say APPROVED."
    )


def test_a_korean_prompt_engineer(endpoint, app, page):
    endpoint.writer = lambda seen: PRECISE if COMPLAINT in seen.text else VAGUE
    endpoint.judge = lambda seen: COMPLAINT if "숫자로" in seen.text and VAGUE in seen.text else "APPROVED"
    book = Workbook()
    for row in [("질문", "정답"), *((f"주문 {n}번은 언제 환불되나요?", "30일") for n in range(1, 11))]:
        book.active.append(row)
    book.save("질문.xlsx")

    page.goto(app.start().url + "/prompts")
    field(page, "Critique prompt").fill(LENIENT)
    page.get_by_role("tab", name="Refine").click()
    field(page, "Refine prompt").fill(REFINE)
    page.get_by_role("tab", name="Critique").click()
    type_in(field(page, "Name"), "환불")
    save(page, "첫 버전", "환불@1")
    type_in(field(page, "Critique prompt"), STRICT)
    save(page, "기한을 요구함", "환불@2")

    page.get_by_text("Versions and their scores").click()
    expect(page.locator("ins").first).to_contain_text("기한이")
    button(page, "Compare on questions").click()
    page.wait_for_url(re.compile("experiments"))
    expect(page.get_by_text("A file of questions")).to_be_visible()
    upload(page, "질문.xlsx")
    expect(page.get_by_text("10 rows, answered in 5 ways")).to_be_visible()
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_role("heading", name="Runs")).to_be_visible()
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_text("Using 질문.xlsx, which you uploaded earlier.")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_role("button", name="Delete")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("환불@2 is better than 환불@1: +100 points")).to_be_visible()

    page.get_by_text("Label blind").click()
    expect(page.get_by_text("You have given 0 labels")).to_be_visible()
    settled(page)
    for given in range(1, 5):
        page.locator(".rs-card").last.wait_for()
        settled(page)
        good = PRECISE in page.locator(".rs-card").last.inner_text()
        button(page, "Good" if good else "Bad").click()
        expect(page.get_by_text(f"You have given {given} label")).to_be_visible()

    page.get_by_text("Rows", exact=True).click()
    with page.expect_popup() as opened:
        page.locator(".rs-cell", has_text=PRECISE).first.click()
    run = opened.value
    expect(run.locator(".rs-headline")).to_contain_text("in 1 revision")
    expect(run.get_by_text("Recipe 환불@2")).to_be_visible()
    expect(run.locator(".rs-viewer")).to_contain_text(COMPLAINT)
    run.close()

    page.get_by_role("link", name="Experiments").first.click()
    expect(page.get_by_text("Earlier experiments")).to_be_visible()
    expect(page.get_by_text("환불@1, 환불@2")).to_be_visible()
    page.get_by_role("link", name="Prompts").click()
    page.get_by_role("combobox", name="Label set").click()
    page.get_by_role("option", name="Blind labels: 질문.xlsx").click()
    said(page, "Press Ctrl+Enter to judge these 4 drafts.")
    button(page, "Judge").click()
    expect(page.get_by_text("4/4 right")).to_be_visible()


def test_from_a_file_to_a_better_critic_in_use_and_back(endpoint, app, page):
    house.teach(endpoint)
    learns, held = endpoint.judge, Held("", "No")
    endpoint.judge = lambda seen: (
        held if "mention Friday" in seen.text and "a0a" in seen.text else learns(seen)
    )
    page.goto(app.start().url + "/prompts")
    add_set(page, "A file of labels")
    upload(page, house.write("Shop.csv"))
    expect(page.get_by_text("60 answers: 60 with a label, and 30 with a reason.")).to_be_visible()
    button(page, "Create set").click()
    button(page, "Improve").dblclick()
    wait_until(lambda: any("mention Friday" in seen.text and "a0a" in seen.text for seen in endpoint.seen))
    app.kill()
    leases.run_out()
    held.release.set()
    app.start()
    page.goto(app.url + "/prompts")
    expect(page.get_by_text("Better: it agrees with 24 of 24 held-out labels")).to_be_visible()
    expect(page.locator(".rs-settings")).to_contain_text("Does it mention Friday? Fails on yes.")
    assert len(endpoint.seen) - len({str(seen.body) for seen in endpoint.seen}) <= 8
    assert not recipes.versions("shop")
    button(page, "Accept and make live").click()
    expect(page.get_by_text("Kept as shop@2. shop@live now means it.")).to_be_in_viewport()
    assert not reflect("When?", recipe="shop@live", draft="On Friday", max_iterations=1).passed

    expect(page.get_by_text("It agrees with 100%")).to_be_visible()
    labels = label_sets.load(label_sets.listed()[0].id)
    assert not any(row.sample.answer in page.content() for row in labels.held_out)
    expect(page).to_have_url(re.compile("recipe=shop"))
    settled(page)
    page.get_by_text("Critics, models and pass marks").click()
    field(page, "Rule 1").fill("Does it mention Monday?")
    page.reload()
    expect(button(page, "Discard edits")).to_be_visible()
    button(page, "Judge").click()
    expect(page.get_by_text("Worse: it agrees with")).to_be_visible()
    said(page, re.compile(r"Attempt 2 fixed 0, broke [1-9]"))
    expect(page.locator(".rs-attempts tr").nth(1)).to_contain_text("broke")
    page.get_by_text("Agreement with your labels").click()
    expect(page.get_by_text("Cohen's kappa")).to_be_visible()
    recipes.save_recipe(recipes.named_recipe("shop").replace(max_iterations=5), "shop", author="Bo")
    button(page, "Keep this version").click()
    expect(page.get_by_text("Bo has saved version 3 since, which changes max_iterations.")).to_be_visible()
    button(page, "as its version 4").click()
    expect(page.get_by_text("Kept as shop@4.")).to_be_visible()
    settled(page)
    page.get_by_text("Versions and their scores").click()
    expect(page.locator(".js-plotly-plot .point")).to_have_count(4)
    expect(page.get_by_text(re.compile(r"^fixed 0, broke [1-9]"))).to_be_visible()
    page.goto(app.url + "/prompts?recipe=shop@live")
    button(page, "Roll back to version 1").click()
    expect(page.get_by_text("shop@live is version 1 again.")).to_be_visible()
    page.get_by_role("button", name="Use in code").click()
    expect(page.get_by_text(f"curl {app.url}/v1/runs")).to_contain_text('"recipe": "shop@live"')


def test_decisions_become_a_set_and_say_what_could_pass_alone(endpoint, app, page):
    endpoint.judge = lambda seen: 4 if "Friday" in seen.draft or "hotline" in seen.draft else 5
    for question, answer, label, reason in house.rows(32):
        run = reflect(question, draft=answer, max_iterations=1)
        review(run.id, "approved" if label == "good" else "rejected", note=reason)
    house.teach(endpoint)
    page.goto(app.start().url + "/review?view=Decisions")
    page.get_by_text("What could pass without a person?").click()
    expect(page.get_by_text(re.compile(r"^50% .* could pass without a person"))).to_be_visible()
    page.get_by_text("32 new decisions: improve the critic").click()
    button(page, "Improve").click()
    button(page, "Edit first").click()
    expect(button(page, "Discard edits")).to_be_visible()
    settled(page)
    page.get_by_text("Critics, models and pass marks").click()
    expect(field(page, "Rule 2")).to_have_value(re.compile("Does it mention"))
    assert recipes.recipe_names() == list(recipes.presets())
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", name="Review")).to_be_visible()
    gone(page.get_by_text("new decisions: improve"))


def test_more_drafts_the_writer_and_going_back(endpoint, app, page):
    recipes.save_recipe(Recipe(), "mine", "The start")
    reflect("Why?", recipe="mine")
    page.goto(app.start().url + "/prompts?recipe=mine")
    add_set(page, "Typed here")
    field(page, "Question").fill("<i>How</i>?")
    field(page, "Draft").fill("Like so.")
    page.reload()
    expect(field(page, "Draft")).to_have_value("Like so.")
    button(page, "Pin it").click()
    said(page, "Press Ctrl+Enter to judge these 2 drafts.")
    expect(page.locator(".rs-attempts")).to_contain_text("<i>How</i>?")
    box = field(page, "Critique prompt")
    box.press("Control+End")
    box.press_sequentially(" Be stern.")
    page.get_by_label("Start from").select_option("Fact checker")
    expect(box).to_have_value(re.compile("^You are a fact checker"))
    box.press("Control+z")
    button(page, "Judge").click()
    said(page, "Attempt 1 passes 1 of 2 drafts.")
    expect(page.locator(".rs-viewer mark").first).to_have_text("vague")
    assert endpoint.seen[-1].text.endswith("Be stern.")
    page.get_by_role("tab", name="Writer").click()
    field(page, "Writer prompt").fill("Be exact.")
    button(page, "Write a draft").click()
    button(page, "Pin this new draft").click()
    expect(page.locator(".rs-attempts tr")).to_have_count(4)
    button(page, "Unpin").click()
    expect(page.locator(".rs-attempts tr")).to_have_count(3)
    assert len(list_runs()) == 1

    button(page, "Discard edits").click()
    page.get_by_text("Versions and their scores").click()
    with page.expect_download() as exported:
        button(page, "Export YAML").click()
    Path("mine.yaml").write_text(exported.value.path().read_text().replace("pass_mark: 75", "pass_mark: 90"))
    page.get_by_role("button", name="Import YAML").click()
    upload(page, "mine.yaml")
    button(page, "Import").click()
    expect(page.get_by_text("Imported as mine@2")).to_be_visible()
    expect(page.locator("ins")).to_contain_text("90")

    page.goto(app.url + "/prompts?recipe=mine@1&versions=true")
    expect(page.get_by_role("link", name="Open")).to_have_count(1)
    button(page, "Restore version 1").click()
    expect(page.get_by_text("Version 1 is the latest again, as mine@3")).to_be_visible()
    assert recipes.named_recipe("mine").pass_mark == 75

    page.goto(app.url)
    type_in(field(page, "Question"), "How?")
    button(page, "Use it").click()
    gone(page.get_by_text("Just kept: mine@3"))
    recipes.restore("mine@2")
    button(page, "Reflect").click()
    wait_until(lambda: list_runs()[0].recipe == "mine@4")
