"""Which passages bear on a task, and which one is about a statement."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from reflection.core.task import Task
from reflection.core.verdict import Passage
from reflection.evidence.documents.search_terms import query_terms
from reflection.text.words import sentence_spans

Search = Callable[[str, int], Sequence[Passage]]
_RECENT_TURNS = (0, 2, 8)


def for_task(task: Task, search: Search, limit: int) -> list[Passage]:
    """The best for the question alone and for its conversation, by turns: “Yes please” names no subject."""
    turns = [message["content"] for message in reversed(task.messages) if message["role"] != "system"]
    queries = dict.fromkeys("\n".join([task.question, *turns[:count]]) for count in _RECENT_TURNS)
    found = chain.from_iterable(zip_longest(*(search(query, limit) for query in queries)))
    return list(dict.fromkeys(filter(None, found)))[:limit]


def most_about(statement: str, passages: Sequence[Passage]) -> Passage | None:
    """A shared word counts for more the rarer it is, and the earlier in both sentences, where subjects stand."""
    ours, theirs = _weights(statement), {passage: _weights(passage.text) for passage in passages}
    if any(map(str.isdigit, statement)):  # only a passage with a figure can correct one
        theirs = {
            p: t for p, t in theirs.items() if t.keys() & ours.keys() and any(map(str.isdigit, p.text))
        } or theirs
    holders = Counter(chain.from_iterable(theirs.values()))

    def fit(passage: Passage) -> float:
        shared = ours.keys() & theirs[passage].keys()
        return sum(
            ours[t] * theirs[passage][t] * math.log(2 + len(theirs) / holders[t]) for t in sorted(shared)
        )

    return max(theirs, key=fit, default=None)


def _weights(text: str) -> dict[str, float]:
    weights: dict[str, float] = {}
    for start, end in sentence_spans(text):
        for place, term in enumerate((t for t in query_terms(text[start:end]) if not t[0].isdigit()), 1):
            weights[term] = max(weights.get(term, 0), 1 + 1 / place)
    return weights
