from tests.rig.files import ORIGIN, stored
from tests.rig.sites import page, redirect


def test_summary_md_lists_what_a_map_of_the_site_needs(tmp_path):
    leaves = [f"/leaf_{number:02}" for number in range(12)]
    routes = {
        "/": page("/guide", "/older"),
        "/guide": page("/", *leaves),
        "/older": redirect("/old"),
        "/old": redirect("/guide"),
        "/alone": page("/"),
        **dict.fromkeys(leaves, page()),
    }
    text = stored(routes, tmp_path / "site.db").reports(tmp_path / "out")["summary.md"]
    parts = (it.split("\n") for it in text.replace(ORIGIN, "").split("\n## "))
    lists = {title: [it[2:] for it in lines if it.startswith("- ")] for title, *lines in parts}
    assert [it.replace("\\", "") for it in lists["Leaves"]] == [*leaves[:10], "and 2 more"]
    assert lists["Orphans"] == ["/alone"]
    assert lists["Redirect chains"] == ["/older → /old → /guide"]
    assert (lists["One-way links"][0], lists["One-way links"][-1]) == ("/alone → /", "and 3 more")
    assert "Hubs by inlinks: the most-linked pages" in lists
