"""A package imports only those before it, and its modules do not import each other in a ring."""

import ast
import re

import networkx as nx

from tests.rig.runner import ROOT

LAYERS = [
    "crawlgraph.errors",
    "crawlgraph.core",
    "crawlgraph.store",
    "crawlgraph.extraction",
    "crawlgraph.fetching",
    "crawlgraph.frontier",
    "crawlgraph.rendering",
    "crawlgraph.importers",
    "crawlgraph.crawl",
    "crawlgraph.pipelines",
    "crawlgraph.scheduling",
    "crawlgraph.distributed",
    "crawlgraph.spiders",
    "crawlgraph.addon",
    "crawlgraph.commands",
    "crawlgraph.demo",
    "analysis.model",
    "analysis.metrics",
    "analysis.checks",
    "analysis.fixes",
    "analysis.results",
    "analysis.tools",
    "analysis.output",
    "analysis.api",
    "analysis",
    "analysis.extension",
    "analysis.cli",
]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in ("crawlgraph", "analysis")
    for file in (ROOT / package).rglob("*.py")
}


def imports():
    """All of our own, those inside functions and those for type checking included."""
    for module, file in FILES.items():
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = getattr(node, "module", None)
                for name in (".".join(filter(None, [parent, it.name])) for it in node.names):
                    if (imported := name if name in FILES else parent) in FILES:
                        yield module, imported


def layer(module):
    return -1 if module == "crawlgraph" else LAYERS.index(".".join(module.split(".")[:2]))


def test_no_package_imports_a_later_one():
    assert [it for it in imports() if layer(it[0]) < layer(it[1])] == []
    assert {layer(module) for module in FILES} == set(range(-1, len(LAYERS)))


def test_no_modules_import_each_other_in_a_ring():
    assert list(nx.simple_cycles(nx.DiGraph(imports()))) == []


def test_only_the_two_stores_speak_sql():
    speakers = {
        ".".join(module.split(".")[:2])
        for module, file in FILES.items()
        if re.search(r"\.execute(many|script)?\((?!\))", file.read_text())
    }
    assert speakers == {"crawlgraph.store", "analysis.results"}


def test_only_one_module_asks_which_system_this_is():
    asks = re.compile(r"sys\.platform|platform\.system|os\.name\b|geteuid|SIGHUP|cpu_count|fcntl")
    askers = [module for module, file in FILES.items() if asks.search(file.read_text())]
    assert askers == ["crawlgraph.core.platforms"]


def test_every_public_function_and_class_says_what_it_is_for():
    undocumented = [
        f"{module}.{node.name}"
        for module, file in FILES.items()
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and not node.name.startswith("_")
        and not ast.get_docstring(node)
    ]
    assert undocumented == []
