PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint bench examples setup

demo: setup
	$(BIN)/pcareport demo

test: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/pip install -q -c constraints.txt --group bench
	$(BIN)/python benchmarks/speed.py $(TABLES)

examples: setup
	$(BIN)/python examples/build.py

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	PYTHON="$(PYTHON)" sh scripts/setup.sh
	touch $@
