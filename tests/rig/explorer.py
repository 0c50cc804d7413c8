"""A real `crawlgraph explore`, and a plain client for it."""

import http.client
import signal
import subprocess
import time
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

from parsel import Selector

from tests.rig.runner import cli_command, environment


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes
    address: str

    @property
    def html(self):
        return Selector(self.body.decode())

    @property
    def waits(self):
        return self.headers["Content-Type"].startswith("text/html") and self.html.css(
            "[data-waits]"
        )

    def texts(self, css):
        return [it.xpath("normalize-space()").get() for it in self.html.css(css)]

    @property
    def rows(self):
        """Those of the page's table, by heading."""
        return [
            {
                it.attrib["data-label"]: it.xpath("normalize-space()").get()
                for it in row.css("[data-label]")
            }
            for row in self.html.css("tbody tr")
        ]


class Explorer:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        self.host = urlsplit(self.address).netloc
        self.log = None

    def ask(self, address, form=None, **headers):
        """One request, to an address relative to the explorer's."""
        url = urlsplit(urljoin(self.address, address))
        if form is not None:
            own = {
                "Origin": f"http://{self.host}",
                "Content-Type": "application/x-www-form-urlencoded",
            }
            headers, form = own | headers, urlencode(form)
        headers = {name: it for name, it in headers.items() if it is not None}
        with closing(http.client.HTTPConnection(self.host, timeout=60)) as connection:
            connection.request(
                "GET" if form is None else "POST", f"{url.path}?{url.query}", form, headers
            )
            answer = connection.getresponse()
            return Answer(answer.status, dict(answer.headers), answer.read(), url.geturl())

    def get(self, view, form=None, until=lambda it: not it.waits, **query):
        """Follow redirects, and ask again until the page no longer waits."""
        answer = self.ask(f"{view}?{urlencode(query, doseq=True)}" if query else view, form)
        deadline = time.monotonic() + 90
        while answer.status == 303 or not until(answer):
            assert time.monotonic() < deadline, answer.texts("main")
            time.sleep(0 if answer.status == 303 else 0.1)
            answer = self.ask(answer.headers.get("Location", answer.address))
        return answer

    def stop(self, how=signal.SIGINT):
        if self.log is None:
            self.process.send_signal(how)
            self.log = self.process.communicate(timeout=60)[1]
        assert (self.process.returncode, "Traceback" in self.log) == (0, False), self.log


@contextmanager
def exploring(folder, *arguments, **env):
    command = cli_command("explore", *arguments, *["--no-browser"] * ("BROWSER" not in env))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment(**env), **pipes) as process:
        try:
            yield (explorer := Explorer(process))
            explorer.stop()
        finally:
            process.terminate()
