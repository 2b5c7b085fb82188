# `make demo` and `make test` set everything up themselves, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint benchmark lowest install browser

demo: install
	$(BIN)/tdkit demo

test: install browser
	$(BIN)/pytest -n auto --dist loadscope
	$(BIN)/tdkit verify

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: install
	$(BIN)/python -m benchmarks

# Each dependency at its lower bound, in a venv of its own. Old releases have wheels for Python 3.11.
LOWEST := .venv/lowest
lowest: install browser
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python $(LOWEST) hypothesis playwright pytest-xdist uv
	cd $(LOWEST) && bin/tdkit demo
	$(LOWEST)/bin/pytest -n auto --dist loadscope $(addprefix tests/,handout marking platforms reports scaffold)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tdkit needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@

# The system's Chromium if there is one; else Debian's, where we may install it; else Playwright's own.
browser: install
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release \
	     && apt-get update -qq && apt-get install -y -qq chromium >/dev/null; } \
	|| $(BIN)/playwright install chromium
