"""The built-in model: llama.cpp in its own process, behind an OpenAI-compatible address."""

from reflection.models.builtin.launcher import Connection, OnProgress, connect
from reflection.models.builtin.offered import OFFERED, measured
from reflection.models.builtin.source import DEFAULT_SOURCE, Description, describe

__all__ = [
    "DEFAULT_SOURCE",
    "OFFERED",
    "Connection",
    "Description",
    "OnProgress",
    "connect",
    "describe",
    "measured",
]
