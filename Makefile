PYTHON ?= python3
BIN := .venv/bin
EXAMPLE := examples/data

.PHONY: example test benchmarks

example: .venv/installed
	$(BIN)/genenet build $(EXAMPLE)/human.gaf.gz --ontology $(EXAMPLE)/go.obo.gz \
		--reference $(EXAMPLE)/interactions.tsv.gz -o results

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

benchmarks: .venv/installed-peers
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
