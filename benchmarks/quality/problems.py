"""Public data sets as rows for an experiment."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reflection.lab.datasets import Row
from reflection.lab.statistics import percent, rate
from reflection.text.words import words

CONCEPTS = 8
Record = dict[str, Any]


def records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def share(count: int, total: int) -> str:
    return f"{percent(rate(count, total))}, {count} of {total}"


def commongen(record: Record) -> list[Row]:
    """A concept counts with any ending, so that “pulls” and “pulled” use “pull”."""
    concepts = record["concepts"]
    sets = [concepts[start : start + CONCEPTS] for start in range(0, len(concepts) - CONCEPTS + 1, CONCEPTS)]
    return [
        Row(
            f"Write a very short story that uses all of these words: {', '.join(chosen)}.",
            checks=json.dumps({"include": [f"{word}*" for word in chosen]}),
        )
        for chosen in sets
    ]


def uses_every_concept(row: Row, answer: str) -> bool:
    """Stricter than the loop's check, which takes “pitcher” for “pit”: only a regular ending counts."""
    used = {word.casefold().removesuffix("'s") for word in words(answer)}
    return all(used & _forms(term.removesuffix("*")) for term in json.loads(row.checks or "{}")["include"])


def _forms(word: str) -> set[str]:
    stems = (word, word + word[-1], word.removesuffix("e"), word.removesuffix("y") + "i")
    return {word, f"{word}s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing")}


def ifeval(record: Record) -> list[Row]:
    """Rows that ask for JSON are left out: IFEval allows a code fence around it, and the json check does not."""
    if any(name.endswith("json_format") for name in record["instruction_id_list"]):
        return []
    constraints = zip(record["instruction_id_list"], record["kwargs"], strict=True)
    checks = [_CONSTRAINTS[name.partition(":")[2]](given) for name, given in constraints]
    return [Row(record["prompt"], checks=json.dumps(checks))]


def gsm8k(record: Record) -> list[Row]:
    return [Row(record["question"], expected=record["answer"])]


def _bound(given: Record, what: str, number: int, term: str | None = None) -> Record:
    kind, limit = (f"min_{what}", number) if given["relation"] == "at least" else (f"max_{what}", number - 1)
    if term is None:
        return {kind: limit}
    return {kind: {f"{term}*": limit}} if limit else {"exclude": [f"{term}*"]}


_CONSTRAINTS: dict[str, Callable[[Record], Record]] = {
    "forbidden_words": lambda given: {"exclude": given["forbidden_words"]},
    "existence": lambda given: {"include": [f"{word}*" for word in given["keywords"]]},
    "frequency": lambda given: _bound(given, "uses", given["frequency"], given["keyword"]),
    "number_sentences": lambda given: _bound(given, "sentences", given["num_sentences"]),
    "number_words": lambda given: _bound(given, "words", given["num_words"]),
    "number_bullet_lists": lambda given: {"bullets": given["num_bullets"]},
    "no_comma": lambda _: {"exclude_chars": ","},
    "end_checker": lambda given: {"ends_with": given["end_phrase"]},
    "quotation": lambda _: {"starts_with": '"', "ends_with": '"'},
    "english_capital": lambda _: {"case": "upper"},
    "english_lowercase": lambda _: {"case": "lower"},
    "postscript": lambda given: {"include": [given["postscript_marker"]]},
    "title": lambda _: {"regex": "(?#a title in double angle brackets, like <<Title>>)<<[^\\n]+>>"},
}
