import pytest

from reflection import BadInput, Recipe
from reflection.service.recipes import find_recipe, presets, save_recipe
from reflection.service.runs.examples import examples

RICH = Recipe(
    name="mine",
    critics=[
        {"ensemble": {"size": 1, "personas": {"변호사": "엄격하게"}}},
        {"constitution": {"principles": ["fair"]}},
    ],
    checks=[{"include": ["no", "007"]}, {"regex": r"^\d{2}"}, {"json": {"const": None}}],
    writer_prompt="Two\n  lines {question}\n",
    pass_mark=0,
    budget={"cost": 0.5},
)


@pytest.mark.parametrize("recipe", [RICH, *presets().values(), *(e.recipe for e in examples().values())])
def test_yaml_round_trip(recipe):
    recipe.save("r.yaml")
    assert find_recipe("r.yaml") == recipe


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(tmp_path, encoding):
    (tmp_path / "r.yaml").write_bytes(RICH.to_yaml().replace("\n", "\r\n").encode(encoding))
    assert Recipe.load("r.yaml") == RICH


def test_a_saved_recipe_is_found_by_name_and_the_latest_counts():
    save_recipe(RICH, "support")
    save_recipe(RICH.replace(max_iterations=7), "support")
    assert find_recipe("support").to_yaml() == RICH.replace(name="support", max_iterations=7).to_yaml()


def test_a_critic_named_again_keeps_its_settings():
    assert RICH.replace(critics=["ensemble"]).critics == RICH.critics[:1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("critics: [a", "not valid YAML"),
        ("", "mapping of settings"),
        ("max_iteration: 2", "did you mean “max_iterations”"),
        ("api_key: sk-secret", "no setting “api_key”"),
        ("writer: {endpoint: 'https://me:sk-secret@host/v1'}", "no password"),
        ("format: 2", "newer"),
        ("critics: [aspects, aspects]", "twice"),
        ("critics: [{aspects: []}]", "1 to 30"),
        ("critics: [{ensemble: {size: 4}}]", "3 personas"),
        ("critics: [{aspects: {observe: true}}]", "more than observe"),
        ("pass_mark: .nan", "pass_mark"),
        ("checks: [json=/etc/passwd]", "not valid JSON"),
        ("name: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_bad_recipe_names_its_fault(text, cause):
    with pytest.raises(BadInput, match=cause) as error:
        Recipe.from_yaml(text)
    assert "sk-secret" not in str(error.value)
    assert "\n" not in str(error.value)


def test_yaml_terms_stay_as_typed():
    recipe = Recipe.from_yaml("""
        name: 007
        model: 3.10
        pass_mark: 62.50
        lessons: yes
        writer: {temperature: 0, max_tokens: 1_000}
        checks:
          include: [4.50, 007, 12:30, no, 2025-03-14, 1e3, 0x1F, null, +44, 7]
          exclude: 1.10
          min_uses: {007: 2, on: 1}
          ends_with: No
          arithmetic: yes
          json: {minimum: 0.50, enum: [1, true]}
    """)
    assert {check.kind: check.value for check in recipe.critics[0].checks} == {
        "include": ["4.50", "007", "12:30", "no", "2025-03-14", "1e3", "0x1F", "null", "+44", "7"],
        "exclude": ["1.10"],
        "min_uses": {"007": 2, "on": 1},
        "ends_with": "No",
        "arithmetic": True,
        "json": {"minimum": 0.5, "enum": [1, True]},
    }
    assert (recipe.name, recipe.pass_mark, recipe.lessons) == ("007", 62.5, True)
    assert (recipe.writer.model, recipe.writer.temperature, recipe.writer.max_tokens) == ("3.10", 0, 1000)
    assert Recipe.from_yaml(recipe.to_yaml()) == recipe


def test_a_repeated_yaml_key_is_refused_and_a_merge_is_not():
    with pytest.raises(BadInput, match="“exclude” twice, at lines 2 and 3"):
        Recipe.from_yaml("checks:\n  exclude: a\n  exclude: b")
    merged = Recipe.from_yaml("writer: &w {model: a, temperature: 1}\ncritic: {<<: *w, model: b}")
    assert (merged.critic.model, merged.critic.temperature) == ("b", 1)
