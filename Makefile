PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test lint test-wheel test-slow bench soak

demo: $(READY)
	$(BIN)/python examples/demo.py

test: lint
	$(BIN)/pytest --numprocesses=auto --dist=loadfile -rfEs --nbmake --nbmake-timeout=900 tests notebooks

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-wheel: $(READY)
	$(BIN)/pytest -m slow tests/installs -k the_wheel_works

test-slow: $(READY)
	$(BIN)/pytest -m slow -rfEs

bench: $(READY)
	$(BIN)/python -m benchmarks

soak: $(READY)
	$(BIN)/python -m tests.soak

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
