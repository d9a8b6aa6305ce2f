PYTHON ?= python3
# The tests start many processes, which would each compile the whole project.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := $(BIN)/pip-compile --quiet --strip-extras --no-header --no-annotate \
	--no-emit-index-url --no-emit-find-links --no-emit-trusted-host

.PHONY: demo test lint drill bench bench-lab pins

demo: .venv/runs
	@exec $(BIN)/nightpact demo $(if $(GAME),--game $(GAME)) $(if $(PORT),--port $(PORT))

test: .venv/tests
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

drill: .venv/tests
	$(BIN)/python -m tests.drill $(ARGS)

bench: .venv/tests
	$(BIN)/python -m benchmarks.production $(ARGS)

# TextArena is for this benchmark alone.
bench-lab: .venv/tests
	$(PIP) -c requirements-dev.txt textarena==0.7.4
	$(BIN)/python -m benchmarks.lab $(ARGS)

pins: .venv/tests
	$(PIP) pip-tools
	$(PIN) --extra postgres -o requirements.txt pyproject.toml
	$(PIN) --extra postgres --extra dev -c requirements.txt -o requirements-dev.txt pyproject.toml

.venv/runs: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Nightpact needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing Nightpact into .venv. This takes about a minute, once."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) -r requirements.txt
	@$(PIP) --no-deps -e .
	@touch $@

.venv/tests: .venv/runs requirements-dev.txt
	@$(PIP) -r requirements-dev.txt
	@touch $@
