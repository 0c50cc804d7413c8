"""Every file is written however little there is to report."""

import pytest

from tests.rig.files import stored
from tests.rig.sites import NOINDEX, page, status

SITES = {
    "all noindex": {"/": page("/a", head=NOINDEX), "/a": page("/", head=NOINDEX)},
    "no links": {"/": page()},
    "no pages": {"/": status(404)},
}


@pytest.mark.parametrize("model", ["search", "plain"])
@pytest.mark.parametrize("name", SITES)
def test_a_bare_site_gets_its_reports(tmp_path, name, model):
    site = stored(SITES[name], tmp_path / "site.db")
    written = site.reports(tmp_path / "out", rank_model=model)
    assert written["pages.csv"].count("\n") == len(SITES[name]) + 1
    assert "</html>" in (tmp_path / "out/report.html").read_text()
