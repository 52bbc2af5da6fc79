import pytest

from reflection import Recipe, reflect
from reflection.core import prompts
from reflection.core.events import Noted
from reflection.recipes import placeholders
from reflection.service.runs.follow_up import fork


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{respnse}", "did you mean {response}?"),
        ("{Response}", "did you mean {response}?"),
        ("{ response }", "did you mean {response}?"),
        ("｛response｝", "did you mean {response}?"),
        ("{답변}", "did you mean {response}?"),
        ("{{ response | trim }}", "did you mean {response}?"),
        ("{{item.output}}", "did you mean {response}?"),
        ("${answer}", "did you mean {response}?"),
        ("$response", "did you mean {response}?"),
        ("%(response)s", "did you mean {response}?"),
        ("{response} {persona}", "does not apply here"),
        ("{response} {tone}", "not a placeholder"),
        ("Judge it.", "There is no {response}"),
    ],
)
def test_a_placeholder_warning(text, said):
    [warning] = placeholders.warnings("{question} " + text, prompts.DRAFT, prompts.DRAFT)
    assert said in warning


def test_sound_prompts_get_no_warning():
    assert (
        placeholders.warnings(
            r'{question} {"a": {response}} {"score": 1} \d{2} \frac{a}{b} $5 $HOME',
            prompts.DRAFT,
            prompts.DRAFT,
        )
        == []
    )
    for name in prompts.templates():
        assert placeholders.template_warnings(name, Recipe().template(name)) == []
        assert placeholders.template_warnings(name, Recipe(brief=True).template(name)) == []


@pytest.mark.parametrize("spelling", ["{{ NAME }}", "{{NAME}}", "{{{NAME}}}", "${NAME}"])
def test_every_spelling_is_filled_in_one_pass(endpoint, spelling):
    question, response, critique = (spelling.replace("NAME", n) for n in (*prompts.DRAFT, "critique"))
    endpoint.drafts = [f"has {question}", "fine"]
    endpoint.judge = lambda seen: "APPROVED" if "fine" in seen.text else "Vague."
    run = reflect(
        "Why?",
        writer_prompt=f"Say: {question}",
        critique_prompt=f"{question} / {response} APPROVED?",
        refine_prompt=f"{response} + {critique}",
        revise="redraft",
    )
    assert [seen.text for seen in endpoint.written] == ["Say: Why?", f"has {question} + - Vague."]
    assert endpoint.judged[0].text == f"Why? / has {question} APPROVED?"
    assert (run.recipe.revise, run.all(Noted)) == ("edit", [])
    assert Recipe(critics=[{"ensemble": {"synthesis_prompt": critique}}], templates={"judge": response})


def test_an_unknown_placeholder_is_noted_on_the_run_and_its_fork(endpoint):
    run = reflect("Why?", recipe=Recipe(templates={"edit": "{feedback}"}), writer_prompt="Be {{ tone }}.")
    notes = [note.text for note in run.all(Noted)]
    assert notes == [
        "In the edit template, {feedback} is sent as it stands: did you mean {critique}?",
        "In the writer prompt, {{ tone }} is sent as it stands: it is not a placeholder. This text takes {question}.",
    ]
    assert [note.text for note in fork(run, 1).all(Noted)] == notes


@pytest.mark.parametrize("command", [("ask", "Why?"), ("experiment", "rows.txt", "--dry-run")])
def test_the_commands_warn_on_stderr(endpoint, cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.txt").write_text("Why?\nHow?\n")
    (tmp_path / "refine.txt").write_text("{{ draft }} {critique}")
    status, _, said = cli(*command, "--refine-prompt", "refine.txt")
    assert status == 0 and "{{ draft }} is sent as it stands" in said
