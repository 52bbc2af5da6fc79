"""Records an example on the built-in model, for the app to show before any download.

python -m benchmarks.record NAME [TRIES]   run it, and print each try
python -m benchmarks.record NAME --keep ID   keep that try, with the count of this example's stored tries
python -m benchmarks.record experiment --keep ID   keep an experiment on one of the samples

An experiment to keep is run with the command, such as:
reflection experiment reflection/lab/experiments/samples/tight-briefs.csv --recipe checks-only --grade checks

Keep one REFLECTION_HOME for all tries, so that the count is whole.
"""

import json
import sys
import time

from reflection import reflect
from reflection.lab.experiments import samples, stored
from reflection.runs.archive import to_archive
from reflection.runs.run import Run
from reflection.service.runs import history, rivals
from reflection.service.runs.examples import Example, examples


def members(run_id: str) -> list[Run]:
    return [run for run, _ in rivals.watch(run_id)]


def attempt(example: Example) -> list[Run]:
    if not example.compare:
        return [reflect(example.question, recipe=example.recipe, draft=example.draft)]
    lead = rivals.start(example.question, rivals.apart(example.recipe), example.draft)
    while not all(run.stop_reason for run in members(lead)):
        time.sleep(1)
    return members(lead)


def keep_experiment(given: str) -> None:
    experiment = stored.get(given)
    tries = sum(other.name == experiment.name for other in stored.newest())
    kept = samples.RecordedExperiment(
        tries=tries, experiment=experiment, plan=experiment.plan(), cells=experiment.cells()
    )
    samples.RECORDING.write_text(kept.model_dump_json() + "\n", encoding="utf-8")


def keep(example: Example, run_id: str) -> None:
    count = sum(run.recipe == example.name and not run.parent for run in history.list_runs())
    kept = {"tries": count, "runs": list(map(to_archive, members(run_id)))}
    example.recording_path.write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")


def show(run: Run) -> None:
    print(run.recipe.name, run.id, run.stop_reason, f"{run.seconds:.0f} s", run.error or "")
    for draft in run.drafts:
        print(f"  {draft.text!r}")
        for verdict, finding in draft.open_findings:
            print(f"    {verdict.aspect} ({verdict.shown}): {finding.problem}", flush=True)


def main(name: str, tries: str = "1", run_id: str = "") -> None:
    if name == "experiment":
        keep_experiment(run_id)
    elif tries == "--keep":
        keep(examples()[name], run_id)
    else:
        for _ in range(int(tries)):
            for run in attempt(examples()[name]):
                show(run)


if __name__ == "__main__":
    main(*sys.argv[1:])
