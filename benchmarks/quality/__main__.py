"""Does reflection help? One command for each row of the table in docs/does-reflection-help.md.

python -m benchmarks.quality WORK [FILE] [--base-url URL] [--model NAME] [--recipe NAME]

The first records of each file are for tuning (--tune), and the others for measuring.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.quality import judges, loops, problems
from reflection.errors import ReflectionError
from reflection.service.runs.start import recipe_from_arguments

TUNING_RECORDS = {"commongen": 15, "ifeval": 32, "gsm8k": 50, "gsm8k-opinion": 50, "llmbar": 30}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    parser.add_argument("work", choices=[*TUNING_RECORDS, "faults"])
    parser.add_argument("file", nargs="?", type=Path, help="the data set, as JSONL; faults brings its own")
    parser.add_argument("--base-url", help="by default the environment's endpoint, or the built-in model")
    parser.add_argument("--model")
    parser.add_argument(
        "--recipe", action="append", help="all settings but the critics; repeat it to compare"
    )
    parser.add_argument("--tune", action="store_true", help="use the tuning records")
    parser.add_argument("--limit", type=int, help="use only this many problems")
    parser.add_argument("--concurrency", type=int, default=4)
    parser.add_argument("--no-baseline", action="store_true", help="leave out best-of-n")
    parser.add_argument("--resume", metavar="ID", help="go on with an experiment, or print its figures again")
    given = parser.parse_args()
    if given.work != "faults" and not given.resume and not (given.file and given.file.is_file()):
        parser.error(f"{given.work} needs the path of its data set")
    return given


def main() -> None:
    given = arguments()
    if given.resume:
        return loops.finish(given.resume)
    recipes = [
        recipe_from_arguments(name, given.base_url, None, model=given.model)[0]
        for name in given.recipe or [None]
    ]
    if given.work == "faults":
        return judges.faults(recipes, "tune" if given.tune else "measure", given.limit)
    records, split = problems.records(given.file), TUNING_RECORDS[given.work]
    records = records[:split] if given.tune else records[split:]
    if given.work == "llmbar":
        return judges.pairs(recipes, records[: given.limit])
    as_rows, set_up = loops.WORK[given.work]
    rows = [row for record in records for row in as_rows(record)][: given.limit]
    baselines = ["first"] if given.no_baseline else ["first", "best-of-n"]
    return loops.finish(
        loops.start(given.work, rows, list(map(set_up, recipes)), baselines, given.concurrency)
    )


if __name__ == "__main__":
    try:
        main()
    except ReflectionError as error:
        sys.exit(str(error))
