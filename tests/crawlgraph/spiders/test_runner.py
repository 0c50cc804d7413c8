"""How a crawl ends when our own code fails. The faults are put in by a `sitecustomize` module."""

import json

import pytest

from tests.rig.runner import ROOT, Crawled, run, scrapy_command
from tests.rig.sites import page, tree

FAULT = """
import {module} as module
holder, name = {holder}, "{name}"
sound = getattr(holder, name)
def faulty(*arguments):
    if {when}:
        raise RuntimeError("planted")
    return sound(*arguments)
faulty.__module__, faulty.__qualname__ = sound.__module__, sound.__qualname__
setattr(holder, name, faulty)
"""


def crawl_with_fault(server, folder, **fault):
    (folder / "sitecustomize.py").write_text(FAULT.format(**fault))
    command = scrapy_command(server.url, db=folder / "site.db")
    done = run(command, folder, {"PYTHONPATH": f"{folder}:{ROOT}"})
    return done, Crawled(folder / "site.db", server.origin)


@pytest.mark.parametrize(
    "fault",
    [
        {
            "module": "crawlgraph.store.blocks",
            "holder": "module.BlockWriter",
            "name": "write",
            "when": "any(link.target.endswith('/p/250') for link in arguments[1])",
        },
        {
            "module": "crawlgraph.extraction.fingerprint",
            "holder": "module",
            "name": "fingerprint",
            "when": "'poison' in arguments[0]",
        },
        {
            "module": "crawlgraph.frontier.rules",
            "holder": "module.Rules",
            "name": "by_url",
            "when": "arguments[1].endswith('/p/250')",
        },
    ],
    ids=["store", "pipeline", "frontier"],
)
def test_an_error_in_our_own_code_exits_1_and_the_crawl_resumes(serve, crawl, tmp_path, fault):
    server = serve(tree(300) | {"/p/250": page(text="poison")})
    done, site = crawl_with_fault(server, tmp_path, **fault)
    assert done.returncode == 1
    assert "an error of crawlgraph's own: RuntimeError('planted')" in done.stderr
    assert crawl(server, db=site.db).reports(tmp_path / "resumed") == crawl(server).reports(
        tmp_path / "whole"
    )


def test_an_error_on_one_page_marks_it_and_the_crawl_goes_on(serve, tmp_path):
    fault = {
        "module": "crawlgraph.extraction.document",
        "holder": "module",
        "name": "read_document",
        "when": "arguments[0].url.endswith('/p/250')",
    }
    done, site = crawl_with_fault(serve(tree(300)), tmp_path, **fault)
    assert done.returncode == 0
    assert site.outcome("/p/250") == ("failed", "error")
    assert len(site.pages) == 299


def test_items_can_be_exported_as_in_any_scrapy_project(serve, tmp_path):
    server = serve({"/": page("/a"), "/a": page()})
    assert run([*scrapy_command(server.url), "-o", "items.jsonl"], tmp_path).returncode == 0
    items = [json.loads(line) for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert {item["url"] for item in items if "url" in item} == {server.url, f"{server.url}a"}
    assert [len(item["links"]) for item in items if "links" in item] == [1, 0]
