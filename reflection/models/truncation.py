"""Noticing that an endpoint cut a prompt in silence, as Ollama does with one that outgrows its context.

Tokenizers differ too much for a count of tokens to prove it. So in doubt the prompt is sent again with a few
more words in its first turn: if the count does not grow, the endpoint is not reading it all.
"""

from typing import Any

from reflection.models.dialect import Dialect
from reflection.models.reply import Reply

_PADDING = " and so on," * 4


def is_in_doubt(reply: Reply, estimate: int, base_url: str, dialect: Dialect) -> bool:
    """Hosted services refuse a long prompt, and charge for a second call, so there it takes more."""
    read, is_ollama = reply.tokens()[0], reply.fingerprint == "fp_ollama"
    is_hosted = base_url.startswith("https:") and not is_ollama
    if read <= 1 or max(read, estimate) < (400 if is_ollama else 2000):  # 0 and 1 stand for no count
        return False
    fills_a_context = not is_hosted and (read + 4) % 512 <= 8
    is_short = is_ollama or read < estimate * (0.5 if is_hosted else 0.9)
    return fills_a_context or (is_short and estimate > dialect.read_whole)


def probe(sent: dict[str, Any]) -> dict[str, Any]:
    messages = list(sent["messages"])
    first = next(at for at, message in enumerate(messages) if message["role"] != "system")
    messages[first] = {**messages[first], "content": f"{messages[first].get('content') or ''}{_PADDING}"}
    limit = "max_completion_tokens" if "max_completion_tokens" in sent else "max_tokens"
    return {**sent, "messages": messages, limit: 1}


def was_cut(read: int, read_of_probe: int, estimate: int) -> bool:
    """Where the probe gave no count, a prompt that lacks a third is taken to be cut."""
    return read_of_probe < read + _PADDING.count(" ") if read_of_probe else read < estimate * 2 / 3
