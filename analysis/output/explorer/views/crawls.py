"""The crawls of the folder, and one while it runs."""

import re
from collections import defaultdict
from typing import Any

from analysis.output.explorer.request import Answer, GoTo, Page, Request
from analysis.output.html.page import site_name
from analysis.tools.workspace.runs import MAIN_OPTIONS
from crawlgraph.core.items import Reason
from crawlgraph.errors import OptionError
from crawlgraph.store.file import is_being_written
from crawlgraph.store.snapshot import Snapshot

_LABELS = {
    "start": "The site's address",
    "label": "Name of this crawl",
    "max_pages": "Most URLs to request",
    "exclude": "Skip URLs that contain",
    "concurrency": "Requests at once",
    "delay": "Seconds between requests",
    "auth": "HTTP login",
}


def home(request: Request) -> Answer:
    """Return the overview of the file that the command named, or else the list of crawls."""
    if file := request.workspace.file:
        return GoTo(request.to("overview", crawl=request.workspace.name_of(file)))
    return listing(request)


def listing(request: Request, error: str | None = None) -> Page:
    """Return the crawls by site, below the form for a new one."""
    sites = defaultdict(list)
    for it in request.workspace.listing():
        sites[site_name(it.site)].append(it)
    typed = {it: "" if it == "auth" else request[it] for it in MAIN_OPTIONS}
    values = {"sites": sites, "typed": typed, "error": error, "labels": _LABELS}
    return Page("crawls.html", "Crawls", "", values, 400 if error else 200)


def start(request: Request) -> Answer:
    """Begin a crawl, or show the form again with what is wrong."""
    typed = {**request.query, "max_pages": re.sub(r"[,. ](?=\d{3}\b)", "", request["max_pages"])}
    try:
        if not request["start"].strip():
            raise OptionError("Say which site to crawl, as in example.com.")
        return GoTo(request.to("progress", crawl=request.runs.start(typed)))
    except OptionError as error:
        return listing(
            request, re.sub(r"^Option (\w+)", lambda it: _LABELS.get(it[1], it[0]), str(error))
        )


def is_running(request: Request) -> bool:
    """Return whether the crawl is being written, or analysed by the process that wrote it."""
    run = request.runs.by_name.get(request["crawl"])
    return bool(run and run.is_running) or is_being_written(request.crawl.path)


def progress(request: Request) -> Answer:
    """Return how far a crawl has come, or its overview once nothing is left to do."""
    run = request.runs.by_name.get(request["crawl"])
    has_a_file = not run or run.path.exists()
    is_busy = is_running(request) if has_a_file else bool(run and run.is_running)
    file: dict[str, Any] = {"metadata": None, "counts": (0, 0, 0), "pages": 0, "left": 0}
    if has_a_file:
        with Snapshot(request.crawl.path) as crawl:
            file = {"metadata": crawl.metadata, "counts": crawl.count_answers(), "left": 0}
            file["pages"] = crawl.count_pages()
            if crawl.metadata.finished and not is_busy:
                file["left"] = crawl.count_unfetched().get(Reason.MAX_PAGES, 0)
    metadata, error = file["metadata"], run and run.error
    is_finished = bool(metadata and metadata.finished)
    if is_finished and not (is_busy or error or (file["left"] and request["rest"])):
        return GoTo(request.to("overview"))
    if is_busy:
        title = (
            "Stopping" if run and run.is_stopping else "Analysing" if is_finished else "Crawling"
        )
    else:
        title = "The crawl could not go on" if error else "Stopped"
    typed = metadata.options if metadata else run.typed if run else {}
    values = {
        **file,
        "site": site_name((metadata and metadata.root) or typed.get("start")),
        "is_busy": is_busy,
        "can_stop": is_busy and run and run.is_running and title == "Crawling",
        "is_ours": bool(run and run.is_running),
        "error": error,
    }
    return Page("progress.html", title, "", values)


def stop(request: Request) -> Answer:
    """Stop a crawl that was started here."""
    if run := request.runs.by_name.get(request["crawl"]):
        run.stop()
    return GoTo(request.to("progress"))


def resume(request: Request) -> Answer:
    """Go on with a crawl."""
    request.runs.resume(request.crawl, request["auth"].strip())
    return GoTo(request.to("progress"))
