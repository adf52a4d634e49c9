# Each target sets up what it needs, with plain venv and pip.
PYTHON ?= python3
BIN := .venv/bin
# Tests start many processes, and each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-fast lint bench constraints

demo: .venv/installed
	$(BIN)/chartproof summarize examples/energy.png

# Also needs chromium and PostgreSQL, which .ci/run installs on Debian.
test: .venv/installed-dev .venv/axe/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-fast: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# CHOCOLATE=folder adds the count of model samples, and CHARTS="folder..." the speed of reading images.
bench: .venv/installed-dev
	$(BIN)/python benchmarks/startup.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/judging.py
	$(BIN)/python benchmarks/render.py
	$(BIN)/python benchmarks/image_memory.py
	$(BIN)/python benchmarks/serving.py
	$(BIN)/python benchmarks/batch_memory.py
	$(if $(CHARTS),$(BIN)/python benchmarks/reading.py $(CHARTS))
	$(if $(CHOCOLATE),$(BIN)/python benchmarks/samples.py "$(CHOCOLATE)")

constraints:
	$(PYTHON) -m venv --clear .venv-constraints
	.venv-constraints/bin/python -m pip install --quiet --editable ".[dev]"
	echo "# The versions that are tested. To renew them: make constraints" > constraints.txt
	.venv-constraints/bin/python -m pip freeze --exclude-editable >> constraints.txt
	rm -r .venv-constraints

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

# Compiling every module beforehand would take longer than the rest of the install.
.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/installed

# The page's tests run axe-core in the browser.
.venv/axe/installed: | $(BIN)/python
	npm install --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --prefix .venv/axe axe-core@4.14.1
	touch $@
