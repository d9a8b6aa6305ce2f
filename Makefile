PYTHON ?= python3
# The tests start many processes, which would each compile the whole project.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := $(BIN)/pip-compile --quiet --strip-extras --no-header --no-annotate \
	--no-emit-index-url --no-emit-find-links --no-emit-trusted-host
# Neither formatter reads pyproject.toml. DjHTML only indents, since a formatter that breaks lines
# can put a space before a comma. So long lines are wrapped by hand, and lint finds them.
DJHTML := $(BIN)/djhtml --tabwidth 2
BEAUTIFY := $(BIN)/css-beautify --indent-size 2 --end-with-newline --space-around-combinator
sources = $(shell find tournament nightpact arena -name '*.$(1)')

.PHONY: demo test lint format drill bench bench-lab pins

demo: .venv/runs
	@exec $(BIN)/nightpact demo $(if $(GAME),--game $(GAME)) $(if $(PORT),--port $(PORT))

test: .venv/tests
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(DJHTML) --check $(call sources,html)
	@for css in $(call sources,css); do $(BEAUTIFY) $$css | diff -u $$css - || exit 1; done
	@! LC_ALL=C.UTF-8 grep -nE '.{121}' $(foreach kind,html css js,$(call sources,$(kind))) \
		|| { echo "These lines pass 120 characters."; exit 1; }
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: .venv/tests
	$(BIN)/ruff format .
	@$(DJHTML) $(call sources,html)
	@$(BEAUTIFY) --replace $(call sources,css)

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
	$(PIN) --all-extras -c requirements.txt -o requirements-dev.txt pyproject.toml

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
