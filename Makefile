PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test lint constraints

run: .venv/installed
	@exec $(BIN)/visionq

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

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
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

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

node_modules: package.json
	npm install --silent --no-audit --no-fund
	@touch $@
