"""Who may come in, and from where."""

import hmac
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from reflection.errors import BadInput

SET_UP_SIGN_IN = "set REFLECTION_PASSWORD, or OIDC under [auth] in .streamlit/secrets.toml"


class User(NamedTuple):
    name: str
    admin: bool


@dataclass(frozen=True)
class Policy:
    password: str = field(default="", repr=False)
    admin_password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    oidc: bool = False
    admins: tuple[str, ...] = ()
    users: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    trusted_claim: str = ""

    @classmethod
    def read(cls, secrets: Mapping[str, Any]) -> Self:
        """From the environment, else from Streamlit's secrets."""

        def text(name: str) -> str:
            value = os.environ.get(name, "").strip() or secrets.get(name, "")
            return (",".join(map(str, value)) if isinstance(value, list) else str(value)).strip()

        def names(name: str) -> tuple[str, ...]:
            return tuple(filter(None, (" ".join(part.lower().split()) for part in text(name).split(","))))

        return cls(
            password=text("REFLECTION_PASSWORD"),
            admin_password=text("REFLECTION_ADMIN_PASSWORD"),
            token=text("REFLECTION_API_TOKEN"),
            oidc=bool(secrets.get("auth")),
            admins=names("REFLECTION_ADMINS"),
            users=names("REFLECTION_USERS"),
            hosts=tuple(host_name(host.split("://")[-1]) for host in names("REFLECTION_ALLOWED_HOSTS")),
            trusted_claim=text("REFLECTION_TRUSTED_CLAIM"),
        )

    @property
    def sign_in(self) -> bool:
        return self.oidc or bool(self.password)

    def check(self, address: str | None) -> None:
        """Refuse settings that would leave the app open. `address` is where it listens, if that is known."""
        if self.oidc and self.password:
            raise BadInput("Both OIDC and REFLECTION_PASSWORD are set; keep one way to sign in.")
        if self.oidc and not self.users:
            raise BadInput(
                "With OIDC, set REFLECTION_USERS to the addresses and @domains that may come in, "
                "or to * for everybody whom the provider signs in."
            )
        if self.admin_password and self.admin_password == self.password:
            raise BadInput("The admin password is the same as the shared one; give admins their own.")
        if self.admin_password and not self.password:
            raise BadInput(
                "REFLECTION_ADMIN_PASSWORD works only beside REFLECTION_PASSWORD; set both or neither."
            )
        if self.sign_in:
            return
        if address is not None and not is_loopback(address):
            raise BadInput(
                f"Reflection Studio won't listen on {address or 'every address'} without sign-in; "
                f"{SET_UP_SIGN_IN}, or listen on 127.0.0.1."
            )
        if self.hosts:
            raise BadInput(f"REFLECTION_ALLOWED_HOSTS lets others in, so it needs sign-in; {SET_UP_SIGN_IN}.")

    def by_password(self, name: str, password: str) -> User | None:
        """An admin's name takes the admin password, and where admins are named, only theirs does."""
        shared, admin = same_secret(password, self.password), same_secret(password, self.admin_password)
        named = name.lower() in self.admins
        if admin and (named or not self.admins):
            return User(name, admin=True)
        return User(name, admin=False) if shared and not named else None


def same_secret(given: str, secret: str) -> bool:
    """In constant time; the digests hide the length too."""
    digests = (sha256(text.encode(errors="replace")).digest() for text in (given, secret))
    return hmac.compare_digest(*digests) and bool(secret)


def host_name(host: str) -> str:
    """The name in a Host header, or nothing if it is malformed."""
    try:
        return "" if "@" in host else (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def as_address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(name)
    except ValueError:
        return None
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address


def is_loopback(name: str) -> bool:
    address = as_address(name)
    return address.is_loopback if address else name.lower() == "localhost"
