PYTHON ?= python3
BIN := .venv/bin

.PHONY: report proofs test lint floors benchmark mutate reference

report: .venv/installed
	$(BIN)/python -m theory_check report $(ARGS)

proofs: .venv/installed
	$(BIN)/python -m theory_check.cli.proofs

test: .venv/installed
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

floors: .venv/linters
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/floors
	$(BIN)/uv pip install --quiet --python .venv/floors --resolution lowest-direct --editable .
	.venv/floors/bin/python -m theory_check report --profile quick --no-cache --out .venv/floors/report

benchmark: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[benchmark]"
	$(BIN)/python benchmarks/run.py $(ARGS)

mutate: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[mutate]"
	$(BIN)/mutmut run
	$(BIN)/mutmut results

reference: proofs
	$(BIN)/python -m theory_check report --profile full --no-cache --out reports/reference
	$(BIN)/python -m theory_check report --paper janz-2026 --no-cache --out reports/janz-2026
	$(BIN)/python docs/screenshot.py reports/reference/index.html docs/report.png

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

.venv/linters: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[lint]"
	touch $@
