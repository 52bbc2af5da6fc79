"""This product, a serial loop and a LangGraph graph, side by side on one scripted endpoint.

python -m benchmarks.speed [loop] [growth] [help] [screen]   all four by default; use an idle machine
"""

import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import slow_endpoint

CALL_SECONDS = 0.3
LIMIT = 6 * CALL_SECONDS  # three drafts and three rounds of critics, one after the other
ROUNDS = 5


async def _measure(contender: str, url: str, runs: int, at_once: int) -> dict[str, float]:
    from benchmarks import peers

    async with getattr(peers, contender)(url, Path(os.environ["REFLECTION_HOME"])) as job:
        await asyncio.gather(*(job("Warm up?") for _ in range(at_once)))
        questions, each = (f"Question {n}?" for n in range(runs)), []

        async def lane() -> None:
            for question in questions:
                began = time.perf_counter()
                await job(question)
                each.append(time.perf_counter() - began)

        began, processor = time.perf_counter(), time.process_time()
        await asyncio.gather(*(lane() for _ in range(at_once)))
    return {
        "total": time.perf_counter() - began,
        "median": median(each),
        "processor": (time.process_time() - processor) / runs,
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }


def measure(contender: str, url: str, runs: int, at_once: int) -> dict[str, float]:
    """In a process and a data folder of its own, after one warm-up run in each lane."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.speed", "--one", contender, url, str(runs), str(at_once)]
        output = subprocess.check_output(command, env={**os.environ, "REFLECTION_HOME": folder})
    return dict(json.loads(output))


def loop() -> None:
    with slow_endpoint.running(CALL_SECONDS) as url:
        _compare("One run", url, 5, 1)
        print(f"One run, over the limit: serial {measure('serial', url, 5, 1)['median'] / LIMIT:.3f}")
        _compare("160 runs, 16 at once", url, 160, 16)


def _compare(title: str, url: str, runs: int, at_once: int) -> None:
    """The two take turns, as a shared machine's speed drifts by more than the gap between them."""
    names = ("ours", "langgraph")
    rounds = [{name: measure(name, url, runs, at_once) for name in names} for _ in range(ROUNDS)]
    for name in names:
        taken = [one[name] for one in rounds]
        ratios = [(t["median"] if at_once == 1 else t["total"] * at_once / runs) / LIMIT for t in taken]
        print(
            f"{title}, over the limit: {name} {median(ratios):.3f} "
            f"(rounds: {', '.join(f'{ratio:.3f}' for ratio in ratios)}; "
            f"{1000 * median(t['processor'] for t in taken):.0f} ms of CPU a run)",
            flush=True,
        )


def growth() -> None:
    with slow_endpoint.running(CALL_SECONDS) as url:
        few, many = (measure("ours", url, runs, 16) for runs in (32, 320))
    print(
        f"320 runs over 32: time {many['total'] / few['total']:.2f}, memory {many['memory'] / few['memory']:.2f}"
    )


def help_time() -> None:
    def seconds(*arguments: str) -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - began

    ours, peer = (
        median(seconds(*a) for _ in range(9))
        for a in (("-m", "reflection", "--help"), ("-c", "import typer"))
    )
    print(f"reflection --help: {ours:.2f} s, {ours / peer:.2f} times a bare import of typer")


def screen() -> None:
    from benchmarks import playground, screen

    screen.main()
    playground.main()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(asyncio.run(_measure(sys.argv[2], sys.argv[3], int(sys.argv[4]), int(sys.argv[5])))))
    else:
        parts = {"loop": loop, "growth": growth, "help": help_time, "screen": screen}
        for part in sys.argv[1:] or parts:
            parts[part]()
