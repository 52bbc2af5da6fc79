"""The models that the Models page offers, and what is known of each as a judge."""

from typing import NamedTuple

from reflection.models.builtin.source import DEFAULT_SOURCE


class Measured(NamedTuple):
    """The default critic on 100 bad and 100 good answers, by `python -m benchmarks.quality plain`."""

    caught: int
    false_alarms: int


class Offer(NamedTuple):
    languages: str  # as its maker's card has them
    measured: Measured | None = None


OFFERED = {
    DEFAULT_SOURCE: Offer("12 languages, with Korean, Chinese and Japanese", Measured(79, 5)),
    "HuggingFaceTB/SmolLM3-3B": Offer("6 European languages"),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Offer("English only"),
}


def measured(source: str) -> Measured | None:
    return OFFERED[source].measured if source in OFFERED else None
