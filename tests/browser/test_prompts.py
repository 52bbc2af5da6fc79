"""The prompt engineer's work, in Chromium, against the real app."""

import re
from pathlib import Path

from openpyxl import Workbook
from playwright.sync_api import expect

from reflection import Recipe, reflect
from reflection.service import recipes
from reflection.service.runs.history import list_runs
from tests.support.browser import button, type_in
from tests.support.scripted import Held, wait_until

LENIENT = '질문: {question}\n답변: {response}\n답변이 괜찮으면 "APPROVED"라고만 쓰세요.'
STRICT = '질문: {question}\n답변: {response}\n기한이 숫자로 적혀 있을 때만 "APPROVED"라고 쓰고, 아니면 문제를 쓰세요.'
REFINE = "질문: {question}\n이전 답변: {response}\n비평: {critique}\n비평을 반영해 다시 쓰세요."
VAGUE, PRECISE, COMPLAINT = "곧 환불됩니다.", "30일 안에 환불됩니다.", "기한이 빠져 있습니다."


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def upload(page, path):
    page.locator("input[type=file]").set_input_files(Path(path).resolve())


def save(page, note, label):
    type_in(field(page, "Note"), note)
    button(page, "Save version").click()
    expect(page.get_by_text(f"Saved as {label}.")).to_be_visible()


def test_a_korean_prompt_engineer(endpoint, app, page):
    endpoint.writer = lambda seen: PRECISE if COMPLAINT in seen.text else VAGUE
    endpoint.judge = lambda seen: COMPLAINT if "숫자로" in seen.text and VAGUE in seen.text else "APPROVED"
    book = Workbook()
    for row in [("질문", "정답"), *((f"주문 {n}번은 언제 환불되나요?", "30일") for n in range(1, 31))]:
        book.active.append(row)
    book.save("질문.xlsx")

    page.goto(app.start().url + "/prompts")
    type_in(field(page, "Critique prompt"), LENIENT.replace("response", "respnse"))
    expect(page.get_by_text("did you mean {response}?")).to_be_visible()
    type_in(field(page, "Critique prompt"), LENIENT)
    expect(page.locator(".rs-preview")).to_contain_text("답변: Yes, you can return them")
    type_in(field(page, "Refine prompt"), REFINE)
    type_in(field(page, "Name"), "환불")
    save(page, "첫 버전", "환불@1")
    type_in(field(page, "Critique prompt"), STRICT)
    save(page, "기한을 요구함", "환불@2")

    tab(page, "Versions")
    expect(page.locator("ins").first).to_contain_text("기한이")
    button(page, "Compare on questions").click()
    page.wait_for_url(re.compile("experiments"))
    expect(page.get_by_text("A file of questions")).to_be_visible()
    upload(page, "질문.xlsx")
    expect(page.get_by_text("30 rows, answered in 5 ways")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_role("button", name="Delete")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("환불@2 is better than 환불@1: +100 points")).to_be_visible()

    page.get_by_text("Label blind").click()
    for given in range(1, 5):
        good = PRECISE in page.locator(".rs-answer").inner_text()
        button(page, "Good" if good else "Bad").click()
        expect(page.get_by_text(f"You have given {given} label")).to_be_visible()

    page.get_by_text("Rows", exact=True).click()
    with page.expect_popup() as opened:
        page.locator(".rs-cell", has_text=PRECISE).first.click()
    run = opened.value
    expect(run.locator(".rs-headline")).to_contain_text("in 1 revision")
    expect(run.get_by_text("Recipe 환불@2")).to_be_visible()
    expect(run.locator(".rs-step").nth(1)).to_contain_text(COMPLAINT)
    run.close()

    page.get_by_role("link", name="Prompts").click()
    tab(page, "Agreement")
    page.get_by_text("Blind labels").click()
    button(page, "Measure agreement").click()
    expect(page.get_by_text("Too few labels to tell: 2 good and 2 bad")).to_be_visible()
    expect(page.get_by_text("4 of 4 answers")).to_be_visible()


def test_trying_an_edit_measuring_it_and_going_back(endpoint, app, page):
    recipes.save_recipe(Recipe(), "mine", "The start")
    reflect("Why?", recipe="mine")
    held = Held("It is", " too short.")
    endpoint.seen.clear()
    stern = lambda seen: held if "precise" in seen.text else "It is too short."  # noqa: E731
    endpoint.judge = lambda seen: stern(seen) if "Stern" in seen.text else endpoint.scores.get(seen.draft, 5)
    page.goto(app.start().url + "/prompts?recipe=mine")
    field(page, "Critique prompt").fill("Stern: {question} {response}")
    tab(page, "Try")
    expect(page.get_by_text("2 answers, about 4 model calls")).to_be_visible()
    button(page, "Try it").dblclick()
    wait_until(lambda: len(endpoint.seen) == 4)
    page.wait_for_url(re.compile("try="))
    expect(page.get_by_text("1 of 2 answers")).to_be_visible()
    app.kill()
    app.start()
    page.reload()
    expect(page.get_by_text("1 of 2 answers")).to_be_visible()
    held.release.set()
    expect(
        page.get_by_text("The decision changed on 1 of 2 drafts: 0 now passing, 1 now failing")
    ).to_be_visible()
    expect(page.locator(".rs-trial .rs-card").first).to_contain_text("A precise answer.")
    assert (len(endpoint.seen), len(list_runs())) == (6, 1)  # the answer in flight is judged again

    tab(page, "Planted faults")
    button(page, "Plant faults and judge").click()
    expect(page.get_by_text("Catches 0 of 3 planted faults, and fails 0 of 1")).to_be_visible()

    tab(page, "Versions")
    with page.expect_download() as exported:
        button(page, "Export YAML").click()
    Path("mine.yaml").write_text(exported.value.path().read_text().replace("pass_mark: 75", "pass_mark: 90"))
    page.get_by_role("button", name="Import YAML").click()
    upload(page, "mine.yaml")
    button(page, "Import as a new version").click()
    expect(page.get_by_text("Imported as mine@2")).to_be_visible()
    expect(page.locator("ins")).to_contain_text("90")

    page.goto(app.url + "/prompts?recipe=mine@1&view=Versions")
    expect(page.get_by_role("link", name="Open")).to_have_count(1)
    button(page, "Restore version 1").click()
    expect(page.get_by_text("Version 1 is the latest again, as mine@3")).to_be_visible()
    assert recipes.named_recipe("mine").pass_mark == 75

    page.goto(app.url)
    type_in(field(page, "Question"), "How?")
    page.get_by_text("More settings").click()
    page.get_by_role("combobox", name="Recipe", exact=True).click()
    page.get_by_role("option", name="mine").click()
    expect(page.get_by_role("combobox", name="Recipe", exact=True)).to_have_value("mine")
    button(page, "Reflect").click()
    expect(page.get_by_text("Recipe mine@3")).to_be_visible()
