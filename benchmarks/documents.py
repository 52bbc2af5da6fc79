"""Index and search a 2,000-page PDF, beside pypdf with rank-bm25: python -m benchmarks.documents"""

import io
import os
import random
import re
import statistics
import tempfile
import textwrap
import time
from collections.abc import Callable
from itertools import accumulate

from pypdf import PdfReader
from rank_bm25 import BM25Okapi

from reflection.service.knowledge import collections
from tests.support.sample_files import pdf

PAGES = 2000
QUERIES = 50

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


def main() -> None:
    data, queries = corpus()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["REFLECTION_HOME"] = folder
        os.environ.pop("REFLECTION_DATABASE_URL", None)
        figures = measure(ours, data, queries), measure(peer, data, queries)
        print(f"{PAGES:,} pages, {collections.open_collection('Benchmark').passage_count:,} passages")
    print(f"{'':20}{'ours':>9}{'peer':>9}{'ratio':>9}")
    for name, own, theirs in zip(
        ("index, s", "median search, ms", "slowest search, ms"), *figures, strict=True
    ):
        print(f"{name:20}{own:9.1f}{theirs:9.1f}{own / theirs:9.2f}")


if __name__ == "__main__":
    main()
