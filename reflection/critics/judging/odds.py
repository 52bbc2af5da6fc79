"""Asking for one of two words, and reading how likely the model was to give each.

A small model writes 5 of 5 for nearly everything, while its odds still tell better answers from worse.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import regex

from reflection.core.events import Call, Message
from reflection.core.task import say
from reflection.critics.judging.case import Case
from reflection.models.request import Request

THRESHOLD_SCORE = 75  # the default pass mark, so that a draft passes just when its odds reach the threshold
_LEAST_WEIGHT = 0.05  # with less on the two answers, the model was about to say something else
_UNLISTED = 1e-7  # the weight of an answer that is not among the likeliest tokens
_SURE = 0.95  # scores 100: no model is ever certain, and a pass mark of 100 has to be within reach


class Answer(NamedTuple):
    odds: float  # the log odds for the draft; infinite where the endpoint gives no probabilities
    threshold: float | None = None  # fitted; with none, even odds pass

    @property
    def weighted(self) -> bool:
        return math.isfinite(self.odds)

    @property
    def chance(self) -> float:
        """One half at the threshold."""
        return 1 / (1 + math.exp((self.threshold or 0) - self.odds))

    @property
    def score(self) -> float:
        if self.chance < 0.5:
            return 2 * self.chance * THRESHOLD_SCORE
        return THRESHOLD_SCORE + min(1, (self.chance - 0.5) / (_SURE - 0.5)) * (100 - THRESHOLD_SCORE)

    def read_as(self, choices: tuple[str, str]) -> str:
        if not self.weighted:
            return " or ".join(choices).lower()
        against = "even odds, as no threshold is fitted" if self.threshold is None else "a fitted threshold"
        return f"the odds of {choices[0].lower()}, against {against}"


def margin(score: float) -> float:
    """By how much the log odds behind an answer's score were above their threshold."""
    chance = (
        score / THRESHOLD_SCORE / 2
        if score < THRESHOLD_SCORE
        else 0.5 + (score - THRESHOLD_SCORE) / (100 - THRESHOLD_SCORE) * (_SURE - 0.5)
    )
    return math.inf if score >= 100 else math.log(max(chance, _UNLISTED) / (1 - chance))


async def ask(case: Case, aspect: str, messages: Sequence[Message], choices: tuple[str, str]) -> float | None:
    """The log odds of the first choice. None if neither of two replies was one of the choices."""
    for tokens in (1, None):
        call = await case.ask(aspect, Request(messages, odds=True), tokens)
        if (odds := read(call, choices)) is not None:
            return odds
        again = case.ask_again(f"it did not start with {' or '.join(choices)}.")
        messages = [*messages, say("assistant", call.reply.strip() or "(no reply)"), again]
    return None


def read(call: Call, choices: tuple[str, str], least: float = _LEAST_WEIGHT) -> float | None:
    first, second = (weight(call, word) for word in choices)
    if call.odds and first + second >= least:
        return math.log(max(first, _UNLISTED) / max(second, _UNLISTED))
    return {choices[0].casefold(): math.inf, choices[1].casefold(): -math.inf}.get(_first_word(call.reply))


def weight(call: Call, word: str) -> float:
    """How likely the reply was to start with this word. With no odds, it is 1 or 0."""
    odds = call.odds or {call.reply: 1}
    return sum(share for token, share in odds.items() if _first_word(token) == word.casefold())


def _first_word(text: str) -> str:
    found = regex.search(r"\p{L}+", text)
    return found[0].casefold() if found else ""
