"""How much of what models write the arithmetic check reads, and how the checks grow with their input.

python -m benchmarks.checks sums FILE [--half first|second]   # JSON lines with `response` and `label`
python -m benchmarks.checks growth
"""

import argparse
import gc
import json
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from reflection.checks import kind_of
from reflection.checks.figures import as_reading, check_figures
from reflection.checks.sums import sums
from reflection.core.verdict import Passage
from reflection.evidence.documents.index import Library

USUAL_LINES, USUAL_PASSAGES = 20, 200  # about 500 and 12,000 words
_fresh = count(1)  # no two inputs are the same, so that no cache answers


def written_sums(file: Path, half: str | None) -> None:
    rows = list(enumerate(map(json.loads, file.read_text(encoding="utf-8").splitlines()), 1))
    rows = {None: rows, "first": rows[: len(rows) // 2], "second": rows[len(rows) // 2 :]}[half]
    for label in ("good", "bad"):
        chosen = [(number, row["response"]) for number, row in rows if row["label"] == label]
        found = [(number, one) for number, text in chosen for one in sums(text)]
        for number, one in found:
            if one.status != "right":
                print(f"  row {number}, {label}, {one.status}: {one.quote}", one.result and f"({one.result})")
        tally = Counter(one.status for _, one in found)
        flagged = len({number for number, one in found if one.status == "wrong"})
        print(
            f"{len(chosen)} {label} solutions, {sum(text.count('=') for _, text in chosen)} equals signs, "
            f"{len(found)} sums: {tally['right']} right, {tally['wrong']} flagged (in {flagged} solutions), "
            f"{tally['not checked']} not checked."
        )


def _draft(times: int) -> str:
    first = 1000 * next(_fresh)
    return "\n".join(
        f"- Plan {chr(65 + n % 26)} costs **${n}** a month from 3 March 2025, so 12 × ${n} = ${12 * n:,} a year. "
        "You have thirty days to leave it."
        for n in range(first, first + USUAL_LINES * times)
    )


def _figures(draft_times: int, document_times: int) -> Callable[[], object]:
    draft, file = _draft(draft_times), f"{next(_fresh)}.md"
    filler = "The customer keeps the receipt, and the shop answers in writing. " * 4
    passages = [
        Passage(
            file=file, number=n, text=f"Plan {n} costs ${n}.50 from 3 March 2025, for thirty days. {filler}"
        )
        for n in range(USUAL_PASSAGES * document_times)
    ]
    library = Library(passages)
    library.prepare()
    asked, likely = "What do the plans cost?", passages[:5]
    return lambda: as_reading(
        check_figures(draft, asked, passages, likely), draft, asked, likely, library.search
    )


def _check(kind: str, value: object) -> Callable[[int], Callable[[], object]]:
    def job(times: int) -> Callable[[], object]:
        draft = _draft(times)
        return lambda: kind_of(kind).measure(value, draft)

    return job


def _cost(job: Callable[[int], Callable[[], object]], times: int) -> tuple[float, int]:
    """The least processor time of five, and the peak of Python's memory."""
    seconds = []
    for _ in range(5):
        run, start = job(times), time.process_time()
        run()
        seconds.append(time.process_time() - start)
    run = job(times)
    gc.collect()  # empties Python's free lists, which would hide a small job's memory
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def growth() -> None:
    jobs: dict[str, Callable[[int], Callable[[], object]]] = {
        "figures, draft and documents": lambda times: _figures(times, times),
        "figures, documents": lambda times: _figures(1, times),
        "arithmetic": _check("arithmetic", True),
        "max_sentences": _check("max_sentences", 5),
        "exclude": _check("exclude", ["money back", "leave"]),
    }
    for name, job in jobs.items():
        (seconds, peak), (more_seconds, more_peak) = _cost(job, 1), _cost(job, 10)
        print(
            f"{name}: {seconds * 1000:.1f} ms and {peak / 1e6:.2f} MB; at ten times the input, "
            f"time × {more_seconds / seconds:.1f} and memory × {more_peak / peak:.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    reading = commands.add_parser("sums")
    reading.add_argument("file", type=Path)
    reading.add_argument("--half", choices=["first", "second"])
    commands.add_parser("growth")
    given = parser.parse_args()
    written_sums(given.file, given.half) if given.command == "sums" else growth()


if __name__ == "__main__":
    main()
