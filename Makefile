PYTHON ?= python3
BIN := .venv/bin

# Or every worker, and every server that a test starts, would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-fast lint bench catalogues

run: .venv/.runs
	$(BIN)/battlelog demo

test: .venv/.tests
	$(BIN)/pytest -n 4  # more than the cores, since many tests wait

test-fast: .venv/.tests
	$(BIN)/pytest -n 2 tests/domain tests/projections tests/shelf

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.tests
	$(BIN)/python -m tests.bench

catalogues: .venv/.tests
	$(BIN)/python -m tests.catalogues

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.tests: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
