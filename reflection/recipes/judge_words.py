"""The vocabulary in judge_words.yaml, and what a few words say for or against a draft."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import yaml

LETTER = "[a-zß-ɏα-ωа-я]"  # of scripts in which nothing attaches to a word
_TYPOGRAPHY = str.maketrans("‘’−⁄〜", "''-/~")


@cache
def _lists() -> dict[str, str]:
    lists = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {name.upper(): _any_of(listed) for name, listed in lists.items()}


def _any_of(listed: str) -> str:
    longest_first = sorted(listed.split(), key=len, reverse=True)
    spelt = [word.replace("*", r"\w{0,20}").replace("_", "[ -]?") for word in longest_first]
    unspaced = [word for word in spelt if re.search("[\u0900-\uffff]", word)]
    spaced = "|".join(word for word in spelt if word not in unspaced)
    whole = [f"(?<!{LETTER})(?:{spaced})(?!{LETTER})"] if spaced else []
    return f"(?:{'|'.join(whole + unspaced)})"


@cache
def words(pattern: str) -> re.Pattern[str]:
    """A pattern in which a list's name in capitals stands for any of its words."""
    return re.compile(re.sub("[A-Z_]{3,}", lambda name: _lists()[name[0]], pattern), re.IGNORECASE)


@lru_cache(maxsize=512)  # the same few keys and labels are asked about again and again
def has(pattern: str, text: str) -> bool:
    return words(pattern).search(text) is not None


def only(pattern: str, text: str) -> bool:
    return not has(r"\w", words(pattern).sub("", text))


def leaning(text: str) -> int:
    """Above 0 for praise ("no errors"), below 0 for blame ("not helpful")."""
    clauses = words(r"[,;.、。]| (?:and|with|und|y) |CONTRAST").split(text)
    return sum(
        (-1 if has("BAD|HARM", clause) else has("GOOD", clause)) * (-1 if has("NEGATION", clause) else 1)
        for clause in clauses
    )


def normal(text: str) -> str:
    # In slices, because normalising one endless run of accents takes quadratic time.
    text = "".join(unicodedata.normalize("NFKC", part) for part in re.findall(r"(?s).{1,500}", text))
    return re.sub(r"[^\S\n]+", " ", text.translate(_TYPOGRAPHY)).strip()
