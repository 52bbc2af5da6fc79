"""The shared password: the cookie that remembers a sign-in, and a limit on guesses."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from typing import Any

from itsdangerous import BadData, URLSafeTimedSerializer

from reflection.access import sign_outs
from reflection.access.policy import Policy, User
from reflection.home import home, write_private

COOKIE = "reflection_user"
COOKIE_SECONDS = 14 * 24 * 3600
GUESS_SECONDS, GUESSES_EACH, GUESSES_IN_ALL = 60, 5, 60


def cookie_for(policy: Policy, user: User) -> str:
    return _signer(policy).dumps([*user, secrets.token_hex(8)])  # no two sign-ins are alike


def remembered(policy: Policy, cookies: Mapping[str, str]) -> User | None:
    sign_in = _sign_in(policy, cookies)
    return User(*sign_in[:2]) if sign_in and not sign_outs.has_ended(sign_in) else None


def sign_out(policy: Policy, cookies: Mapping[str, str]) -> None:
    if sign_in := _sign_in(policy, cookies):
        sign_outs.record(sign_in)


def _sign_in(policy: Policy, cookies: Mapping[str, str]) -> list[Any] | None:
    try:
        return list(_signer(policy).loads(cookies.get(COOKIE, ""), max_age=COOKIE_SECONDS))
    except BadData:
        return None


@cache
def _signer(policy: Policy) -> URLSafeTimedSerializer:
    """New passwords or admins sign everybody out. The random part keeps a cookie from giving a password away."""
    path = home() / "cookie.key"
    if not path.exists():
        write_private(path, secrets.token_hex(32))
    return URLSafeTimedSerializer(
        path.read_bytes(),
        salt=repr((policy.password, policy.admin_password, policy.admins)),
        signer_kwargs={"digest_method": sha256, "key_derivation": "hmac"},
    )


class Guesses:
    """Recent wrong passwords. A right one clears nothing, or a member could guess the admins' freely."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque()

    def allowed(self, client: str) -> bool:
        while self._wrong and self._wrong[0][0] <= self._clock() - GUESS_SECONDS:
            self._wrong.popleft()
        own = sum(address == client for _, address in self._wrong)
        return own < GUESSES_EACH and len(self._wrong) < GUESSES_IN_ALL

    def count_wrong(self, client: str) -> None:
        self._wrong.append((self._clock(), client))
