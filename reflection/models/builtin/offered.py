"""The models that the Models page offers, and what is known of each as a judge."""

from typing import NamedTuple

from reflection.models.builtin.source import DEFAULT_SOURCE


class Measured(NamedTuple):
    """The default critic on `rows` bad and as many good answers, by `python -m benchmarks.quality plain`."""

    caught: int
    false_alarms: int
    rows: int


class Offer(NamedTuple):
    languages: str  # as its maker's card has them
    measured: Measured


OFFERED = {
    DEFAULT_SOURCE: Offer("12 languages, with Korean, Chinese and Japanese", Measured(79, 5, 100)),
    "HuggingFaceTB/SmolLM3-3B": Offer("6 European languages", Measured(22, 2, 28)),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Offer("English only", Measured(22, 10, 28)),
}


def measured(source: str) -> Measured | None:
    return OFFERED[source].measured if source in OFFERED else None
