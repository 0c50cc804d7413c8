"""Comparing pages by meaning, with the real default model."""

import json
import os
import shutil
import sys

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from analysis.metrics.content.embedder import Embedder, embedder
from analysis.model.options import AnalysisOptions
from benchmarks.paraphrases import is_planted, pages
from crawlgraph.errors import CrawlgraphError
from tests.rig.runner import run
from tests.rig.sites import page, prose

MODEL = AnalysisOptions.model
GERMAN = "<html lang=de><title>Reifen flicken</title><h1>Reifen flicken</h1><p>Ein platter Reifen ist schnell geflickt."


@pytest.fixture(scope="module", autouse=True)
def model(tmp_path_factory):
    try:
        embedder(MODEL)
    except CrawlgraphError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRAWLGRAPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def server(serve):
    return serve(
        pages() | {"/": pages()["/"] + "<a href=/reifen>Reifen flicken</a>", "/reifen": GERMAN}
    )


@pytest.fixture(scope="module")
def blog(crawl, server):
    return crawl(server)


def test_meaning_finds_paraphrases_that_words_do_not_and_no_mere_neighbours(blog):
    assert blog.report("overlap") == []
    rows = blog.report("overlap", semantic=True)
    assert len(rows) >= 6
    assert all(is_planted(it["url"], it["other"]) and "meaning" in it["evidence"] for it in rows)


def test_other_languages_and_pages_over_the_budget_are_left_out_with_a_note(blog):
    assert any(
        "1 page without text in the model's languages" in it
        for it in blog.summary(semantic=True)["notes"]
    )
    notes = blog.summary(semantic=True, model_budget=5, model_languages="all")["notes"]
    assert [it for it in notes if "by meaning" in it] == [
        "Not compared by meaning: 32 pages below the top 5. See --model-budget."
    ]


def test_a_recrawl_embeds_only_what_has_changed(blog, crawl, server, monkeypatch):
    blog.report("content", semantic=True)
    server.routes["/1-neighbour.html"] = server.routes["/1-neighbour.html"].replace("Wait", "Pause")
    embedded, real = [], Embedder._vector
    monkeypatch.setattr(Embedder, "_vector", lambda self, it: embedded.append(it) or real(self, it))
    crawl(server).report("content", semantic=True)
    assert ["Pause until" in it for it in embedded] == [True]


def test_a_page_far_from_every_topic_is_marked(crawl):
    def post(heading, words):
        return page(
            title=heading,
            h1=heading,
            text=f"This is all that you need to know of it: {words}, and it is easy to do.",
        )

    about = {
        "pedals": "grease the pedals of your bike before a ride, as you do the chain",
        "saddles": "a bike saddle at the right height makes a long ride easy on the knees",
        "spokes": "loose spokes make the wheel of a bike wobble as you ride",
        "lights": "fit lights to the bike frame if you ride on roads at night",
    }
    routes = {f"/{it}": post(f"Bike care: {it}", about[it]) for it in about}
    routes["/cake"] = post(
        "Lemon cake",
        "whisk the eggs with sugar, fold in flour and lemon zest, and bake for an hour",
    )
    routes |= {f"/{it}": page(text=prose(it)) for it in range(4)}
    marked = crawl({"/": page(nav=routes), **routes}).column("content", "off_topic", semantic=True)
    assert (marked["/cake"], marked["/pedals"], marked["/0"]) == (True, False, None)


def test_top_gives_the_same_vectors_from_a_folder_and_without_the_network(blog, cli, tmp_path):
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(try_to_load_from_cache(MODEL, name), tmp_path)
    env = {"HF_HUB_OFFLINE": "1"}
    by_name = cli("top", blog.db, "--embed", env=env).stdout
    assert cli("top", blog.db, "--embed", "--model", tmp_path, env=env).stdout == by_name
    vector = {
        blog.short(it["url"]): it["embedding"] for it in map(json.loads, by_name.splitlines())
    }
    assert vector["/reifen"] is None
    row = blog.report("overlap", semantic=True)[0]
    assert np.dot(vector[row["url"]], vector[row["other"]]) == pytest.approx(
        row["similarity"], abs=1e-3
    )


def test_a_missing_extra_or_model_gets_one_line_before_any_work(blog, serve, tmp_path):
    def said(*options, before=""):
        script = f"import sys, analysis.cli as cli; {before}cli.main()"
        command = [sys.executable, "-c", script, "audit", site.url, "--semantic", *options]
        (line,) = run(command, tmp_path, {"HF_HUB_OFFLINE": "1"}).stderr.splitlines()
        return line

    site = serve({"/": page()})
    assert 'pip install ".[semantic]"' in said(before="sys.modules['onnxruntime'] = None; ")
    assert "Cannot download the model nobody/nothing" in said("--model", "nobody/nothing")
    assert "neither a folder nor a name" in said("--model", "/no/such/folder")
    assert "has no model.onnx" in said("--model", ".")
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    assert "does not embed texts" in said("--model", ".")
    assert site.seen == []


def test_without_the_flag_no_part_of_it_is_loaded(blog, tmp_path):
    script = f"import sys, analysis; analysis.analyze('{blog.db}').write('out'); print(sorted(sys.modules))"
    loaded = run([sys.executable, "-c", script], tmp_path).stdout
    assert "analysis.metrics.content.verdicts" in loaded
    assert not any(it in loaded for it in ("huggingface_hub", "onnxruntime"))
