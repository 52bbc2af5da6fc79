"""The files of one run or collection, ready to search."""

import threading
from collections.abc import Iterable
from typing import Any

from reflection.core.verdict import Passage
from reflection.evidence.documents.search_terms import passage_terms, query_terms


class Library:
    def __init__(
        self, passages: Iterable[Passage] = (), data_files: Iterable[tuple[str, bytes]] = ()
    ) -> None:
        self.passages = tuple(passages)
        self.data_files = list(data_files)
        self._index: Any = None
        self._indexing = threading.Lock()

    def search(self, query: str, limit: int = 4) -> list[Passage]:
        """By BM25, best first; of equals, the earlier. A passage that shares no term is never returned."""
        terms = list(dict.fromkeys(query_terms(query)))
        if not terms or not self.passages or limit < 1:
            return []
        self.prepare()
        scores = self._index.get_scores(terms)
        best = (-scores).argsort(kind="stable")[:limit]
        return [self.passages[at] for at in best if scores[at] > 0]

    def prepare(self) -> None:
        """Builds the index now, which the first search would otherwise do."""
        with self._indexing:
            if self._index is None and self.passages:
                import bm25s

                index = bm25s.BM25()
                # A passage with no terms gets one that no query has: the mean length may not be zero.
                index.index([passage_terms(one.text) or [" "] for one in self.passages], show_progress=False)
                self._index = index
