PYTHON ?= python3
BIN := .venv/bin
SITE := build/site

.PHONY: run test test-all quick lint

# Pass flags like this: make run ARGS="--port 8060"
run: .venv/.installed
	$(BIN)/python -m isgen serve $(ARGS)

PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

MARKS := not long and not exhaustive

test: .venv/.installed-dev
	$(PYTEST) -m "$(MARKS)" $(ARGS)

test-all: .venv/.installed-dev
	$(PYTEST) $(ARGS)

quick: .venv/.installed-dev
	$(PYTEST) -m "not slow and not long and not exhaustive" $(ARGS)

# mypy and import-linter cannot follow the package-dir mapping, so they check an installed copy.
lint: .venv/.installed-dev node_modules/.package-lock.json
	node_modules/.bin/biome ci --error-on-warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --target $(SITE) .
	cd $(SITE) && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache --strict -p isgen
	cd $(SITE) && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("isgen needs Python 3.11 or newer: make PYTHON=/path/to/python" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/.installed-dev: requirements-dev.txt requirements-extras.txt .venv/.installed
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
