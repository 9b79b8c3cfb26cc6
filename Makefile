# `scripts/with NEED… -- COMMAND` installs what is missing, then runs the command.

STEADYHAND := $(or $(CARGO_TARGET_DIR),target)/release/steadyhand
TEST_NEEDS := browser screen rust packages python desktop

.PHONY: demo test test-full bench release lint format windows

# Files forty claims in the bundled portal.
demo: release
	@scripts/with browser -- "$(STEADYHAND)" demo

test: lint
	@scripts/with $(TEST_NEEDS) -- scripts/test --no-default-features

# Adds the long suites, a real Vault, Mailpit and llama.cpp, Schemathesis and the Windows cross-build.
test-full: lint
	@scripts/with linters -- cargo clippy --locked --workspace --all-targets --features full -- -D warnings
	@scripts/with $(TEST_NEEDS) postgres seaweedfs vault mailpit temporal node22 llama php_apps embedding -- scripts/test --features full
	@scripts/with browser python namespaces -- tests/api/fuzz "$(or $(CARGO_TARGET_DIR),target)/debug/steadyhand"
	@$(MAKE) --no-print-directory windows

# Times Steadyhand beside its peers, and writes docs/speed-table.md and docs/speed.svg.
bench: release
	@STEADYHAND_BIN="$(STEADYHAND)" BENCH_BEST_FLAGS=--shortcuts scripts/with browser peers python -- node bench/speed/run.mjs

# The browser comes first, so that any question for a password is asked before the long build.
release:
	@scripts/with browser rust -- cargo build --locked --release -p steadyhand

lint:
	@scripts/with browser linters packages -- cargo fmt --all --check
	@scripts/with packages -- npm run --silent lint
	@scripts/with linters -- cargo clippy --locked --workspace --all-targets --no-default-features -- -D warnings

format:
	@scripts/with linters -- cargo fmt --all
	@scripts/with packages -- npm run --silent format

windows:
	@scripts/with linters windows -- cargo clippy --locked --workspace --all-targets --target x86_64-pc-windows-gnu -- -D warnings
	@scripts/with windows -- cargo build --locked -p steadyhand --target x86_64-pc-windows-gnu
