PYTHON ?= $(or $(shell command -v python3.15),python3)
# `make run` installs a compiled copy in .venv. Tests and lint use an editable install in .venv-dev.
DEV_BIN := .venv-dev/bin
PACKAGE_FILES := $(shell find src/wreckoner -type f ! -name '*.pyc' ! -name '.*')
COMPILED_TESTS ?= tests/rules tests/engine tests/encounter tests/analysis tests/golden tests/auto tests/map tests/geometry

.PHONY: run test lint wheel test-wheel

run: .venv/.installed
	.venv/bin/wreckoner serve

test: lint
	$(DEV_BIN)/pytest -n auto

lint: .venv-dev/.installed
	$(DEV_BIN)/ruff check .
	$(DEV_BIN)/ruff format --check .
	$(DEV_BIN)/mypy
	$(DEV_BIN)/lint-imports

# The compiled build as a wheel. Unlike an install, it fails if the compilation fails.
wheel: | $(DEV_BIN)/python
	rm -f dist/wreckoner-*.whl
	WRECKONER_COMPILE=1 $(DEV_BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .

test-wheel: wheel
	$(DEV_BIN)/python -m venv --clear build/venv
	build/venv/bin/python -m pip install --quiet "$$(echo dist/wreckoner-*.whl)[dev]"
	build/venv/bin/wreckoner --version | grep -F '(compiled)'
	build/venv/bin/pytest -n auto $(COMPILED_TESTS)

.venv/bin/python $(DEV_BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Wreckoner needs Python 3.15 or later. Install it, or name it: make PYTHON=/path/to/python3.15")'
	$(PYTHON) -m venv $(@:/bin/python=)

.venv/.installed: pyproject.toml setup.py $(PACKAGE_FILES) | .venv/bin/python
	@echo "Installing Wreckoner. This takes a minute or two, and is repeated only when the source changes."
	.venv/bin/python -m pip install --quiet .
	@.venv/bin/wreckoner --version
	touch $@

.venv-dev/.installed: pyproject.toml | $(DEV_BIN)/python
	WRECKONER_COMPILE=0 $(DEV_BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
