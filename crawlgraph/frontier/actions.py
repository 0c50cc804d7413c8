"""URLs that do something when they are requested, and so are left alone."""

import re

ACTIONS = (
    # Ending a session
    r"/(log|sign)[-_]?(out|off)(\.(php|aspx?|jsp|do|action|cgi))?/?([?;]|$)",
    r"^(/(my-?)?(accounts?|users?|auth|members?|customer))?/(log|sign)[-_]?(out|off)(\.html?$|/\w+/?$)",
    r"[?&]mylogout\b|Special(:|%3A)UserLogout",
    r"[?&](\w*(action|act|do|mode|task|route)=(\w+[./]|\w+%2F)?)?(log|sign)[-_]?(out|off)(=|&|$)",
    r"/customer-logout\b",
    # Carts and lists
    r"[?&](add|remove)[-_]?(to|from)[-_]?(cart|basket|wishlist|compare)(=|&|$)",
    r"[?&](remove_item|undo_item)=|/(cart|basket)\?(.*&)?(add|delete|remove)=",
    r"[?&]action=(add|remove)[-_]?(to|from)[-_]?(cart|basket|wishlist)(&|$)",
    r"/(cart|basket|wishlist)/(index/)?(add|change|update|clear|remove|delete)(\.js)?(/|\?|$)",
    r"/add[-_]to[-_](cart|basket|wishlist)(/\d+)?/?(\?|$)",
    # Comments, and what a one-time token guards
    r"[?&](replytocom|_wpnonce)=",
    r"/comment/reply/",
    # A CDN's helper paths
    r"^/cdn-cgi/",
)
"""Searched for in the path and query, in any letter case."""

_DEFAULT = re.compile("|".join(ACTIONS), re.IGNORECASE)
_NOTHING = re.compile(r"(?!)")


def acting(custom: re.Pattern[str] | None) -> re.Pattern[str]:
    """Return the pattern of URLs that act. In the user's own, `default` stands for `ACTIONS`."""
    if custom is None:
        return _DEFAULT
    if custom.pattern == "none":
        return _NOTHING
    pattern = re.sub(r"(?<![^|])default(?![^|])", lambda _: _DEFAULT.pattern, custom.pattern)
    return re.compile(pattern, re.IGNORECASE)
