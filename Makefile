PYTHON ?= python3
VENV ?= .venv
DEMO = .venv-demo
LOWEST = .venv-lowest
BENCH = .venv-bench
ACTIONLINT = $(CURDIR)/.cache/actionlint

.PHONY: demo prove test test-lowest test-runners test-hosts test-browser test-postgres lint lint-recipes bench $(BENCH)

demo: $(DEMO)/ready
	PATH="$(abspath $(DEMO))/bin:$$PATH" wicked-testing run --init scenarios docs/examples
	$(DEMO)/bin/wicked-testing verify --all
	$(DEMO)/bin/wicked-testing insight "what was the last verdict for test-runner-self-test?"

test: $(VENV)/ready
	$(VENV)/bin/pytest -q -n auto --dist worksteal

prove: $(VENV)/ready
	PATH="$(abspath $(VENV))/bin:$$PATH" wicked-testing prove

# With the oldest release of each dependency that pyproject.toml allows.
test-lowest: $(VENV)/ready
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -q --disable-pip-version-check . $$($(VENV)/bin/python tests/lowest/pins.py)
	PATH="$(abspath $(LOWEST))/bin:$$PATH" bash tests/lowest/smoke.sh

# Each folder of tests/runners installs its real runners under .cache/runners.
test-runners: $(VENV)/ready
	for script in tests/runners/*/install.sh; do bash "$$script" || exit; done
	$(VENV)/bin/pytest -q -n 2 tests/runners/*/

test-hosts: $(VENV)/ready
	tests/hosts/install.sh
	tests/hosts/offline.sh $(VENV)/bin/pytest -q -n 2 tests/hosts

test-browser: $(VENV)/ready
	$(VENV)/bin/pip install -q --disable-pip-version-check -e '.[browser]'
	tests/browser/install.sh
	$(VENV)/bin/pytest -q tests/browser

test-postgres: $(VENV)/ready
	$(VENV)/bin/pip install -q --disable-pip-version-check -e '.[postgres]'
	$(VENV)/bin/pytest -q tests/postgres

lint-recipes: $(ACTIONLINT)/bin/actionlint
	PATH="$(ACTIONLINT)/bin:$$PATH" actionlint docs/recipes/github-actions*.yml

lint: $(VENV)/ready
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict
	$(VENV)/bin/lint-imports

# Installed as a user has it, with no development package to slow Python's start.
$(BENCH):
	$(PYTHON) -m venv $(BENCH)
	$(BENCH)/bin/pip install -q --disable-pip-version-check '.[bench]'

bench: $(BENCH)
	status=0; for name in start_up runners ledger output recording history loops; do $(BENCH)/bin/python tests/benchmarks/$$name.py || status=1; done; exit $$status

$(ACTIONLINT)/bin/actionlint:
	micromamba create -q -y -p $(ACTIONLINT) --override-channels -c conda-forge actionlint

$(DEMO)/ready: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/pip install -q --disable-pip-version-check -e .
	touch $@

$(VENV)/ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q --disable-pip-version-check -e '.[test,lint]'
	touch $@
