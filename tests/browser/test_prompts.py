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
from tests.support import house
from tests.support.browser import button, gone, type_in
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
    page.get_by_text("More settings: models").click()
    page.get_by_text("One critic rates").click()
    page.get_by_text("The exact messages").click()
    type_in(field(page, "Critique prompt"), LENIENT.replace("response", "respnse"))
    expect(page.get_by_text("did you mean {response}?")).to_be_visible()
    type_in(field(page, "Critique prompt"), LENIENT)
    expect(page.locator(".rs-preview")).to_contain_text("답변: Yes, you can return them")
    type_in(field(page, "Refine prompt"), REFINE)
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
    expect(page.get_by_text("30 rows, answered in 5 ways")).to_be_visible()
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_role("heading", name="Runs")).to_be_visible()
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_text("Using 질문.xlsx, which you uploaded earlier.")).to_be_visible()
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

    page.get_by_role("link", name="Experiments").first.click()
    expect(page.get_by_text("Earlier experiments")).to_be_visible()
    expect(page.get_by_text("환불@1, 환불@2")).to_be_visible()
    page.get_by_role("link", name="Prompts").click()
    expect(page.get_by_text("Too few labels to tell: 1 good and 1 bad")).to_be_visible()
    button(page, "Judge").click()
    expect(page.get_by_text("Agrees with 2 of 2 held-out labels")).to_be_visible()


def test_labels_that_name_a_fault_are_asked_about_and_each_side_is_shown(endpoint, app, page):
    Path("a.csv").write_text("question,response,verdict\nPeru?,Lima.,no\nChile?,Atlantis.,yes\n")
    page.goto(app.start().url + "/prompts")
    button(page, "Add your labels").click()
    upload(page, "a.csv")
    page.get_by_role("combobox", name="Values that mean good").click()
    expect(button(page, "Create set")).to_have_count(0)
    page.get_by_role("option", name="no", exact=True).click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("row", name="Good (1)")).to_contain_text("Lima.")
    expect(page.get_by_role("row", name="Bad (1)")).to_contain_text("Atlantis.")


def test_from_a_file_to_a_better_critic_in_use_in_five_actions(endpoint, app, page):
    house.teach(endpoint)
    learns, held = endpoint.judge, Held("", "No")
    endpoint.judge = lambda seen: (
        held if "mention Friday" in seen.text and "a0a" in seen.text else learns(seen)
    )
    page.goto(app.start().url + "/prompts")
    expect(page.get_by_text("A recording of Improve")).to_be_visible()
    button(page, "Add your labels").click()
    upload(page, house.write("Shop.csv"))
    expect(page.get_by_text("60 answers: 60 with a label, and 30 with a reason.")).to_be_visible()
    button(page, "Create set").click()
    expect(page.get_by_text("Judge: 60 answers, about 60 new calls.")).to_be_visible()
    button(page, "Improve").dblclick()
    wait_until(lambda: any("mention Friday" in seen.text and "a0a" in seen.text for seen in endpoint.seen))
    page.wait_for_url(re.compile("improve="))
    app.kill()
    held.release.set()
    app.start()
    page.reload()
    expect(page.get_by_text("Better: it agrees with 24 of 24 held-out labels")).to_be_visible()
    expect(page.locator(".rs-settings")).to_contain_text("Does it mention Friday? Fails on yes.")
    expect(page.locator(".rs-trial").first).to_contain_text("false pass")
    assert len(endpoint.seen) - len({str(seen.body) for seen in endpoint.seen}) <= 8
    assert not recipes.versions("shop")
    button(page, "Accept and make live").click()
    expect(page.get_by_text("Saved as shop@1. shop@live now means it.")).to_be_in_viewport()
    assert not reflect("When?", recipe="shop@live", draft="On Friday", max_iterations=1).passed

    labels = label_sets.load(label_sets.listed()[0].id)
    assert not any(row.sample.answer in page.content() for row in labels.held_out)
    expect(page.get_by_text("Agrees with 24 of 24 held-out labels")).to_be_visible()
    type_in(field(page, "Rule 1"), "Does it mention Monday?")
    expect(page.get_by_text("Stale: those verdicts")).to_be_visible()
    page.wait_for_url(re.compile("edit="))
    page.reload()
    expect(field(page, "Rule 1")).to_have_value("Does it mention Monday?")
    expect(page.get_by_text("Judge: 60 answers, about 60 new calls.")).to_be_visible()
    button(page, "Judge").click()
    expect(page.get_by_text("Worse: it agrees with")).to_be_visible()
    expect(page.locator(".rs-trial").first).to_contain_text("broken")
    save(page, "Mondays", "shop@2")
    button(page, "Make live").click()
    page.get_by_text("Versions and their scores").click()
    expect(page.locator(".js-plotly-plot .point")).to_have_count(2)
    expect(page.get_by_text(re.compile(r"this version fixed 0 and broke [1-9]"))).to_be_visible()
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
    expect(field(page, "Rule 2")).to_have_value(re.compile("Does it mention"))
    assert recipes.recipe_names() == list(recipes.presets())
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", name="Review")).to_be_visible()
    gone(page.get_by_text("new decisions: improve"))


def test_marking_drafts_other_trials_and_going_back(endpoint, app, page):
    recipes.save_recipe(Recipe(), "mine", "The start")
    reflect("Why?", recipe="mine")
    page.goto(app.start().url + "/prompts?recipe=mine")
    button(page, "Add your labels").click()
    page.get_by_text("Stored drafts").click()
    button(page, "Create set").click()
    page.get_by_role("button", name="Label it").first.click()
    type_in(field(page, "Why"), "<b>Says</b> nothing")
    button(page, "Bad").click()
    expect(page.locator(".rs-trial").last).to_contain_text("<b>Says</b> nothing")
    field(page, "Guidance").fill("Be stern.")
    button(page, "Judge").click()
    expect(page.locator(".rs-trial mark").first).to_have_text("vague")
    assert "Be stern." in endpoint.seen[-1].text
    for trial, said in (
        ("Stability", "every time on 2 of 2 answers"),
        ("Try revising", "Revisions that pass, of 1"),
    ):
        page.get_by_role("button", name=re.compile("More$")).click()
        button(page, trial).click()
        page.keyboard.press("Escape")
        expect(page.get_by_text(said)).to_be_visible()
        button(page, "Back to the rows").click()
    assert len(list_runs()) == 1

    button(page, "Add rows").click()
    page.get_by_text("Planted faults").click()
    button(page, "Create set").click()
    expect(page.get_by_text("Judge: 3 answers")).to_be_visible()
    button(page, "Judge").click()
    expect(page.get_by_text("The last trial: 3 new calls")).to_be_visible()
    page.get_by_text("Figures on the rows in sight").click()
    expect(page.get_by_text("0 of 1 caught")).to_have_count(3)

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
    page.get_by_text("More settings").click()
    page.get_by_role("combobox", name="Recipe", exact=True).click()
    page.get_by_role("option", name="mine").click()
    expect(page.get_by_role("combobox", name="Recipe", exact=True)).to_have_value("mine")
    button(page, "Reflect").click()
    expect(page.get_by_text("Recipe mine@3")).to_be_visible()
