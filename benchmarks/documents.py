"""python -m benchmarks.documents [growth | peer]

growth: time and memory for each format, at a usual size and at ten times that.
peer: index and search a 2,000-page PDF, beside pypdf with rank-bm25.
"""

import io
import multiprocessing
import os
import random
import re
import resource
import statistics
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import accumulate

from pypdf import PdfReader
from rank_bm25 import BM25Okapi

from reflection.service.knowledge import collections
from tests.support.sample_files import pdf, word_xml

PAGES = 2000
QUERIES = 50
USUAL_SECTIONS = 1000  # 0.4 MB as Markdown
TRIES = 3  # the quickest counts, as other work on the machine only adds time
FORMATS = ("txt", "md", "html", "docx", "pdf")

Search = Callable[[str], object]


def corpus() -> tuple[bytes, list[str]]:
    """Pages of 480 made-up words, whose frequencies follow Zipf's law, and queries of 12."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghijklmnoprstu", k=rng.randint(2, 9))) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def sentence() -> str:
        return " ".join(rng.choices(vocabulary, cum_weights=weights, k=12)).capitalize() + "."

    def paragraph() -> str:
        return textwrap.fill(" ".join(sentence() for _ in range(5)), 95)

    pages = ["\n".join(paragraph() for _ in range(8)) for _ in range(PAGES)]
    return pdf(pages), [sentence() for _ in range(QUERIES)]


def ours(data: bytes) -> Search:
    if problems := collections.add_files("Benchmark", [("manual.pdf", data)]):
        raise SystemExit(problems[0])
    return collections.open_collection("Benchmark").search


def peer(data: bytes) -> Search:
    def tokens(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower())

    pages = [tokens(page.extract_text()) for page in PdfReader(io.BytesIO(data)).pages]
    chunks = [page[start : start + 80] for page in pages for start in range(0, len(page), 80)]
    index = BM25Okapi(chunks)
    return lambda query: index.get_top_n(tokens(query), chunks, 4)


def measure(build: Callable[[bytes], Search], data: bytes, queries: list[str]) -> list[float]:
    started = time.perf_counter()
    search = build(data)
    indexing = time.perf_counter() - started
    times = []
    for query in queries:
        started = time.perf_counter()
        search(query)
        times.append(1000 * (time.perf_counter() - started))
    return [indexing, statistics.median(times), max(times)]


def document(kind: str, sections: int) -> bytes:
    """Each section is a heading, a paragraph with bold text and a power, two list items and a small table."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghijklmnoprstu", k=rng.randint(2, 9))) for _ in range(5000)]

    def words(count: int) -> str:
        return " ".join(rng.choices(vocabulary, k=count))

    def section() -> str:
        title, prose, items = words(3).title(), words(26).capitalize(), [words(5), words(5)]
        rows = [["Item", "Days", "Fee"], *([words(1), "14", f"${rng.randint(1, 99)}"] for _ in range(3))]
        if kind == "md":
            table = [f"| {' | '.join(row)} |" for row in (rows[0], ["-"] * 3, *rows[1:])]
            lines = [
                f"## {title}\n",
                f"{prose} **10**<sup>6</sup>.\n",
                *(f"1. {one}" for one in items),
                "",
                *table,
            ]
            return "\n".join(lines) + "\n\n"
        if kind == "html":
            cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
            listed = f"<ol><li>{'<li>'.join(items)}</ol>"
            return f"<h2>{title}</h2><p>{prose} <b>10</b><sup>6</sup>.{listed}<table>{cells}</table>"
        if kind == "docx":
            line = "<p><r><t>{}</t></r></p>".format
            power = '<r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>'
            cells = "".join(f"<tr>{''.join(f'<tc>{line(cell)}</tc>' for cell in row)}</tr>" for row in rows)
            return f"{line(title)}<p><r><t>{prose} 10</t></r>{power}</p>{''.join(map(line, items))}<tbl>{cells}</tbl>"
        return "\n".join([title, textwrap.fill(f"{prose}.", 95), *items, *map("   ".join, rows), "\n"])

    parts = [section() for _ in range(sections)]
    if kind == "pdf":
        return pdf(["".join(parts[at : at + 4]) for at in range(0, sections, 4)])
    return word_xml("".join(parts)) if kind == "docx" else "".join(parts).encode()


def cost(kind: str, warm_up: bytes, data: bytes) -> tuple[float, float]:
    """Processor seconds and added megabytes at the peak, from bytes to a ready index. Needs a new process."""

    def load(name: str, content: bytes) -> tuple[float, float]:
        if problems := collections.add_files(name, [(f"a.{kind}", content)]):
            raise SystemExit(problems[0])
        collections.open_collection(name)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.process_time(), peak / (2**20 if sys.platform == "darwin" else 2**10)

    with new_home():
        before, after = load("Warm-up", warm_up), load("Benchmark", data)
    return after[0] - before[0], after[1] - before[1]


def growth() -> None:
    print(
        f"{'':6}"
        + "".join(f"{name:>10}{'at 10x':>8}{'ratio':>7}" for name in ("file, MB", "time, s", "peak, MB"))
    )
    for kind in FORMATS:
        figures = []
        for sections in (USUAL_SECTIONS, 10 * USUAL_SECTIONS):
            data = document(kind, sections)
            with ProcessPoolExecutor(
                1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1
            ) as pool:
                tries = [pool.submit(cost, kind, document(kind, 1), data).result() for _ in range(TRIES)]
            figures.append((len(data) / 1e6, *min(tries)))
        pairs = zip(*figures, strict=True)
        print(
            f"{kind:6}" + "".join(f"{usual:10.2f}{large:8.2f}{large / usual:7.1f}" for usual, large in pairs),
            flush=True,
        )


@contextmanager
def new_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["REFLECTION_HOME"] = folder
        os.environ.pop("REFLECTION_DATABASE_URL", None)
        yield


def beside_peer() -> None:
    data, queries = corpus()
    with new_home():
        figures = measure(ours, data, queries), measure(peer, data, queries)
        print(f"{PAGES:,} pages, {len(collections.open_collection('Benchmark').passages):,} passages")
    print(f"{'':20}{'ours':>9}{'peer':>9}{'ratio':>9}")
    for name, own, theirs in zip(
        ("index, s", "median search, ms", "slowest search, ms"), *figures, strict=True
    ):
        print(f"{name:20}{own:9.1f}{theirs:9.1f}{own / theirs:9.2f}")


if __name__ == "__main__":
    for name, part in (("growth", growth), ("peer", beside_peer)):
        if sys.argv[1:] in ([], [name]):
            part()
