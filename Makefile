# Each target sets up what it needs in .venv, and says nothing on standard output while it does.
PYTHON ?= python3
VENV ?= .venv
TESTS ?= -n 2
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check

.PHONY: demo test test-plain compile lowest lint benchmarks mutation

demo: $(VENV)/.product
	@$(BIN)/smallprint examples/article.html --url https://deskdrawer.example/reviews/quillbox.html

test: $(VENV)/.test
	$(BIN)/python -m pytest -q $(TESTS)

# The tests again, on a copy of the packages without their compiled modules. The slow ones that
# only drive other processes are left out.
test-plain: $(VENV)/.test
	@$(BIN)/python hatch_build.py --plain build/plain
	PYTHONPATH=$(CURDIR)/build/plain $(BIN)/python -m pytest -q $(TESTS) \
	  $(addprefix --ignore=tests/core/,batch integrations server) \
	  $(addprefix --ignore-glob=,'*browser*' '*publish_notion*' '*example_plugin*')

# After editing a compiled module, whose old build would otherwise still be imported.
compile: $(VENV)/.test
	$(BIN)/python hatch_build.py

# The tests again, with every dependency at its declared lower bound.
lowest:
	@$(PYTHON) -m venv --clear $(VENV)-lowest
	@$(PYTHON) -m tools.lowest_bounds > $(VENV)-lowest/constraints.txt
	@PIP_CONSTRAINT="$(abspath $(VENV)-lowest/constraints.txt)" $(MAKE) test VENV=$(VENV)-lowest

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.test $(VENV)/.benchmarks

mutation: $(VENV)/.test $(VENV)/.mutation
	$(BIN)/python -m benchmarks.mutation

$(VENV)/.pip:
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) install "pip>=25.1" >&2
	@touch $@

$(VENV)/.product: pyproject.toml $(VENV)/.pip
	@$(PIP) install -e . >&2
	@touch $@

$(VENV)/.test: pyproject.toml $(VENV)/.pip
	@$(PIP) install -e ".[test]" >&2
	@touch $@ $(VENV)/.product

$(VENV)/.lint $(VENV)/.benchmarks $(VENV)/.mutation: $(VENV)/.%: pyproject.toml $(VENV)/.pip
	@$(PIP) install --group $* >&2
	@touch $@
