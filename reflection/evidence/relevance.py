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
    holders = Counter(chain.from_iterable(theirs.values()))

    def fit(passage: Passage) -> float:
        shared = ours.keys() & theirs[passage].keys()
        return sum(
            ours[t] * theirs[passage][t] * math.log(2 + len(theirs) / holders[t]) for t in sorted(shared)
        )

    has_figure = any(map(str.isdigit, statement))
    with_figures = [one for one in theirs if has_figure and fit(one) and any(map(str.isdigit, one.text))]
    return max(with_figures or theirs, key=fit, default=None)


def _weights(text: str) -> dict[str, float]:
    weights: dict[str, float] = {}
    for start, end in sentence_spans(text):
        for place, term in enumerate((t for t in query_terms(text[start:end]) if not t[0].isdigit()), 1):
            weights[term] = max(weights.get(term, 0), 1 + 1 / place)
    return weights
