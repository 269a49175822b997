# Each target does its own set-up. ARGS go to the command: make serve ARGS="--port 0"

PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint files pictures

serve: .venv/installed
	$(BIN)/pathcore serve $(ARGS)

test: .venv/dev-installed
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/python -c "from pathcore.cli.site import fetch_runtime, site_files; site_files(fetch_runtime())"
	$(BIN)/pytest -q -n 2 --dist loadfile $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# After adding or removing a module that the page loads.
files: .venv/installed
	$(BIN)/python -m tests.page_files

# After changing an algorithm or a lesson.
pictures: .venv/installed
	PYTHONPATH=static $(BIN)/python docs/draw_pictures.py

.venv/installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'pathcore needs Python 3.11 or later: try make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
