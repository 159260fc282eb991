"""Which addresses a page may link to, and which it may fetch from."""

import re
from contextlib import suppress

_SCHEME = re.compile(r"([^/?#]*?):")
_LINK_SCHEMES = ("http", "https", "mailto", "tel")
# A browser skips these, even in the middle of `javascript:`.
_SKIPPED = re.compile(r"[\x00-\x1f]")
# In a page on disk, `//` would lead to another computer's shared folder.
_WITHOUT_SCHEME = re.compile(r"[/\\]{2,}|(?=www\.)", re.IGNORECASE)
_ORIGIN = re.compile(r"(https?:)?//([\w.-]+)(:[0-9]+)?(?:[/?#]|\Z)", re.IGNORECASE)


def safe_link(address: str) -> str:
    """The address, or nothing if following it could run script."""
    address = _SKIPPED.sub("", address).strip()
    if site := _WITHOUT_SCHEME.match(address):
        return f"https://{address[site.end() :]}"
    scheme = _SCHEME.match(address)
    return address if scheme is None or scheme[1].lower() in _LINK_SCHEMES else ""


def origin_of(url: str) -> str | None:
    """The scheme and host of a web address, as a content security policy spells them."""
    if found := _ORIGIN.match(url):
        with suppress(UnicodeError):
            return f"{found[1] or 'https:'}//{found[2].encode('idna').decode()}{found[3] or ''}".lower()
    return None
