"""Usage: run_advertools.py URL OUTPUT.jl CONCURRENCY, in an environment with advertools."""

import re
import sys
from urllib.parse import urlsplit

import advertools

url, output, concurrency = sys.argv[1:]
advertools.crawl(
    url,
    output,
    follow_links=True,
    allowed_domains=[urlsplit(url).hostname],
    include_url_regex="^" + re.escape(url),
    custom_settings={
        "CONCURRENT_REQUESTS": int(concurrency),
        "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
    },
)
