import pytest

from crawlgraph.errors import OptionError
from crawlgraph.importers.redirect_map import read_redirect_map

SITE = "https://shop.test"


def read(tmp_path, text):
    (tmp_path / "map.csv").write_text(text.replace("SITE", SITE))
    return read_redirect_map(tmp_path / "map.csv", SITE)


@pytest.mark.parametrize(
    "text",
    [
        "old_url,new_url\nSITE/a,SITE/b\nSITE/ç d,SITE/e?f=1",
        "SITE/a,SITE/b\nSITE/ç d,SITE/e?f=1",
        "Relaunch 2027\n\nRedirect to;Notes;Redirect from\n/b;see Jo;/a\n;;\nBlog;;\n/e?f=1;;/ç d\n",
        "shop.test\nAlte URL\tNeue URL\nshop.test/a\tshop.test/b\nshop.test/ç d\t/e?f=1",
        "旧\t新\n/a\t/b\n/ç d\t/e?f=1",
        "old_url,new_url,listing\nas crawled,by Jo,\n/a,/b,/l\n/ç d,/e?f=1,/l",
        "# moved\n/a  /b  301\n/ç%20d -> /e?f=1\n",
        "Address,Canonical,Redirect URL\n/a,/x,/b\n/ç d,/y,/e?f=1\n/a,/x,/b",
        "Old title,Old URL,New title,New URL,Clicks\nA,/a,B,/b,3\nC,/ç d,E,/e?f=1,4\nTotal,,,,7",
    ],
)
def test_a_map_as_people_save_it(tmp_path, text):
    assert [(it.old, it.new) for it in read(tmp_path, text)] == [
        (f"{SITE}/a", f"{SITE}/b"),
        (f"{SITE}/%C3%A7%20d", f"{SITE}/e?f=1"),
    ]


def test_a_listing_is_no_target_until_the_user_makes_it_one(tmp_path):
    rows = read(
        tmp_path,
        'old_url,new_url,confidence,listing,clicks\n/a,,none,/l,"1,200"\n/b,410,none,/l,\n/c,,,,5',
    )
    assert [(it.new, it.has_none, it.is_gone, it.clicks) for it in rows] == [
        (None, True, False, 1200),
        (None, True, True, None),
        (None, False, False, 5),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nc,d", "lists no URL"),
        ("x,y,z\n/a,/b,/c", "names them old_url and new_url"),
        ("old,new\n/a,/b\n,/c", "line 3: the old URL is missing"),
        ("old,new\n/a,/b\nabout,contact", "line 3: the old URL 'about' is no URL"),
    ],
)
def test_a_map_that_cannot_be_understood(tmp_path, text, message):
    with pytest.raises(OptionError, match=message):
        read(tmp_path, text)


def test_a_map_of_one_row(tmp_path):
    assert [(it.old, it.new) for it in read(tmp_path, "/a,/b")] == [(f"{SITE}/a", f"{SITE}/b")]


def test_410_may_stand_in_a_column_of_its_own(tmp_path):
    rows = read(tmp_path, "source,target,code\n/a,/b,301\n/c,,410")
    assert [it.is_gone for it in rows] == [False, True]
