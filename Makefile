PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint programs

demo: .venv/installed
	$(BIN)/python -m focused.demo

test: .venv/installed-dev programs
	$(BIN)/python -m compileall -q focused benchmarks tests/support
	$(BIN)/python -m pytest -n 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

programs:
	sh tests/support/install-programs.sh

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q focused
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
