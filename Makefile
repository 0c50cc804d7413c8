PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal -rfEs

# `$(value …)` and the environment keep make and the shell from reading a URL's $, & and quotes.
override URL := $(value URL)
export URL

.PHONY: audit scrapyd deploy test test-slow lint bench docs

audit: .venv/installed  ## Audit URL=… with any ARGS=…, or else the demo shop
	@if [ -n "$$URL" ]; then $(BIN)/crawlgraph audit "$$URL" $(ARGS); else $(BIN)/crawlgraph demo $(ARGS); fi

scrapyd: .venv/installed  ## Serve this project on loopback; ARGS='--port 6801' for another port
	$(BIN)/crawlgraph scrapyd $(ARGS)

deploy: .venv/installed  ## Send this project to the scrapyd at SCRAPYD_URL=…
	$(BIN)/crawlgraph deploy $(ARGS)

test: .venv/installed
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: .venv/installed  ## The few heavy tests: real sites, thousands of pages, a browser under stress
	$(PYTEST) -m slow $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed .venv-advertools/installed  ## See docs/performance.md
	$(BIN)/python -m benchmarks.peers_compared .venv-advertools
	for name in manners generated_crawl recrawl importing rendering workers; do $(BIN)/python -m benchmarks.$$name || exit; done
	$(BIN)/python -m benchmarks.commands build/shapes $(ARGS)
	$(BIN)/python -m benchmarks.successors generated build/shapes
	$(BIN)/python -m benchmarks.exploring build/shapes/magazine-100000.db

docs: .venv/installed  ## Write the reference pages from the declarations
	$(BIN)/python -m analysis.cli.reference_pages docs

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("crawlgraph needs Python 3.11 or newer: make PYTHON=python3.11")'
	@echo "Setting up .venv, once"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv-advertools/installed:
	$(PYTHON) -m venv .venv-advertools
	.venv-advertools/bin/pip install --quiet --disable-pip-version-check advertools==0.18.0 scrapy==2.19.0
	@touch $@
