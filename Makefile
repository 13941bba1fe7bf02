PYTHON ?= python3
BIN := .venv/bin

LOWEST := build/lowest

.PHONY: demo test test-lowest lint clean

demo: .venv/.base
	$(BIN)/advisee demo

test: lint
	$(BIN)/pytest -q -n auto

# The tests again, with each dependency at the lower bound that pyproject.toml gives it. Needs the oldest Python, 3.11.
test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/pytest -q $(TESTS)

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv $(LOWEST)
	sed -n 's/^ *"\([A-Za-z0-9_-]*\)>=\([^,;"]*\).*/\1==\2/p' pyproject.toml > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check -c $(LOWEST)/constraints.txt -e ".[all,dev]"
	touch $@

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[all,dev]"
	touch $@ .venv/.base

clean:
	rm -rf .venv build *.egg-info
