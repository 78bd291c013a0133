PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test test-slow lint perf constraints

run: .venv/installed
	@exec $(BIN)/visionq

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

test-slow: .venv/installed-ml
	$(BIN)/pytest -m slow $(ARGS)

perf: .venv/installed-dev
	$(BIN)/python -m perf $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings
	npm run --silent lint

# Pins the newest versions that pyproject.toml allows.
constraints: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade --upgrade-strategy eager --editable '.[dev]'
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; this takes a minute or two the first time."
	@$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the development tools into .venv."
	@$(INSTALL) '.[dev]'
	@touch $@ .venv/installed

# The ml extra but for torchvision, which the tests do without and which does not work with every CPU build of torch.
.venv/installed-ml: .venv/installed-dev
	@echo "Installing torch and transformers into .venv."
	@$(INSTALL) . torch 'transformers[serving]' peft trl accelerate
	@touch $@

node_modules: package.json
	npm install --silent --no-audit --no-fund
	@touch $@
