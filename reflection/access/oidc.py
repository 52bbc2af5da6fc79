"""Sign-in through an OIDC provider: whom its claims let in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reflection.access import sign_outs
from reflection.access.policy import Policy, User

Claims = Mapping[str, Any]
_CLAIMED = ("email", "preferred_username", "upn")


def is_signed_in(claims: Claims) -> bool:
    return bool(claims.get("is_logged_in")) and not sign_outs.has_ended(_sign_in(claims))


def sign_out(claims: Claims) -> None:
    if is_signed_in(claims):
        sign_outs.record(_sign_in(claims))


def remembered(policy: Policy, claims: Claims) -> User | None:
    """The user that the provider vouches for, if they may come in."""
    if not is_signed_in(claims):
        return None
    vouched = _vouched(policy, claims)
    admin = any(name in policy.admins for name in vouched)
    domains = [f"@{name.rpartition('@')[2]}" for name in vouched if "@" in name]
    if not (admin or any(name in policy.users for name in ("*", *vouched, *domains))):
        return None
    claimed = next((str(claims[claim]) for claim in _CLAIMED if claims.get(claim)), "")
    account = vouched[0] if vouched else claimed and f"{claimed}, unverified"
    name = str(claims.get("name") or "")
    return User(
        f"{name} ({account})" if name and account else name or account or str(claims.get("sub")), admin
    )


def unproven_claim(policy: Policy, claims: Claims) -> str | None:
    """The claim that would give this account more rights, if an admin chose to trust it."""
    now = remembered(policy, claims)
    for claim in _CLAIMED if is_signed_in(claims) else ():
        trusting = remembered(replace(policy, trusted_claim=claim), claims)
        if trusting and (not now or trusting.admin > now.admin):
            return claim
    return None


def _vouched(policy: Policy, claims: Claims) -> list[str]:
    """Many providers let people type their own address or user name, so neither counts by itself."""
    # Microsoft says xms_edov where others say email_verified.
    verified = str(claims.get("email_verified", claims.get("xms_edov"))).lower()
    names = [claims.get("email")] if verified == "true" else []
    if policy.trusted_claim and (policy.trusted_claim != "email" or verified == "none"):
        names.append(claims.get(policy.trusted_claim))
    return [name.lower() for name in names if name and isinstance(name, str)]


def _sign_in(claims: Claims) -> tuple[object, ...]:
    return tuple(claims.get(name) for name in ("iss", "sub", "iat", "nonce"))
