PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal -rfEs

# `$(value …)` and the environment keep make and the shell from reading a URL's $, & and quotes.
override URL := $(value URL)
export URL

.PHONY: audit scrapyd deploy test test-slow lint wheels bench docs

audit: .venv/installed  ## Audit URL=… with any ARGS=…, or else the demo shop
	@if [ -n "$$URL" ]; then $(BIN)/crawlgraph audit "$$URL" $(ARGS); else $(BIN)/crawlgraph demo $(ARGS); fi

scrapyd: .venv/installed  ## Serve this project on loopback; ARGS='--port 6801' for another port
	$(BIN)/crawlgraph scrapyd $(ARGS)

deploy: .venv/installed  ## Send this project to the scrapyd at SCRAPYD_URL=…
	$(BIN)/crawlgraph deploy $(ARGS)

test: .venv/dev-installed
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: .venv/dev-installed  ## The few heavy tests: real sites, thousands of pages, a browser under stress
	$(PYTEST) -m slow $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for system in win32 darwin; do $(BIN)/mypy --platform $$system --cache-dir .mypy_cache/$$system analysis crawlgraph settings || exit; done

wheels: .venv/dev-installed  ## Check that Windows and Apple silicon need no compiler
	for system in x86_64-pc-windows-msvc aarch64-apple-darwin; do \
	  MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --only-binary :all: --python-platform $$system \
	    --python-version 3.12 --all-extras --constraints requirements.txt pyproject.toml >/dev/null || exit; done

bench: .venv/dev-installed .venv-advertools/installed  ## See docs/performance.md
	$(BIN)/python -m benchmarks.peers_compared .venv-advertools
	for name in installing paraphrases manners generated_crawl recrawl importing rendering workers; do $(BIN)/python -m benchmarks.$$name || exit; done
	$(BIN)/python -m benchmarks.commands build/shapes $(ARGS)
	$(BIN)/python -m benchmarks.successors generated build/shapes
	$(BIN)/python -m benchmarks.exploring build/shapes/magazine-100000.db

docs: .venv/installed  ## Write the reference pages from the declarations
	$(BIN)/python -m analysis.cli.reference_pages docs

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("crawlgraph needs Python 3.11 or newer: make PYTHON=python3.11")'
	@echo "Setting up .venv, once"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[scrapyd,redis,mcp]'
	@touch $@

.venv/dev-installed: .venv/installed
	@$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	@touch $@

.venv-advertools/installed:
	$(PYTHON) -m venv .venv-advertools
	.venv-advertools/bin/pip install --quiet --disable-pip-version-check advertools==0.18.0 scrapy==2.19.0
	@touch $@
