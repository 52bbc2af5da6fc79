"""Sending the stored notices to the webhook, signed as Standard Webhooks says, until each has arrived."""

import asyncio
import base64
import secrets
import threading
from contextlib import suppress
from datetime import UTC, datetime
from typing import NoReturn
from urllib.parse import urlsplit

from reflection.errors import BadInput, StoreError
from reflection.service.jobs import engine
from reflection.store import deliveries, settings, webhook_target
from reflection.store.database import Database, database
from reflection.store.deliveries import Delivery as Delivery
from reflection.store.webhook_target import Target as Target

# The wait after each failure, in seconds: about 28 hours in all.
WAITS = (1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 36_000, 36_000)
TIMEOUT_SECONDS = 10
_LOOK_SECONDS = 0.5
_nudge_waiting, _nudge_sending = threading.Lock(), threading.Lock()


def target() -> Target | None:
    return webhook_target.find()


def set_target(url: str) -> None:
    """For an admin. The secret stays when the address changes."""
    _require_address(url := url.strip())
    known = webhook_target.saved()
    webhook_target.save(
        url, known.secret if known else f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    )
    announce()


def remove_target() -> None:
    webhook_target.remove()
    announce()


def announce(address: str | None = None) -> None:
    """The app says whether it sends, and where it is, so that processes with no webhook of their own store notices."""
    db = database()
    settings.put(db, settings.WEBHOOK, "on" if target() else None)
    if address:
        settings.put(db, settings.ADDRESS, address)


def undelivered(limit: int) -> list[Delivery]:
    return deliveries.newest(database(), limit)


def counts() -> tuple[int, int]:
    """Those that are still being tried, and those that were given up."""
    return deliveries.counts(database())


def last_arrival() -> float | None:
    return float(at) if (at := settings.get(database(), settings.LAST_DELIVERY)) else None


def send_again(number: int | None = None) -> None:
    """That one, or all."""
    deliveries.reopen(database(), number)
    nudge()


async def keep_sending() -> NoReturn:
    while True:
        try:
            await asyncio.to_thread(send_due)
        except Exception as fault:
            engine.complain(fault)
        await asyncio.sleep(_LOOK_SECONDS)


def nudge() -> None:
    """For a script or a command, which has no sender of its own and waits for this thread before it exits."""
    if (to := target()) and _nudge_waiting.acquire(blocking=False):
        threading.Thread(
            target=_nudged, args=(database(), to), name="reflection-webhook", daemon=False
        ).start()


def _nudged(db: Database, to: Target) -> None:
    with _nudge_sending, suppress(StoreError):
        _nudge_waiting.release()
        _send_until_a_failure(db, to)


def send_due() -> None:
    if to := target():
        _send_until_a_failure(database(), to)


def _send_until_a_failure(db: Database, to: Target) -> None:
    while delivery := deliveries.claim(db, TIMEOUT_SECONDS + 2):
        problem = _post(to, delivery)
        deliveries.settle(
            db, delivery, problem, WAITS[delivery.tries] if delivery.tries < len(WAITS) else None
        )
        if problem:
            return


def _post(to: Target, delivery: Delivery) -> str | None:
    """What went wrong, in words that hold neither the address nor the secret."""
    import httpx2
    from standardwebhooks import Webhook

    now = datetime.now(UTC)
    try:
        _require_address(to.url)
        signature = Webhook(to.secret).sign(delivery.message_id, now, delivery.body)
    except BadInput as error:
        return str(error)
    except Exception:
        return "REFLECTION_WEBHOOK_SECRET is missing, or is not whsec_ and Base64; set it, so that this can be signed."
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signature,
    }
    try:
        with httpx2.stream(
            "POST", to.url, content=delivery.body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as reply:
            return None if reply.is_success else f"The receiver answered {reply.status_code}."
    except httpx2.TimeoutException:
        return f"The receiver did not answer within {TIMEOUT_SECONDS} s."
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        return f"The receiver could not be reached ({type(error).__name__})."


def _require_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise BadInput(
            "The webhook's address is not a web address; give one like https://example.com/hooks/reflection."
        )
