"""Finding Chromium, and starting it with no network of its own."""

import os
import re
import shutil
import sys
from pathlib import Path

from scrapy.settings import BaseSettings

from crawlgraph.core import limits, platforms
from crawlgraph.errors import CrawlgraphError

SETTING = "CRAWLGRAPH_BROWSER"
SCREEN = {"width": 1280, "height": 5000}
"""Tall, as a search engine's is, so that what waits to be scrolled to is loaded."""

# Chromium reads only the last such list, so this one repeats what matters of Playwright's.
_FEATURES_OFF = (
    # What calls home, or changes a request
    "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter",
    "NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate",
    # What Playwright cannot drive
    "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose,PaintHolding,ThirdPartyStoragePartitioning",
    # What starts a process or a frame for each window or page: a third of the work
    "InitialWebUI,PreloadTopChromeWebUI,ProactivelySwapBrowsingInstance,RenderDocument",
    "SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton",
)
FLAGS = (
    # No name or address resolves, so the only requests made are those that the crawler relays.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    # WebRTC sends UDP without asking the resolver. The headless shell knows only the second flag.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--block-new-web-contents",
    "--disable-background-networking",
    "--disable-gpu",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    # A tab keeps the site's scripts from page to page, and by default only those under 3 MB.
    "--enable-features=MemoryCacheStrongReference"
    f":memory_cache_strong_ref_total_size_threshold/{limits.KEPT_RESOURCE_BYTES}"
    f"/memory_cache_strong_ref_resource_size_threshold/{limits.BODY_BYTES}",
    # A script that eats memory crashes its own tab, and not the machine.
    "--js-flags=--max-old-space-size=1024",
)

# The headless shell comes first: with no windows to keep up, it costs less for each page.
_PROGRAMS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "microsoft-edge",
)
_IN_PLAYWRIGHTS_FOLDER = (
    "chromium_headless_shell-*/*/*headless[-_]shell*",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)
HOW_TO_INSTALL = (
    f"Install one with:\n  {platforms.shell_command([sys.executable])} -m playwright install "
    f"--with-deps --only-shell chromium\nOr install Chrome, Edge or your system's chromium, or "
    f"set {SETTING} to its path."
)


def find_chromium(settings: BaseSettings) -> str:
    """Return the path of the program, or raise CrawlgraphError if there is none."""
    if named := settings.get(SETTING) or os.environ.get(SETTING):
        if found := shutil.which(str(Path(named).expanduser())):
            return found
        raise CrawlgraphError(f"{SETTING} is {named}, which is not a program. {HOW_TO_INSTALL}")
    for program in (*_PROGRAMS, *_installed_by_playwright(), *platforms.installed_browsers()):
        if found := shutil.which(str(program)):
            return found
    raise CrawlgraphError(f"Rendering needs Chromium, and none was found. {HOW_TO_INSTALL}")


def _installed_by_playwright() -> list[Path]:
    folder = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or platforms.playwrights_folder()
    return [
        program
        for pattern in _IN_PLAYWRIGHTS_FOLDER
        for program in sorted(Path(folder).expanduser().glob(pattern), key=_numbers, reverse=True)
    ]


def _numbers(program: Path) -> list[int]:
    return list(map(int, re.findall("[0-9]+", str(program))))
