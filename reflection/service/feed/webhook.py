"""Sending the stored notices to the webhook, signed as Standard Webhooks says, until each has arrived."""

import asyncio
import base64
import random
import secrets
import threading
from datetime import UTC, datetime
from functools import cache
from typing import NoReturn

import httpx2

from reflection.errors import BadInput, StoreError
from reflection.models.failures import asked_wait
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.store import notices, settings
from reflection.store.database import Database, database
from reflection.store.notices import Notice, counts, send_again, undelivered
from reflection.store.settings import Target
from reflection.store.settings import webhook_target as target
from reflection.text.addresses import is_web_address

__all__ = ["Notice", "counts", "send_again", "target", "undelivered"]  # for the front ends
# The wait after each failure, in seconds: about 28 hours in all.
WAITS = (1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 36_000, 36_000)
TIMEOUT_SECONDS = 15
_LOOK_SECONDS = 0.5
_CLAIM_SECONDS = TIMEOUT_SECONDS + 2
_AT_ONCE = 200
_NO_SECRET = (
    "REFLECTION_WEBHOOK_SECRET is missing, or is not whsec_ and Base64; set it, so that this can be signed."
)
_senders: set[int] = set()


def set_target(url: str) -> None:
    _require_address(url := url.strip())
    settings.save_target(url, settings.saved_target().secret or _new_secret())
    announce()


def turn_off() -> None:
    settings.save_target("", settings.saved_target().secret)
    settings.put(database(), settings.WEBHOOK, None)


def replace_secret() -> None:
    settings.save_target(settings.saved_target().url, _new_secret())


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def is_on() -> bool:
    """Here, or in another process on this database."""
    return bool(target() or settings.get(database(), settings.WEBHOOK))


def announce(address: str | None = None) -> None:
    """Tell the other processes to store notices, and where the app is. One with no webhook turns nothing off."""
    db = database()
    if address and (target() or not is_on()):
        settings.put(db, settings.ADDRESS, address)
    if target():
        settings.put(db, settings.WEBHOOK, "on")


def last_arrival() -> float | None:
    return float(at) if (at := settings.get(database(), settings.LAST_DELIVERY)) else None


async def keep_sending() -> NoReturn:
    while True:
        try:
            await asyncio.to_thread(send_due)
        except Exception as fault:
            engine.complain(fault)
        await asyncio.sleep(_LOOK_SECONDS)


def send_due() -> None:
    """Each answer's notices go on a thread of their own, so that one that hangs holds up no other."""
    to = target()
    for _ in range(_AT_ONCE - len(_senders)):
        if not (to and (notice := notices.claim(db := database(), _CLAIM_SECONDS))):
            return
        threading.Thread(target=_send, args=(db, to, notice.thread, notice), daemon=True).start()


def nudge(run: Run) -> None:
    """For a script or a command, which has no sender of its own and waits for this thread before it exits."""
    if (to := target()) and len(_senders) < _AT_ONCE:
        threading.Thread(target=_send, args=(database(), to, run.original_id), daemon=False).start()


def _send(db: Database, to: Target, thread: str, notice: Notice | None = None) -> None:
    """One answer's notices, until one fails."""
    _senders.add(threading.get_ident())
    try:
        while notice := notice or notices.claim(db, _CLAIM_SECONDS, thread):
            problem, asked = _post(to, notice)
            notices.settle(db, notice, problem, _pause(notice.tries, asked))
            if problem:
                return
            notice = None
    except StoreError as fault:
        engine.complain(fault)
    finally:
        _senders.discard(threading.get_ident())


def _pause(tries: int, asked: float | None) -> float | None:
    """None gives the notice up. The jitter spreads the notices that failed together."""
    if asked is None or tries >= len(WAITS):
        return None
    return max(WAITS[tries] * random.uniform(0.8, 1.2), min(asked, 86_400))


@cache
def _client() -> httpx2.Client:
    return httpx2.Client(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0))


def _post(to: Target, notice: Notice) -> tuple[str | None, float | None]:
    """Any problem, in words that hold neither the address nor the secret, and the least wait; None is for ever."""
    from standardwebhooks import Webhook

    now = datetime.now(UTC)
    try:
        _require_address(to.url)
        signature = Webhook(to.secret).sign(notice.message_id, now, notice.body)
    except BadInput as error:
        return str(error), 0
    except Exception:
        return _NO_SECRET, 0
    headers = {
        "content-type": "application/json",
        "webhook-id": notice.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signature,
    }
    try:
        with _client().stream(
            "POST", to.url, content=notice.body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as reply:
            problem = None if reply.is_success else f"The receiver answered {reply.status_code}."
            return problem, None if reply.status_code == 410 else asked_wait(reply.headers) or 0
    except httpx2.TimeoutException:
        return f"The receiver did not answer within {TIMEOUT_SECONDS} s.", 0
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        return f"The receiver could not be reached ({type(error).__name__}).", 0


def _require_address(url: str) -> None:
    if not is_web_address(url):
        raise BadInput(
            "The webhook's address is not a web address; give one like https://example.com/hooks/reflection."
        )
