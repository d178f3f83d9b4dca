PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet
# Where an optional library has no build for this Python, its tests are skipped.
OPTIONAL := dask pettingzoo openspiel
SEEDS ?= 1000
SECONDS_EACH ?= 60

.PHONY: demo test soak chaos fuzz vectors

demo: $(VENV)/.run
	$(BIN)/spar demo

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

soak: $(VENV)/.test
	$(BIN)/python -m tests.simulator --seeds $(SEEDS)
	$(BIN)/python -m tests.simulator --seeds $(SEEDS) --protocol 1

chaos: $(VENV)/.test
	$(BIN)/python -m tests.chaos

fuzz: $(VENV)/.test
	$(PIP) -e '.[fuzz]'
	$(BIN)/python -m tests.fuzz --seconds $(SECONDS_EACH)

vectors: $(VENV)/.test
	$(BIN)/python -m tests.vectors

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) -e .
	touch $@

$(VENV)/.test: $(VENV)/.run
	$(PIP) -e '.[test]'
	for extra in $(OPTIONAL); do \
		$(PIP) --only-binary :all: -e ".[$$extra]" || echo "going on without $$extra"; \
	done
	touch $@
