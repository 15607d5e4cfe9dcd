PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint bench

run: $(READY)
	$(BIN)/onword predict "If you have any questions, please let me "
	$(BIN)/onword predict "The results are shown in the foll"
	$(BIN)/onword generate "Thank you for" --words 20

test: $(READY)
	$(BIN)/pytest -q

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python benchmarks/speed.py

# The tests train models, with the torch that trained the bundled one. For its small CPU build on Linux:
# PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu make run
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

include editors/editors.mk
