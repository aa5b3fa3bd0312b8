PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint train evaluate bench

demo: .venv/base
	$(BIN)/naze demo

test: .venv/dev
	$(BIN)/pytest -q

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

train: .venv/train
	$(BIN)/python -m training $(DATA)

evaluate: .venv/base
	$(BIN)/python -m evaluation $(DATA) $(TASKS)

bench: .venv/bench
	$(BIN)/python -m benchmarks.speed $(DATA)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("naze needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/dev .venv/train .venv/bench: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$(@F)]'
	@touch $@
