"""The two crawls of a migration, and where the new site will be served."""

from dataclasses import dataclass
from functools import cached_property

from analysis.metrics.named_canonicals import live_origin
from analysis.metrics.private_hosts import private_host
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.successors.files import is_a_file
from analysis.model.graph import NONE, Graph
from crawlgraph.core import urls
from crawlgraph.core.site import Site
from crawlgraph.store.links import Mask


@dataclass(frozen=True)
class Migration:
    """`given_origin` is the user's `live` option."""

    old: Graph
    new: Graph
    given_origin: str | None = None

    @cached_property
    def why_staging(self) -> str | None:
        """Why the new crawl is taken for that of a copy which will replace the old site."""
        old, new = self.old, self.new
        if self.given_origin or live_origin(new) or f"{new.origin}/" in self._old_site:
            return None
        if new.root_is_noindex:
            return "its home page is noindex"
        if new.metadata.had_credentials and not old.metadata.had_credentials:
            return "it needed a login"
        host = private_host(f"{new.origin}/", f"{old.origin}/")
        return f"it is {host.kind}" if host and (host.is_certain or old.metadata.public) else None

    @cached_property
    def origin(self) -> str:
        """The origin that visitors of the new site will see."""
        crawled = self.old.origin if self.why_staging else self.new.origin
        return self.given_origin or live_origin(self.new) or crawled

    @cached_property
    def _old_site(self) -> Site:
        return Site(f"{self.old.origin}/")

    @cached_property
    def _new_site(self) -> Site:
        return Site(f"{self.origin}/")

    def public(self, url: str) -> str:
        """Return a URL of the new crawl as visitors will see it."""
        is_on_the_root = urls.origin(url) == self.new.origin
        return self.origin + urls.path_and_query(url) if is_on_the_root else url

    def counterpart(self, old_url: str) -> int:
        """Return the number of the new crawl's URL with an old one's path and query, or NONE."""
        if old_url in self._old_site:
            return self.new.number(self.new.origin + urls.path_and_query(old_url))
        return self.new.number(old_url)

    def keeps_its_host(self, old_url: str) -> bool:
        """Return whether the new site will be the one that answers an old URL."""
        is_known = self.new.number(old_url) != NONE and self.new.internal[self.new.number(old_url)]
        return old_url in self._new_site or bool(is_known)

    @cached_property
    def is_in_use(self) -> Mask:
        """The mask of the new crawl's URLs that show a page or a file."""
        return (self.new.is_page & ~is_soft_404(self.new)) | is_a_file(self.new)
