import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import lxml.etree
import networkx as nx
import pytest

from tests.rig.sites import NOINDEX, a, canonical, copy, page, prose, redirect, tree

NASTY = "=1+1 \"q\" 's' [b] {c} (p) <b>x</b> &amp; \\N `t` *e* |; #35; %%{x}%% --> é\x01\\"
VISIBLE = NASTY.replace("\x01", "␁")
MERMAID = os.environ.get("CRAWLGRAPH_MERMAID")


@pytest.fixture(scope="module")
def site(crawl):
    return crawl(
        {
            "/": page(
                a("/shop/a", html.escape(NASTY), rel="me"),
                "/old",
                "/old",
                "http://127.0.0.1:1/",
                nav=["/hidden"],
                title=html.escape(NASTY),
            ),
            "/old": redirect("/shop/v"),
            "/shop/a": copy(prose("a"), "/", "/shop/copy"),
            "/shop/v": copy(prose("a"), "/", head=canonical("/shop/a")),
            "/shop/copy": copy(prose("a")),
            "/hidden": page(head=NOINDEX),
        }
    )


@pytest.fixture
def export(cli, tmp_path):
    def write(site, name, *more):
        cli("export", site.db, "--format", name, "--out", "out", *more)
        return tmp_path / "out"

    return write


def test_json(site, export):
    graph = site.short(json.loads(export(site, "json").read_text()))
    nodes = {node["id"]: node for node in graph["nodes"]}
    assert {edge[end] for edge in graph["edges"] for end in ("source", "target")} == set(nodes)
    assert (nodes["/"]["title"], nodes["/"]["click_depth"], nodes["/"]["pagerank"] > 0) == (
        NASTY,
        0,
        True,
    )
    assert [url for url, node in nodes.items() if node["external"]] == ["http://127.0.0.1:1/"]
    edges = {
        (edge["source"], edge["target"]): (edge["kind"], edge["anchor"], edge["rel"])
        for edge in graph["edges"]
    }
    assert edges["/", "/shop/a"] == ("links-to", NASTY, "me")
    assert [
        edges[ends][0] for ends in [("/", "/hidden"), ("/old", "/shop/v"), ("/shop/v", "/shop/a")]
    ] == ["nav-of", "redirects-to", "canonical"]


def test_json_has_the_sites_figures_its_top_pages_and_scores(site, export):
    whole = json.loads(export(site, "json").read_bytes())
    assert len(nx.node_link_graph(whole)) == len(whole["nodes"])
    graph, scores = site.short(whole), site.column("pages", "pagerank_score")
    assert graph["summary"] == site.summary()
    assert {
        it["url"]: it["pagerank_score"] for it in graph["nodes"] if not it["external"]
    } == scores
    top = graph["top_pages"]
    assert [it["url"] for it in top] == [it["url"] for it in graph["summary"]["top_by_rank"]]
    assert (top[0]["pagerank_score"], top[-1]["pagerank_score"]) == (100, 0)


def test_only_narrows_an_export_and_every_edge_still_ends_in_a_node(site, export):
    graph = site.short(json.loads(export(site, "json", "--only", "shop").read_text()))
    assert {node["id"] for node in graph["nodes"]} == {"/", "/shop/a", "/shop/v", "/shop/copy"}
    assert {edge["source"] for edge in graph["edges"]} == {"/shop/a", "/shop/v"}


def test_csv_has_every_link_occurrence(site, export):
    rows = site.short(list(csv.DictReader(export(site, "csv").read_text("utf-8-sig").splitlines())))
    assert sorted(row["target"] for row in rows if row["source"] == "/") == sorted(
        site.targets("/")
    )
    assert len(rows) == 8
    assert f"'{NASTY}" in {row["anchor"] for row in rows}


