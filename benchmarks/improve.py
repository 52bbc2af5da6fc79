"""Held-out agreement before, after learning rules, and after GEPA with the tokens that the rules took.

python -m benchmarks.improve FILE [--recipe NAME] [--limit N] [--budget TOKENS] [--method rules]

It calls the environment's endpoint, or the built-in model. Replies are kept in the data folder, so the time
that it prints is a true one only for a new REFLECTION_HOME.
"""

import argparse
import time
from pathlib import Path

from reflection.cli.table_files import TableFile
from reflection.lab.tuning.improving.job import Improvement, improve
from reflection.lab.tuning.improving.plan import METHODS, ImprovePlan, make_plan
from reflection.lab.tuning.improving.search import SearchProgress
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.labels import label_sets
from reflection.service.jobs import engine
from reflection.service.permissions import PROGRAM
from reflection.service.recipes import find_recipe


def measured(plan: ImprovePlan) -> Improvement:
    cached_judge, began = CachedJudge(PROGRAM), time.monotonic()
    result = engine.call(improve(plan, cached_judge, SearchProgress()))
    minutes, paid = (time.monotonic() - began) / 60, cached_judge.paid
    print(f"\n{METHODS[plan.method]}:", *result.lines(), sep="\n")
    print(f"{minutes:.1f} minutes, {paid.calls} new calls; the search took {result.search_tokens:,} tokens.")
    return result


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.improve", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--recipe")
    parser.add_argument("--limit", type=int, help="use only the first rows")
    parser.add_argument("--budget", type=int, help="tokens for the search for rules")
    parser.add_argument("--method", choices=["rules"], help="leave out GEPA")
    given = parser.parse_args()
    labelled, _ = TableFile(given.file, None, None).labels(None, given.limit)
    rows, recipe = label_sets.split(labelled), find_recipe(given.recipe)
    plan = make_plan(recipe, rows, PROGRAM, budget=given.budget)
    print(f"{given.file.name}: {len(plan.tuning)} rows to learn from, and {len(plan.held_out)} held out.")
    rules = measured(plan)
    if not given.method:
        measured(make_plan(recipe, rows, PROGRAM, method="rewrite", budget=rules.search_tokens))


if __name__ == "__main__":
    main()
