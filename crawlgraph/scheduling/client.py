"""Talking to a scrapyd."""

import re
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth

from crawlgraph.core import urls
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.fetching.certificates import trusting
from crawlgraph.scheduling.job import OUTCOME, new_job_id, site_name
from crawlgraph.scheduling.login import login_from_environment, own_login

_TIMEOUT = 60
_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 60
_FIRST_LINE = re.compile(r"(?:Crawling|Resuming) (\S+) into ")


class _TrustsTheSystem(HTTPAdapter):
    """By itself, requests trusts only the public authorities."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
        return host, {**pool, "ssl_context": self._context}

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return trusting(None)


class Scrapyd:
    """A client of one project on one scrapyd. Every failure is a CrawlgraphError."""

    def __init__(self, address: str, project: str):
        address = address if "://" in address else f"http://{address}"
        url = urls.try_resolve(address)
        if url is None:
            raise OptionError("Option scrapyd must be a URL such as http://127.0.0.1:6800.")
        self.url, self.project = url.rstrip("/"), project
        """Without the password that the address may hold."""
        self.is_local = urls.host(url) in urls.THIS_MACHINE
        login = requests.utils.get_auth_from_url(address)
        if not any(login):
            login = login_from_environment()
        self.has_login = any(login)
        """Whether the user gave one, which a line of a crontab would lack."""
        if self.is_local and not all(login):
            login = own_login(int(urls.host_and_port(url)[1] or 0)) or login
        self._login = HTTPBasicAuth(*map(str.encode, login)) if any(login) else None
        self._http = requests.Session()
        self._http.mount("https://", _TrustsTheSystem())

    def _request(self, path: str, **sent: Any) -> requests.Response:
        try:
            response = self._http.request(
                "POST" if "data" in sent else "GET",
                f"{self.url}/{path}",
                auth=self._login,
                timeout=_TIMEOUT,
                proxies={"no_proxy": ",".join(urls.THIS_MACHINE)} if self.is_local else None,
                allow_redirects=False,
                **sent,
            )
        except requests.exceptions.SSLError:
            raise CrawlgraphError(
                f"{self.url} has no certificate that this machine trusts. Add its authority to the "
                "system's store, or name the file in REQUESTS_CA_BUNDLE."
            ) from None
        except requests.RequestException:
            raise CrawlgraphError(
                f"No scrapyd answers at {self.url}. Start one with `crawlgraph scrapyd`, "
                "or name another with --scrapyd."
            ) from None
        if response.status_code == 401 and self._login and not self.has_login:
            self._login = None  # Another scrapyd has that port now, and ~/.netrc may know it.
            return self._request(path, **sent)
        if response.status_code == 401:
            raise CrawlgraphError(
                f"The scrapyd at {self.url} wants a login, or another one. Set SCRAPYD_USERNAME "
                "and SCRAPYD_PASSWORD, or put them in ~/.netrc. For `crawlgraph scrapyd`, run this "
                "as the user who started it, with the same CRAWLGRAPH_DATA."
            )
        return response

    def _call(self, service: str, **sent: Any) -> dict[str, Any]:
        response = self._request(f"{service}.json", **sent)
        try:
            result = dict(response.json())
        except (ValueError, TypeError):
            result = {"message": f"{response.status_code} and no JSON, so it may be no scrapyd"}
        if result.get("status") != "ok":
            said = str(result.get("message")).strip().splitlines()[-1].rstrip(".")
            advice = ""
            if re.match("project .* not found", said):
                advice = " Send it with `crawlgraph deploy`, or name the project with --project."
            elif "ModuleNotFoundError" in said:
                advice = " Install crawlgraph's dependencies in its Python environment."
            raise CrawlgraphError(f"{self.url} answered: {said}.{advice}")
        return result

    def deploy(self, egg: bytes) -> str:
        """Send the egg, and return the version that it got."""
        version = str(int(time.time()))
        self._call(
            "addversion", data={"project": self.project, "version": version}, files={"egg": egg}
        )
        return version

    def schedule(self, typed: Mapping[str, str]) -> str:
        """Start a crawl unless the site has one pending or running, and return the job's id."""
        jobs = self._call("listjobs", params={"project": self.project})
        for state in ("pending", "running"):
            for job in jobs[state]:
                if self._site_of(job) == site_name(typed["start"]):
                    raise CrawlgraphError(
                        f"A crawl of {typed['start']} is already {state}, as job {job['id']}. "
                        "Nothing was scheduled."
                    )
        fields = {"project": self.project, "spider": "site", "jobid": new_job_id(typed["start"])}
        return str(self._call("schedule", data={**typed, **fields})["jobid"])

    def _site_of(self, job: Mapping[str, Any]) -> str | None:
        """A job that another client sent shows its site in its arguments, and later in its log."""
        if "@" in job["id"]:
            return str(job["id"]).partition("@")[0]
        logged = None if "args" in job else _FIRST_LINE.search(self._log(job["id"]))
        with suppress(OptionError):
            return site_name(logged[1] if logged else job.get("args", {}).get("start", ""))
        return None

    def _log(self, job: str) -> str:
        response = self._request(quote(f"logs/{self.project}/site/{job}.log"))
        return response.content.decode(errors="replace") if response.status_code == 200 else ""

    def follow(self, job: str, show: Callable[[str], None]) -> int:
        """Show the job's log until it ends, and return its exit status."""
        lines: list[str] = []
        answered = time.monotonic()
        state = "pending"
        while state in ("pending", "running"):
            time.sleep(_POLL_SECONDS)
            try:
                state = self._call("status", params={"job": job})["currstate"]
                fresh = re.split(r"\r?\n", self._log(job))[len(lines) : -1]
            except CrawlgraphError:
                if time.monotonic() - answered > _PATIENCE_SECONDS:
                    raise
                state = "running"
                continue
            answered = time.monotonic()
            lines += fresh
            for line in fresh:
                if not line.startswith(OUTCOME):
                    show(line)
        if outcome := re.fullmatch(rf"{OUTCOME}(\d)", lines[-1] if lines else ""):
            return int(outcome[1])
        raise CrawlgraphError(
            f"Job {job} ended without an outcome: it was cancelled before it began, or was killed, "
            "or scrapyd keeps no logs."
        )
