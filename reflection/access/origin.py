"""Keeping other web sites, and with no sign-in other machines, from driving the app."""

from starlette.requests import HTTPConnection

from reflection.access.policy import SET_UP_SIGN_IN, Policy, as_address, host_name, is_loopback

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def refusal(policy: Policy, request: HTTPConnection, *, linkable: bool) -> str | None:
    """Why this request is refused, if it is. Another site may link to a `linkable` address."""
    if not policy.sign_in and not _is_local(request):
        return f"Without sign-in Reflection Studio answers only on its own machine; {SET_UP_SIGN_IN}."
    if not _host_is_ours(policy, request):
        return "Reflection Studio does not answer to this host name; add it to REFLECTION_ALLOWED_HOSTS."
    if _from_another_site(request, linkable):
        return "Another web site may not use Reflection Studio; open it at its own address."
    return None


def _is_local(request: HTTPConnection) -> bool:
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return not proxied and _on_loopback(request, "server") and _on_loopback(request, "client")


def _on_loopback(request: HTTPConnection, end: str) -> bool:
    address = request.scope.get(end)
    return bool(address and is_loopback(address[0]))


def _host_is_ours(policy: Policy, request: HTTPConnection) -> bool:
    """A site that points its own name at this machine still sends that name."""
    name = host_name(request.headers.get("host", ""))
    if is_loopback(name) or (name and name in policy.hosts):
        return True
    any_name = not policy.hosts and not _on_loopback(request, "server")
    return policy.sign_in and (any_name or as_address(name) is not None)


def _from_another_site(request: HTTPConnection, linkable: bool) -> bool:
    headers = request.headers
    if (origin := headers.get("origin")) is not None:
        scheme, _, place = origin.lower().partition("://")
        usual_port = ":443" if scheme == "https" else ":80"
        return not place or place != headers.get("host", "").lower().removesuffix(usual_port)
    if headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
        return False
    return not (
        linkable and request.scope.get("method") == "GET" and headers.get("sec-fetch-mode") == "navigate"
    )
