import json
from datetime import UTC, datetime

import pytest

from crawlgraph.errors import OptionError
from crawlgraph.importers.traffic import read_traffic
from crawlgraph.importers.url_list import read_url_list

GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
NOON = datetime(2026, 11, 10, 12, tzinfo=UTC).timestamp()


@pytest.fixture
def log(tmp_path):
    def save(*lines):
        (tmp_path / "log").write_bytes("\r\n".join(lines).encode())
        return tmp_path / "log"

    return save


def caddy(uri, ts=NOON, agent=GOOGLEBOT, **more):
    request = {"method": "GET", "host": "shop.test", "uri": uri, "headers": {"User-Agent": [agent]}}
    entry = {"ts": ts, "logger": "http.log.access", "request": request, "size": 5, "status": 200}
    return json.dumps({name: it for name, it in (entry | more).items() if it is not None})


def test_iis_whose_fields_change(log, caplog):
    bot = GOOGLEBOT.replace(" ", "+")
    file = log(
        "#Software: Microsoft Internet Information Services 10.0",
        "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query cs(User-Agent) sc-status",
        f"2026-11-10 12:00:00 192.0.2.1 GET /a - {bot} 200",
        f"2026-11-10 12:00:00 192.0.2.1 GET /café id=1 {bot} 404",
        f"2026-11-10 12:00:00 192.0.2.1 POST /a - {bot} 200",
        "2026-11-10 12:00:00 192.0.2.1 GET /seen - Firefox 200",
        "#Fields: date time cs(User-Agent) sc-status cs-method cs-uri-stem",
        f"2026-11-09 08:00:00 {bot} 304 GET /a",
    )
    traffic = read_traffic(file)
    assert traffic.counts == {"bot_hits": {"/a": 2, "/café?id=1": 1}}
    assert traffic.last_visits["/a"] == NOON
    assert read_url_list(file) == ["/a", "/café?id=1", "/seen"]
    assert not caplog.text


def test_fields_without_a_user_agent_are_no_silent_gap(log, caplog):
    bare = "#Fields: date time cs-uri-stem", "2026-11-10 12:00:00 /a"
    with pytest.raises(OptionError, match="without user agents"):
        read_traffic(log(*bare))
    file = log("#Fields: cs-uri-stem cs(User-Agent)", "/a Googlebot", *bare)
    assert read_traffic(file).counts == {"bot_hits": {"/a": 1}}
    assert "first line 3" in caplog.text
    assert "dates that cannot be read" in caplog.text


@pytest.mark.parametrize("space", ["%20", "%2520"])
def test_cloudfront_escapes_twice_and_names_the_viewers_host(log, space):
    fields = "date time x-edge-location cs-method cs(Host) cs-uri-stem sc-status cs(User-Agent) cs-uri-query x-host-header"
    cells = ["2026-11-10", "12:00:00", "FRA56", "GET", "d1.cdn.test", "/caf%25C3%25A9", "200"]
    cells += [GOOGLEBOT.replace(" ", space), "q=a%2520b", "shop.test"]
    file = log("#Version: 1.0", f"#Fields: {fields}", "\t".join(cells))
    assert read_traffic(file).last_visits == {"//shop.test/caf%C3%A9?q=a%20b": NOON}


@pytest.mark.parametrize(
    "ts",
    [
        *(NOON, NOON * 1000, int(NOON) * 10**9, "2026-11-10T13:00:00.000+0100"),
        *("2026-11-10T12:00:00Z", "2026/11/10 12:00:00.000000000", "10/Nov/2026:07:00:00 -0500"),
    ],
)
def test_caddy_in_each_of_its_time_formats(log, caplog, ts):
    file = log(
        json.dumps({"level": "info", "ts": ts, "msg": "serving initial configuration"}),
        caddy("/a?b=1", ts),
        caddy("/a?b=1", ts, size=None, logger="http.log.error"),
        caddy("/b", ts, "Firefox"),
        caddy("/site.css", ts),
    )
    traffic = read_traffic(file)
    assert traffic.counts == {"bot_hits": {"//shop.test/a?b=1": 1}}
    assert traffic.last_visits == {"//shop.test/a?b=1": NOON}
    assert not caplog.text