def test_networkx_loads_the_graphml(site, export):
    graph = nx.relabel_nodes(nx.read_graphml(export(site, "graphml")), site.short)
    assert graph.nodes["/"]["title"] == graph.edges["/", "/shop/a"]["anchor"] == VISIBLE
    assert graph.nodes["/"]["pagerank"] == site.column("pages", "pagerank")["/"]
    assert (graph.nodes["/shop/a"]["click_depth"], graph.edges["/", "/old"]["weight"]) == (1, 2)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_lays_out_the_dot(site, export):
    drawn = subprocess.run(["dot", "-Tsvg", export(site, "dot")], capture_output=True, check=True)
    labels = lxml.etree.fromstring(drawn.stdout).xpath("//*[local-name() = 'text']/text()")
    assert (len(labels), drawn.stderr) == (7, b"")
    assert VISIBLE in labels


@pytest.fixture(scope="module")
def large(crawl):
    blog = {
        f"/blog/{n}": page(*(f"/blog/{k}" for k in range(30)), title=html.escape(NASTY * 9))
        for n in range(30)
    }
    return crawl(tree(200) | blog | {"/p/9": page("/blog/0", *(f"/p/{n}" for n in range(200)))})


def test_mermaid_is_one_file_or_past_150_pages_a_folder(site, large, export):
    diagram = export(site, "mermaid").read_text()
    assert diagram.startswith("flowchart LR\n")
    label = re.search(r'n0\["(.*)"\]', diagram)[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == VISIBLE
    folder = export(large, "mermaid")
    assert {file.name for file in folder.iterdir()} == {
        "overview.mmd",
        "root.mmd",
        "p.mmd",
        "blog.mmd",
    }
    assert "Showing 150 of 199" in (folder / "p.mmd").read_text()
    for file in folder.iterdir():
        assert len(re.findall("(?m)^  n\\d+ -", file.read_text())) < 500
        assert len(file.read_text()) < 50_000


@pytest.mark.skipif(
    not MERMAID, reason="needs CRAWLGRAPH_MERMAID: a folder with mermaid and jsdom from npm"
)
def test_mermaids_own_parser_accepts_every_diagram(site, large, cli, tmp_path):
    cli("export", site.db, "--format", "mermaid", "--out", "small.mmd")
    cli("export", large.db, "--format", "mermaid", "--out", "large")
    files = sorted(tmp_path.glob("**/*.mmd"))
    script = Path(__file__).with_name("parse_mermaid.mjs").read_text()
    done = subprocess.run(
        ["node", "--input-type=module", "-", *files],
        input=script,
        cwd=MERMAID,
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["flowchart-v2"] * 5, done.stderr


@pytest.mark.parametrize("name", ["json", "mermaid"])
def test_an_export_writes_through_a_link_and_explains_a_bad_path(site, cli, export, tmp_path, name):
    (tmp_path / "out").symlink_to("real")
    assert export(site, name).is_symlink()
    assert (tmp_path / "real").read_text()
    assert (
        "Cannot write"
        in cli("export", site.db, "--format", name, "--out", "x" * 300, exits=1).stderr
    )


def test_an_export_never_replaces_the_crawl_file(site, cli):
    assert (
        "crawl file itself"
        in cli("export", site.db, "--format", "json", "--out", site.db, exits=2).stderr
    )


def test_top_gives_distinct_indexable_pages_with_their_text(site, large, cli):
    rows = site.short(list(map(json.loads, cli("top", site.db, "--limit", 10).stdout.splitlines())))
    assert {row["url"] for row in rows} == {"/", "/shop/a"}
    assert next(row for row in rows if row["url"] == "/shop/a")["text"] == prose("a")
    assert len(cli("top", site.db, "--limit", 1).stdout.splitlines()) == 1
    ranks = [
        json.loads(line)["pagerank"]
        for line in cli("top", large.db, "--share", 0.8).stdout.splitlines()
    ]
    assert ranks == sorted(ranks, reverse=True)
    assert sum(ranks[:-1]) < 0.8 <= sum(ranks)
