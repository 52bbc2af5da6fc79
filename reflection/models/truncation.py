"""Noticing that an endpoint cut a prompt in silence, as Ollama does with one that outgrows its context.

Tokenizers differ too much for a count of tokens to prove it. So in doubt the prompt is sent again with a few
more words in its first turn: if the count does not grow, the endpoint is not reading it all.
"""

from contextlib import suppress

from reflection.models.dialect import Body, Dialect
from reflection.models.failures import Fault
from reflection.models.reply import Reply
from reflection.models.transport import RequestTarget, send

_PADDING = " and so on," * 4


async def require_read_whole(
    target: RequestTarget, sent: Body, reply: Reply, estimate: int, dialect: Dialect, paid_for: list[Reply]
) -> None:
    """`estimate` is of the prompt's tokens. The reply to a second call is added to `paid_for`."""
    if not _is_in_doubt(reply, estimate, target.base_url, dialect):
        return
    paid_for.append(probed := Reply())
    with suppress(Fault):
        await send(target, _padded(sent), probed, lambda: None)
    read, read_of_probe = reply.tokens()[0], probed.tokens()[0]
    # Where the probe gave no count, a prompt that lacks a third is taken to be cut.
    if read_of_probe < read + _PADDING.count(" ") if read_of_probe else read < estimate * 2 / 3:
        raise Fault(
            f"{target.who} cut the prompt: it read only {read:,} tokens of a longer text. Raise the model's "
            "context length (start Ollama with OLLAMA_CONTEXT_LENGTH=32768), or send less.",
            "final",
        )
    dialect.read_whole = max(estimate, dialect.read_whole)


def _is_in_doubt(reply: Reply, estimate: int, base_url: str, dialect: Dialect) -> bool:
    """Hosted services refuse a long prompt, and charge for a second call, so there it takes more."""
    read, is_ollama = reply.tokens()[0], reply.fingerprint == "fp_ollama"
    is_hosted = base_url.startswith("https:") and not is_ollama
    if read <= 1 or max(read, estimate) < (400 if is_ollama else 2000):  # 0 and 1 stand for no count
        return False
    fills_a_context = not is_hosted and (read + 4) % 512 <= 8
    is_short = is_ollama or read < estimate * (0.5 if is_hosted else 0.9)
    return fills_a_context or (is_short and estimate > dialect.read_whole)


def _padded(sent: Body) -> Body:
    messages = list(sent["messages"])
    first = next(at for at, message in enumerate(messages) if message["role"] != "system")
    messages[first] = {**messages[first], "content": f"{messages[first].get('content') or ''}{_PADDING}"}
    limit = "max_completion_tokens" if "max_completion_tokens" in sent else "max_tokens"
    return {**sent, "messages": messages, limit: 1}
