"""Bot challenges: answers from a firewall that stand in for the page."""

import re

from crawlgraph.extraction.headers import Headers

_HEADERS = (b"cf-mitigated", b"x-amzn-waf-action", b"x-vercel-mitigated", b"sg-captcha")
_MARKERS = re.compile(
    rb"<title>\s*(?:Just a moment(?:\.\.\.|\xe2\x80\xa6)|Attention Required! \| Cloudflare"
    rb"|Checking your browser[^<]{0,60}|Pardon Our Interruption|DDoS-Guard"
    rb"|Making sure you(?:'|&#39;)re not a bot!)\s*</title>"
    rb"|window\._cf_chl_opt\s*=|https://(?:geo|ct)\.captcha-delivery\.com/"
    rb"|Incapsula incident ID:|id=\"px-captcha\""
)
_LARGEST = 64 * 2**10
_MOST_LINKS = 5


def is_challenge(headers: Headers, body: bytes) -> bool:
    """Return whether the answer is a firewall's challenge."""
    if any(map(headers.first, _HEADERS)):
        return True
    # An article may quote a marker, but it has a site's links around it.
    return (
        len(body) < _LARGEST and body.count(b"<a ") <= _MOST_LINKS and bool(_MARKERS.search(body))
    )
