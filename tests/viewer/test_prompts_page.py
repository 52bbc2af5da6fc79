"""The prompt engineer's work, without a browser. The editor's own script is in browser/test_prompts.py."""

import io
import json
import re
from pathlib import Path
from uuid import uuid4

from openpyxl import Workbook

from reflection import Recipe, reflect
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.labels import label_sets
from reflection.service import recipes
from reflection.service.review.deciding import review
from reflection.service.runs.history import list_runs
from tests.support import house
from tests.support.screen import Screen
from tests.support.scripted import wait_until

LENIENT = '질문: {question}\n답변: {response}\n답변이 괜찮으면 "APPROVED"라고만 쓰세요.'
STRICT = '질문: {question}\n답변: {response}\n기한이 숫자로 적혀 있을 때만 "APPROVED"라고 쓰고, 아니면 문제를 쓰세요.'
REFINE = "질문: {question}\n이전 답변: {response}\n비평: {critique}\n비평을 반영해 다시 쓰세요."
VAGUE, PRECISE, COMPLAINT = "곧 환불됩니다.", "30일 안에 환불됩니다.", "기한이 빠져 있습니다."


def editor(page):
    return page.app.session_state["component-updates"]["prompt-editor"]["data"]


def edit(page, step=None, **texts):
    """What the editor's script sends. With a `step`, its button was pressed."""
    shown, press = editor(page), step and {"id": uuid4().hex, "step": step}
    typed = {"stamp": shown["stamp"], "texts": shown["texts"] | texts, "press": press}
    page.app.session_state["prompt-editor"] = {"typed": typed}
    return page.run()


def improved(page):
    """Presses Improve twice, as a double click does."""
    page["Improve"].click()
    press = page.late_request()
    press()
    press()
    [job] = IMPROVE.newest(page.address["set"])
    wait_until(lambda: IMPROVE.find(job.id).state != "running")
    return page.run()


def test_two_korean_prompts_are_compared_on_a_workbook_and_labelled_blind(endpoint):
    endpoint.writer = lambda seen: PRECISE if COMPLAINT in seen.text else VAGUE
    endpoint.judge = lambda seen: COMPLAINT if "숫자로" in seen.text and VAGUE in seen.text else "APPROVED"
    book = Workbook()
    for row in [("질문", "정답"), *((f"주문 {n}번은 언제 환불되나요?", "30일") for n in range(1, 11))]:
        book.active.append(row)
    book.save(file := io.BytesIO())

    page = edit(Screen("prompts"), critique=LENIENT, refine=REFINE)
    page.set("Name", "환불").set("Note", "첫 버전").click("Keep this version")
    assert "Kept as 환불@1." in page.text
    edit(page, critique=STRICT).click("Keep this version").unfold("versions")
    assert re.search("<ins>[^<]*기한이", page.markup)
    page.click("Compare on questions").upload({"질문.xlsx": file.getvalue()})
    assert "10 rows, answered in 5 ways" in page.text
    assert "Using 질문.xlsx, which you uploaded earlier." in page.go("runs").go("experiments").text
    page.click("Start").wait_for("Delete experiment")
    assert "환불@2 is better than 환불@1: +100 points" in page.text

    page.set("View", "Label blind")
    for given in range(1, 5):
        assert f"You have given {given} label" in page.click("Good" if PRECISE in page.text else "Bad").text
    run_id = re.search(rf"run=(\w+)(?:(?!run=).)*{PRECISE}", page.set("View", "Rows").markup, re.S)[1]
    shown = Screen("reflect", run=run_id).text
    assert all(words in shown for words in ("in 1 revision", "Recipe 환불@2"))
    assert "환불@1, 환불@2" in page.follow("All experiments").text

    [blind] = [one.id for one in label_sets.listed() if one.name.startswith("Blind labels: 질문.xlsx")]
    assert "Press Ctrl+Enter to judge these 4 drafts." in page.go("prompts").set("Label set", blind).text
    edit(page, "judge").wait_for("4/4 right")


