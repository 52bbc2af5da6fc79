"""Does reflection help? One command for each figure in docs/measurements/does-reflection-help.md.

python -m benchmarks.quality WORK [FILE] [--base-url URL] [--model NAME] [--recipe NAME]

Each data set has records for tuning (--tune), and others for measuring. `fit` uses only the first kind.
"""

import argparse
import asyncio
import sys
from pathlib import Path

from benchmarks.quality import (
    calculations,
    fit,
    judges,
    kept,
    loops,
    open_requests,
    own_prompts,
    plain,
    problems,
    summedits,
)
from reflection import Recipe
from reflection.errors import ReflectionError
from reflection.render.story import model_name
from reflection.service.runs.start import recipe_from_arguments

TUNING_RECORDS = {
    "commongen": 15,
    "ifeval": 32,
    "gsm8k": 50,
    "gsm8k-opinion": 50,
    "calculations": 50,
    "llmbar": 30,
}
OWN_ROWS = {
    "plain": plain.judge,
    "plain-loop": plain.loop,
    "parts": plain.judge,
    "own-prompts": own_prompts.judge,
    "open": open_requests.measure,
    "open-resampled": open_requests.against_resampling,
}
WITH_KEPT_REPLIES = {
    **OWN_ROWS,
    "summedits": summedits.measure,
    "llmbar": judges.pairs,
    "calculations": calculations.measure,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    parser.add_argument("work", choices=["fit", *WITH_KEPT_REPLIES, *loops.WORK])
    parser.add_argument(
        "file", nargs="?", type=Path, help="the data set, as JSONL; for fit, SummEdits or none"
    )
    parser.add_argument("--base-url", help="by default the environment's endpoint, or the built-in model")
    parser.add_argument("--model")
    parser.add_argument("--recipe", action="append", help="the settings to use; repeat it to compare")
    parser.add_argument("--tune", action="store_true", help="use the tuning records")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many problems at the start")
    parser.add_argument("--limit", type=int, help="use only this many problems")
    parser.add_argument(
        "--kept", type=Path, default=kept.FOLDER, help="the folder of kept replies; an empty one asks afresh"
    )
    parser.add_argument("--concurrency", type=int, default=4)
    parser.add_argument("--no-baseline", action="store_true", help="leave out best-of-n")
    given = parser.parse_args()
    needs_file = given.file or given.work not in ("fit", *OWN_ROWS)
    if needs_file and not (given.file and given.file.is_file()):
        parser.error(f"{given.work} needs the path of its data set")
    return given


def chosen_records(given: argparse.Namespace) -> list[problems.Record]:
    tune = given.tune or given.work == "fit"
    if given.work in OWN_ROWS:
        rows = "" if given.work.startswith("plain") else given.work.partition("-")[0] + "-"
        return plain.rows(rows + ("tune" if tune else "measure"))
    records = problems.records(given.file)
    if given.work in ("summedits", "fit"):
        return [record for record in records if record["split"] == ("evaluation" if tune else "test")]
    split = TUNING_RECORDS[given.work]
    return records[:split] if tune else records[split:]


def kept_replies(given: argparse.Namespace, recipe: Recipe) -> kept.Kept:
    model = recipe.completed().critic.model or "unnamed"
    return kept.Kept(given.kept / f"{model_name(model)}.jsonl")


async def judge(given: argparse.Namespace, recipe: Recipe) -> None:
    recipe = recipe.completed()
    model = recipe.critic.model or "unnamed"
    replies = kept_replies(given, recipe)
    print(f"{recipe.label}, judged by {model}:")
    if given.work != "fit":
        records = chosen_records(given)[given.skip :][: given.limit]
        print("\n".join(await WITH_KEPT_REPLIES[given.work](replies, recipe, records)))
    elif given.file:
        fit.save(model, await fit.claims_threshold(replies, recipe, chosen_records(given)))
    else:
        fit.save(model, await fit.questions_thresholds(replies, recipe))


def main() -> None:
    given = arguments()
    recipes = [
        recipe_from_arguments(name, given.base_url, None, model=given.model)[0]
        for name in given.recipe or [None]
    ]
    if given.work not in loops.WORK:
        for recipe in recipes:
            asyncio.run(judge(given, recipe))
        return
    as_rows, set_up = loops.WORK[given.work]
    rows = [row for record in chosen_records(given) for row in as_rows(record)][given.skip :][: given.limit]
    baselines = ["first"] if given.no_baseline else ["first", "best-of-n"]
    replies, recipes = kept_replies(given, recipes[0]), list(map(set_up, recipes))
    print("\n".join(loops.compare(replies, given.work, rows, recipes, baselines, given.concurrency)))


if __name__ == "__main__":
    try:
        main()
    except ReflectionError as error:
        sys.exit(str(error))
