"""The examples of docs/extending.md, taken from the page and run."""

import json
import re
import shlex
import shutil
import sys
from dataclasses import replace

from tests.released.files import NEWER_CHECKS, proxied_by, released
from tests.released.site import ORIGIN, through_proxy
from tests.rig.runner import ROOT, Crawled, cli_command, query, run
from tests.rig.sites import page

PAGE = (ROOT / "docs/extending.md").read_text()


def blocks(language):
    return [code for it, code in re.findall(r"(?s)```(\w*)\n(.*?)```", PAGE) if it == language]


def test_a_users_own_pipeline(serve, tmp_path):
    server = serve({"/": page("/club"), "/club": page("/inner", text="Members only, please")})
    shutil.copytree(ROOT / "settings", tmp_path / "settings")
    (tmp_path / "settings/members.py").write_text(*blocks("python"))
    command = shlex.split(blocks("")[0].replace("example.com", server.url))
    assert run([sys.executable, "-m", *command], tmp_path).returncode == 0
    (pages,) = tmp_path.glob("crawls/*/latest/pages.csv")
    (row,) = [line for line in pages.read_text().splitlines() if "/club," in line]
    assert ",skipped," in row
    assert ",dropped,for members," in row

    # The installed command does not look for modules in the folder that it is run from.
    with (tmp_path / "settings/__init__.py").open("a") as settings:
        settings.write(command[-1].replace("=", " = ", 1))
    installed = [sys.executable, "-P", "-m", "analysis.cli", "audit", server.url, "--db", "b.db"]
    assert run(installed, tmp_path, {"PYTHONPATH": f"{tmp_path}:{ROOT}"}).returncode == 0
    assert Crawled(tmp_path / "b.db", server.origin).outcome("/club") == ("skipped", "dropped")
    assert "/inner" not in server.counts


def with_the_example(project):
    for package in ("analysis", "crawlgraph", "settings"):
        shutil.copytree(ROOT / package, project / package)
    assert len(blocks("diff")) == 3
    for diff in blocks("diff"):
        name, *lines = diff.splitlines(keepends=True)
        file = project / name.split()[1]
        before = "".join(line[1:] for line in lines if line.startswith(" "))
        source = file.read_text() if before else ""
        assert source.count(before) == 1
        file.write_text(source.replace(before, "".join(line[1:] for line in lines)))


def test_a_new_field_with_a_check_takes_three_files(serve, tmp_path):
    with_the_example(tmp_path / "project")
    proxy = serve({"*": through_proxy})

    def cli(*arguments, exits=0):
        done = run(
            cli_command(*arguments),
            tmp_path / "project",
            proxied_by(proxy) | {"PYTHONPATH": str(tmp_path / "project")},
        )
        assert done.returncode == exits, done.stderr
        return done.stdout + done.stderr

    def named(request):
        reply = through_proxy(request)
        signed = reply.body and reply.body.replace(
            "</title>", '</title><meta name="author" content="Ada">'
        )
        return replace(reply, body=signed)

    proxy.routes[f"{ORIGIN}/about"] = named
    old, new, again = released("finished", tmp_path), tmp_path / "new.db", tmp_path / "again.db"
    assert "Every page is downloaded again" in cli("crawl", ORIGIN, "--db", new, "--since", old)
    said = cli(
        "audit", ORIGIN, "--db", again, "--since", new, "--fail-on", "missing_author", exits=3
    )
    assert "Pages that had not changed: 16." in said
    assert query(again, "SELECT author FROM documents WHERE author NOTNULL") == [{"author": "Ada"}]
    rows = (tmp_path / "again/authors.csv").read_text()
    assert f"missing_author,{ORIGIN}/de/about," in rows
    assert f"{ORIGIN}/about," not in rows

    said = cli("compare", old, again)
    assert said.startswith("Verdict: review. Nothing changed.\n")
    assert "Not compared, since the older file lacks the authors" in said

    # Pages from before the resume have no author either, and that is unknown rather than a fault.
    resumed = released("unfinished", tmp_path)
    said = cli("audit", ORIGIN, "--db", resumed, "--fail-on", "missing_author", exits=1)
    assert re.search(r'says: "(Not run.*?)"', PAGE)[1] in said
    assert "cannot judge missing_author" in said
    summary = json.loads((tmp_path / "unfinished/summary.json").read_text())
    assert (set(summary["not_run"]), summary["complete"]) == ({"authors", *NEWER_CHECKS}, True)
    assert len(Crawled(resumed, ORIGIN).pages) == 17
