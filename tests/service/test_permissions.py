"""Every way to start or store a recipe asks the one service who may use which model."""

import pytest

from reflection import BadInput, Recipe
from reflection.lab import uploads
from reflection.lab.datasets import Row
from reflection.lab.experiments.plan import make_plan
from reflection.service import recipes
from reflection.service.permissions import ADMIN, MEMBER
from reflection.service.runs.start import new_run
from reflection.tables import read_table

WAYS = {
    "run": lambda recipe, rights: new_run("Why?", recipe, rights=rights),
    "save": lambda recipe, rights: recipes.save_recipe(recipe, "mine", rights=rights),
    "experiment": lambda recipe, rights: make_plan([Row("Why?")], [recipe], rights=rights),
    "upload": lambda recipe, rights: uploads.start(
        read_table(b"question\nWhy?\n", "a.csv"), "a.csv", recipe, question="question", rights=rights
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_only_an_admin_names_an_address(way, endpoint, other_endpoint):
    recipe = Recipe(writer={"endpoint": other_endpoint.url, "model": "scripted"})
    with pytest.raises(BadInput, match="Only an admin"):
        WAYS[way](recipe, MEMBER)
    assert WAYS[way](recipe, ADMIN)
    assert WAYS[way](Recipe(), MEMBER)
