from tests.rig.sites import page, status


def test_report_writes_the_audit_and_then_what_changed(serve, crawl, tmp_path):
    server, out = serve({"/": page("/a"), "/a": page()}), tmp_path / "out"
    crawl(server, db=tmp_path / "1.db", report=out)
    assert {"report.html", "fixes.csv"} <= {it.name for it in out.iterdir()}
    assert not (out / "changes.csv").exists()
    server.routes["/a"] = status(404)
    assert "/a now answers 404" in crawl(server, db=tmp_path / "2.db", report="true").log
    assert "removed" in (tmp_path / "2/changes.csv").read_text()


def test_reports_that_cannot_be_written_fail_the_job_and_keep_the_crawl(crawl, tmp_path):
    (tmp_path / "pages.csv").write_text("mine")
    assert "is a file" in crawl({"/": page()}, report=tmp_path / "pages.csv", exits=2).log
    site = crawl({"/": page()}, report=tmp_path, exits=1)
    assert "may be a file of your own" in site.log
    assert "Resume" not in site.log
    assert site.summary()["complete"]
