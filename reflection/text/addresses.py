"""Web addresses, as people type them."""

from urllib.parse import urlsplit


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        has_host = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and text.isprintable() and " " not in text
