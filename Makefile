PYTHON ?= python3
BIN := .venv/bin
SETUP := PYTHON="$(PYTHON)" sh scripts/setup.sh

.PHONY: demo test lint bench wheels examples setup product

demo: product
	$(BIN)/pcareport demo

test: setup
	$(BIN)/pytest -q -n auto

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: product
	$(BIN)/pip install -q -c constraints.txt --group bench
	$(BIN)/python benchmarks/speed.py $(TABLES)

wheels: .venv/.tools
	$(BIN)/python scripts/check_wheels.py

examples: setup
	$(BIN)/python examples/build.py

# Everything for development.
setup: product .venv/.tools
	@$(SETUP) browser

# An editable install compiles nothing, and where Python may not write bytecode, every run would.
product: .venv/.product
	@$(SETUP) libraries
	@$(BIN)/python -m compileall -q pcareport templates

.venv/.product: pyproject.toml constraints.txt
	$(SETUP) product
	touch $@

.venv/.tools: .venv/.product
	$(SETUP) tools
	touch $@
