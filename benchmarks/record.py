"""Records an example on the built-in model, for the app to show before any download.

python -m benchmarks.record NAME TRIES   run it, and print each try
python -m benchmarks.record NAME --keep ID   keep that try, with the count of this example's stored runs

Use a fresh REFLECTION_HOME, so that the count is of the tries alone.
"""

import json
import sys

from reflection import reflect
from reflection.core.archive import to_archive
from reflection.service.runs import history
from reflection.service.runs.examples import examples, recording_path


def main(name: str, *arguments: str) -> None:
    example = next(example for example in examples(True).values() if example.name == name)
    if arguments[0] == "--keep":
        tries = sum(run.recipe == name for run in history.list_runs())
        kept = {"tries": tries, "run": to_archive(history.get_run(arguments[1]))}
        recording_path(name).write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")
        return
    for _ in range(int(arguments[0])):
        run = reflect(example.question, recipe=example.recipe)
        print(name, run.id, run.stop_reason, run.error or "")
        for draft in run.drafts:
            print(f"  {draft.text!r}\n    {[f'{v.aspect}: {v.shown}' for v in draft.verdicts]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