def test_from_a_file_to_a_better_critic_in_use_and_back(endpoint):
    house.teach(endpoint)
    page = Screen("prompts").click("Pin drafts").set("Drafts from", "file")
    page.upload({"Shop.csv": Path(house.write(count=32)).read_bytes()})
    assert "32 answers: 32 with a label, and 16 with a reason." in page.text
    shown = improved(page.click("Create set")).text
    assert "Better: it agrees with 12 of 12 held-out labels" in shown
    assert "Does it mention Friday? Fails on yes." in shown and not recipes.versions("shop")
    assert "Kept as shop@2. shop@live now means it." in page.click("Accept and make live").text
    assert not reflect("When?", recipe="shop@live", draft="On Friday", max_iterations=1).passed

    page.wait_for("It agrees with 100%")
    assert not any(row.sample.answer in page.markup for row in label_sets.load(page.address["set"]).held_out)
    page.unfold("settings").set("Rule 1", "Does it mention Reply?")
    page = edit(Screen("prompts"), "judge")  # another tab has the unsaved edit
    assert re.search("Attempt 2 fixed 0, broke [1-9]", page.wait_for("Judge again").text)
    assert "Worse: it agrees with" in page.text
    assert "Cohen's kappa" in page.unfold("row-figures").text

    recipes.save_recipe(recipes.named_recipe("shop").replace(max_iterations=5), "shop", author="Bo")
    assert (
        "Bo has saved version 3 since, which changes max_iterations." in page.click("Keep this version").text
    )
    assert "Kept as shop@4." in page.click("Keep this version, as its version 4").text
    [chart] = page.unfold("versions").app.get("plotly_chart")
    assert [len(line["x"]) for line in json.loads(chart.proto.spec)["data"]] == [4]
    assert len(re.findall("fixed 0, broke [1-9]", page.text)) > 1

    page = Screen("prompts", recipe="shop@live").click("Roll back to version 1")
    assert "shop@live is version 1 again." in page.text and '"recipe": "shop@live"' in page.text


def test_decisions_become_a_set_and_say_what_could_pass_alone(endpoint):
    endpoint.judge = lambda seen: 4 if "Friday" in seen.draft or "hotline" in seen.draft else 5
    for question, answer, label, reason in house.rows(32):
        run = reflect(question, draft=answer, max_iterations=1)
        review(run.id, "approved" if label == "good" else "rejected", note=reason)
    house.teach(endpoint)
    page = Screen("review", view="Decisions").unfold("unattended")
    assert re.search("50% .* could pass without a person", page.text)
    improved(page.follow("32 new decisions: improve the critic")).click("Edit first").unfold("settings")
    assert "Does it mention" in page["Rule 2"].value and page.widgets("Discard edits")
    assert recipes.recipe_names() == list(recipes.presets())
    page.wait_for("Judge again")
    assert "new decisions: improve" not in page.go("review").text


def test_drafts_are_pinned_written_and_unpinned_with_no_run_stored(endpoint):
    reflect("Why?")
    page = Screen("prompts").click("Pin drafts")
    page.set("Question", "<i>How</i>?").set("Draft", "Like so.").click("Pin it")
    assert "Press Ctrl+Enter to judge these 2 drafts." in page.text and "<i>How</i>?" in page.text
    edit(page, "judge").wait_for("Attempt 1 passes 1 of 2 drafts.")
    edit(page, "write", writer="Be exact.").wait_for("Pin this new draft").click("Pin this new draft")
    assert endpoint.written[-1].text.startswith("Be exact.")
    assert len(label_sets.load(label_sets.PINNED).rows) == 3
    page.wait_for("Judge again").click("Unpin")
    assert (len(label_sets.load(label_sets.PINNED).rows), len(list_runs())) == (2, 1)


def test_a_version_is_imported_restored_and_offered_on_reflect(endpoint):
    first = recipes.save_recipe(Recipe(), "mine", "The start")
    reflect("Why?", recipe="mine")
    changed = first.to_yaml().replace("pass_mark: 75", "pass_mark: 90")
    page = Screen("prompts", recipe="mine").unfold("versions").upload({"mine.yaml": changed.encode()})
    assert "Imported as mine@2" in page.click("Import").text and "<ins>90" in page.markup

    page = Screen("prompts", recipe="mine@1", versions="true")
    assert len(page.app.page_link) == 1, "its one run is listed"
    assert "Version 1 is the latest again, as mine@3" in page.click("Restore version 1").text
    assert recipes.named_recipe("mine").pass_mark == 75

    assert "Just kept: mine@3" in page.go("reflect").set("Question", "How?").text
    assert "Just kept" not in page.click("Use it").text
    recipes.restore("mine@2")
    page.click("Reflect")
    assert wait_until(lambda: list_runs()[0].stop_reason and list_runs()[0]).recipe == "mine@4"


def test_a_kept_prompt_goes_to_reflect(endpoint):
    prompt = "{question} {response} Be stern. Say APPROVED."
    page = edit(Screen("prompts"), critique=prompt).click("Keep this version").click("Use on Reflect")
    page.set("Question", "How?").click("Reflect")
    assert wait_until(lambda: list_runs()[0].stop_reason and list_runs()[0]).recipe == "my-critic@1"
    assert recipes.named_recipe("my-critic").critics[0].prompt == prompt
