"""Which language a text in Latin script is in, as far as its commonest words tell."""

import re
from collections import Counter

_COMMON = {
    "en": "the is are was were of and to in for with you your it this that we on at by or be a has have from so"
    " i am per no as do an if can will",
    "de": "an der die das den dem ist sind und mit für von zu sie ein eine einen nicht am im bei auf wird wie beträgt",
    "fr": "le la les est sont et des du de un une pour vous dans en à au par que il sous avec",
    "es": "el la los las es son y de del un una para por en con que se su al hay",
    "it": "il lo la gli le è sono e di del della un una per con che entro al in",
    "pt": "o a os as é são e de do da um uma para em com que no na você",
    "nl": "de het een is zijn en van voor met op te u je niet binnen bedraagt in",
    "pl": "w na z do jest się nie to od za wynosi ciągu",
    "sv": "och är att det en ett på för med av inom du",
    "tr": "ve bir bu için ile içinde kadar olarak değil",
}
COMMON_WORDS = {language: frozenset(words.split()) for language, words in _COMMON.items()}
_SAMPLE_CHARS = 4_000


def language_of(text: str) -> str:
    """A code such as "de", or "" if nothing tells."""
    found = Counter(re.findall(r"\w+", text[:_SAMPLE_CHARS].lower()))
    counts = {code: sum(found[word] for word in common) for code, common in COMMON_WORDS.items()}
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    return best if counts[best] > counts[second] else ""
