# Each target sets up what it needs in .venv, and reports its progress on standard error.
PYTHON ?= python3
VENV ?= .venv
TESTS ?= -n 2
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check

.PHONY: demo test test-plain compile lowest lint benchmarks mutation

demo: $(VENV)/.product
	@echo "Extracting examples/article.html" >&2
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

$(VENV)/.created:
	@echo "Creating the virtual environment $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@touch $@

# Dependency groups need pip 25.1.
$(VENV)/.pip: | $(VENV)/.created
	@$(PIP) install "pip>=25.1" >&2
	@touch $@

# The demo reads one page, so neither C modules nor bytecode would repay the time to compile them.
# The variable, unlike pip's flag, also reaches the environment in which pip builds the package.
$(VENV)/.product: pyproject.toml | $(VENV)/.created
	@echo "Installing smallprint and its dependencies, without compiling" >&2
	@SMALLPRINT_COMPILE=0 PIP_COMPILE=0 $(PIP) install -e . >&2
	@touch $@

$(VENV)/.test: pyproject.toml $(VENV)/.pip
	@echo "Installing the test dependencies and compiling smallprint, which takes a few minutes" >&2
	@$(PIP) install -e ".[test]" >&2
	@touch $@ $(VENV)/.product

$(VENV)/.lint $(VENV)/.benchmarks $(VENV)/.mutation: $(VENV)/.%: pyproject.toml $(VENV)/.pip
	@$(PIP) install --group $* >&2
	@touch $@
