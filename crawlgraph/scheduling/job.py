"""What is different about a crawl that scrapyd has started."""

import configparser
import hashlib
import json
import logging
import os
import re
import secrets
import sys
import zipfile
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from crawlgraph.core.declarations import as_text, declared, parse_options
from crawlgraph.core.files import file_errors
from crawlgraph.core.options import SITE_SECRETS, CrawlOptions, gather
from crawlgraph.errors import CrawlgraphError, OptionError

logger = logging.getLogger(__name__)

PROJECT = "crawlgraph"
EGG_SETTINGS = "crawlgraph_egg"
"""The settings module of an egg. No installed package has this name."""
CREDENTIALS = "credentials.ini"
OUTCOME = "Exit status: "
"""The last line of a job's log. scrapyd itself lists a failed job as finished."""

SECRETS = [name for name, option in declared(CrawlOptions).items() if option.secret]


def data_folder() -> Path:
    """Return the folder in which jobs keep their crawls: CRAWLGRAPH_DATA, or the user's own."""
    named = os.environ.get("CRAWLGRAPH_DATA")
    return Path(named).expanduser().resolve() if named else user_data_path("crawlgraph")


def _authority(start: str) -> str:
    """The host, and the port if it has one of its own."""
    typed = gather({"start": start})
    return parse_options(CrawlOptions, {"start": typed["start"]}).start_urls[0].split("/")[2]


def site_name(start: str) -> str:
    """Return the name by which jobs for one site are recognised."""
    return re.sub(r"[^\w.-]", "_", _authority(start).removeprefix("www."))


def new_job_id(start: str) -> str:
    """Return an id that names the site, since scrapyd does not show a running job's arguments."""
    return f"{site_name(start)[:150]}@{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(2)}"


def forget_shared_credentials() -> None:
    """Remove site credentials from the environment, or every site would get them."""
    for name in SITE_SECRETS:
        if os.environ.pop(variable := f"CRAWLGRAPH_{name.upper()}", None):
            logger.warning(
                "%s is not used by jobs. Put it in %s.", variable, data_folder() / CREDENTIALS
            )


def _differs_from(egg: Path, root: Path) -> bool:
    with zipfile.ZipFile(egg) as archive:
        return any(
            not (root / name).is_file() or (root / name).read_bytes() != archive.read(name)
            for name in archive.namelist()
            if not name.startswith(("EGG-INFO/", EGG_SETTINGS))
        )


def _check_egg() -> None:
    """scrapyd's own choice of settings goes before an egg's, and then the egg is not run."""
    spec = None if EGG_SETTINGS in sys.modules else find_spec(EGG_SETTINGS)
    root = Path(__file__).parents[2]
    if spec and spec.origin and _differs_from(Path(spec.origin).parent, root):
        raise CrawlgraphError(
            f"This job would run the code in {root}, not the deployed egg, "
            "since scrapyd names other settings for the project. Unset SCRAPY_SETTINGS_MODULE "
            "there, and take the project out of [settings] in its scrapy.cfg."
        )


def enter_job(given: Mapping[str, object]) -> dict[str, str]:
    """Move into the data folder, and return the options with the site's own credentials."""
    _check_egg()
    folder, typed = data_folder(), as_text(given)
    with file_errors("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
    logger.info("The data folder is %s", folder)
    forget_shared_credentials()
    start = typed.get("start")
    own = credentials_for(start) if start else {}
    return own | _take_back(typed["_job"]) | typed


def _safe(job: str) -> Path:
    return data_folder() / "scrapyd" / f"secrets-{hashlib.sha256(job.encode()).hexdigest()}"


def put_aside(job: str, credentials: Mapping[str, str]) -> None:
    """Keep what a job was sent out of its arguments, until it starts."""
    _safe(job).touch(mode=0o600)
    _safe(job).write_text(json.dumps(credentials), "utf-8")


def _take_back(job: str) -> dict[str, str]:
    if not _safe(job).exists():
        return {}
    credentials: dict[str, str] = json.loads(_safe(job).read_text("utf-8"))
    _safe(job).unlink()
    return credentials


def credentials_for(start: str) -> dict[str, str]:
    """Return the options that the data folder's credentials file holds for this site."""
    path, authority = data_folder() / CREDENTIALS, _authority(start)
    # A [DEFAULT] section would reach every site too.
    file = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        with file_errors("read", path):
            file.read_string(path.read_text("utf-8-sig") if path.exists() else "")
    except (configparser.Error, UnicodeError) as error:
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(1,)])[0][0]
        raise OptionError(f"{path}, line {line}: expected a new [host] or name = value.") from None
    own = [dict(file[name]) for name in file.sections() if _is_for(name, authority)]
    if own and not own[0].keys() <= set(SITE_SECRETS):
        raise OptionError(f"{path}: [{authority}] may hold only {', '.join(SITE_SECRETS)}.")
    return own[0] if own else {}


def _is_for(section: str, authority: str) -> bool:
    return re.sub("^https?://", "", section.strip().lower()).rstrip("/") == authority
