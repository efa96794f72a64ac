PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
COMPILED := pyproject.toml hatch_build.py $(shell find stanmodels -name '*.stan*' -o -name '*.cpp')

# pip is spared compiling every module, so Python must keep the bytecode of those that it uses.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint benchmarks clean

demo: $(VENV)/installed
	$(BIN)/bayescheck normality example:new_haven --column temperature
	@echo
	$(BIN)/bayescheck normality example:old_faithful --column eruptions

test: $(VENV)/installed-test
	$(BIN)/pytest -n auto -m "not slow and not r and not cmdstan"

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs the environment of environment.yml and benchmarks/peers.yml, activated, with this project installed in it.
benchmarks:
	python benchmarks/all.py

clean:
	rm -rf $(VENV) build dist stanmodels/bayescheck_stan/lib

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(COMPILED) | $(BIN)/pip
	@echo "Installing, and compiling the Stan programs (about two minutes the first time) ..."
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/installed-%: $(COMPILED) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[test,$*]"
	@touch $@ $(VENV)/installed
