"""Which of the old blocks or lines each new one is, though it was edited or moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from reflection.text.words import is_word, words

_ALIKE = 0.5  # the share of words that an edit keeps
_MOST_COMPARED = 40_000


class Aligned(NamedTuple):
    """A moved item comes twice: with no `new` at the place that it left, and with both where it went."""

    old: int | None
    new: int | None
    moved: bool = False


def align(old: Sequence[str], new: Sequence[str]) -> list[Aligned]:
    keys = _as_before(old, new)
    gaps = list(_gaps(old, keys))
    left: defaultdict[str, deque[int]] = defaultdict(deque)
    for i in (i for olds, _, _ in gaps for i in olds if is_word(old[i])):
        left[old[i]].append(i)
    origins = {j: left[keys[j]].popleft() for _, news, _ in gaps for j in news if left[keys[j]]}
    moved, pairs = set(origins.values()), []
    for olds, news, same in gaps:
        pairs += [Aligned(i, None, True) for i in olds if i in moved]
        replaced = deque(i for i in olds if i not in moved)
        for j in news:
            if j in origins:
                pairs.append(Aligned(origins[j], j, True))
            else:
                pairs.append(Aligned(replaced.popleft() if replaced else None, j))
        pairs += [Aligned(i, None) for i in replaced] + same
    return pairs


def _as_before(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The new items, with each edited one set back to the old one that it is most like."""
    gone, come, keys = Counter(old) - Counter(new), Counter(new) - Counter(old), list(new)
    if len(gone) * len(come) > _MOST_COMPARED:
        return keys
    worded = {text: words(text.casefold()) for text in (*gone, *come)}
    likeness = [(Indel.normalized_similarity(worded[a], worded[b]), a, b) for a in gone for b in come]
    for share, before, after in sorted(likeness, key=lambda found: -found[0]):
        if share >= _ALIKE and gone[before] and come[after]:
            keys[keys.index(after)] = before
            gone[before] -= 1
            come[after] -= 1
    return keys


def _gaps(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range, list[Aligned]]]:
    """What differs in each, and the matches that follow it."""
    numbers = {text: number for number, text in enumerate({*old, *new})}
    i = j = 0
    for a, b, size in Indel.editops(
        [numbers[t] for t in old], [numbers[t] for t in new]
    ).as_matching_blocks():
        yield range(i, a), range(j, b), [Aligned(a + step, b + step) for step in range(size)]
        i, j = a + size, b + size
