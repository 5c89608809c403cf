# Needs only Python 3.11+ and make: uv is installed into .tools, and uv installs the rest.
PYTHON ?= python3
UV := .tools/uv/bin/uv
export UV_PYTHON_PREFERENCE ?= system
RUN := $(UV) run --locked
BENCH := $(RUN) --group peers python -m tests.benchmarks
DATA ?= ../shared/data

.PHONY: help run test lint package-check bench bench-stack openapi

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

run: | $(UV) ## Serve on port 8711; ARGS="--port 9000 --data DIR" passes options
	$(UV) sync --locked --no-dev --inexact
	exec .venv/bin/factkeep serve $(ARGS)

test: | $(UV) ## Run the tests
	$(RUN) pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: | $(UV) ## Check style, types and the direction of imports
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

package-check: | $(UV) ## Install a wheel and a git URL, and run each outside the checkout
	$(RUN) pytest tests/packaging

bench: | $(UV) ## Measure against the peers, for about half an hour: make bench DATA=folder (see docs/development.md)
	@test -d "$(DATA)/locomo" || { echo "DATA must name a folder that holds locomo/*.json" >&2; exit 2; }
	$(BENCH).recall "$(DATA)/locomo"
	$(BENCH).search_speed "$(DATA)/locomo"
	$(BENCH).write_rule
	$(BENCH).swap_speed
	$(BENCH).handoff_memory

bench-stack: stack-build ## Measure cold starts, and make the long fault run
	$(BENCH).cold_start
	$(BENCH).faults

openapi: | $(UV) ## Write functions/docs/openapi.json from the handlers
	$(RUN) python -m factkeep.local.openapi

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"

-include infra/stack.mk
