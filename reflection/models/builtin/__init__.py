"""The built-in model: llama.cpp in its own process, behind an OpenAI-compatible address."""

from reflection.models.builtin.launcher import connect
from reflection.models.builtin.source import DEFAULT_SOURCE, describe

# The models that the Models page offers, with the languages on their makers' cards.
OFFERED = {
    DEFAULT_SOURCE: "12 languages, with Korean, Chinese and Japanese",
    "HuggingFaceTB/SmolLM3-3B": "6 European languages",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "English only",
}

__all__ = ["DEFAULT_SOURCE", "OFFERED", "connect", "describe"]
