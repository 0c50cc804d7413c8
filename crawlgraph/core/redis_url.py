"""The URL of a Redis server, kept apart from its password so that it can be shown."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")

# Up to the last @, since a password may be pasted without escapes.
_USER_INFO = re.compile(r"(?m)^(\s*\w+://)?(?:([^:\n]*):)?(.*)@")
_PARAMETER = re.compile(r"(?i)(?<=[?&])password=([^&\n]*)&?")


def split_password(url: str) -> tuple[str, str | None]:
    """Return the URL without its password, and the password. As for redis-cli, `NAME@` is one."""
    passwords = _PARAMETER.findall(url)
    url = _PARAMETER.sub("", url).rstrip("?&")
    passwords += [password for _, _, password in _USER_INFO.findall(url)]
    url = _USER_INFO.sub(lambda it: (it[1] or "") + (f"{it[2]}:@" if it[2] else ""), url)
    return url, next(map(unquote, filter(None, passwords)), None)


def redis_url(value: str) -> str:
    """Parse the URL of a Redis server, from which the password has been taken."""
    try:
        parts = urlsplit(value)
        is_sound = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not (is_sound and value.isprintable() and re.fullmatch(r"/?|/[0-9]{1,5}", parts.path)):
        raise ValueError("a URL such as redis://host:6379/0, or rediss:// for TLS")
    named = dict(parse_qsl(parts.query, keep_blank_values=True))
    if named and not (parts.scheme == "rediss" and named.keys() <= set(TLS_FILES)):
        raise ValueError(f"a URL with no parameters but those of rediss://: {', '.join(TLS_FILES)}")
    return value
