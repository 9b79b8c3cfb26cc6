# `scripts/with NEED… -- COMMAND` installs what is missing, then runs the command.

BUILT := $(or $(CARGO_TARGET_DIR),target)
STEADYHAND := $(BUILT)/release/steadyhand
WINDOWS := x86_64-pc-windows-gnu
TEST_NEEDS := browser screen rust packages python desktop

.PHONY: demo fleet test test-full bench soak fuzz release packages test-packages lint format windows

# Files forty claims in the bundled portal.
demo: release
	@scripts/with browser -- "$(STEADYHAND)" demo

# Starts a whole fleet on this computer, for a trial.
fleet: release
	@scripts/with browser postgres seaweedfs temporal -- "$(STEADYHAND)" fleet

test: lint
	@scripts/with $(TEST_NEEDS) -- scripts/test --no-default-features

# Adds the long suites, a real Vault, Mailpit and llama.cpp, Schemathesis and the Windows build under Wine.
test-full: lint
	@scripts/with linters -- cargo clippy --locked --workspace --all-targets --features full -- -D warnings
	@scripts/with $(TEST_NEEDS) postgres seaweedfs vault mailpit temporal node22 llama php_apps embedding namespaces desktop_apps -- scripts/test --features full
	@scripts/with browser python namespaces -- tests/api/fuzz "$(BUILT)/debug/steadyhand"
	@scripts/with packaging_linters -- tests/packaging/lint
	@$(MAKE) --no-print-directory windows
	@scripts/with wine python -- tests/windows/run

# Times Steadyhand beside its peers, and writes docs/speed-table.md and docs/speed.svg.
bench: release
	@STEADYHAND_BIN="$(STEADYHAND)" BENCH_BEST_FLAGS=--shortcuts scripts/with browser peers python -- node bench/speed/run.mjs

# Files ROWS rows through the server, while its browsers are killed and the site misbehaves by SEED.
soak: release
	@STEADYHAND_BIN="$(STEADYHAND)" scripts/with browser node -- node bench/soak.mjs $(or $(ROWS),2000) $(or $(SEED),1)

# Fuzzes each of our parsers, or those that TARGETS names, for SECONDS_EACH.
fuzz:
	@scripts/with fuzzer -- fuzz/run $(or $(SECONDS_EACH),20) $(TARGETS)

# The browser comes first, so that any question for a password is asked before the long build.
release:
	@scripts/with browser rust -- cargo build --locked --release -p steadyhand

# A .deb, a tarball and a Windows zip, in target/packages. NATIVE_BIN and WINDOWS_BIN name programs that are built already.
packages: $(if $(NATIVE_BIN),,release)
ifndef WINDOWS_BIN
	@scripts/with windows -- cargo build --locked --release -p steadyhand --target $(WINDOWS)
endif
	@rm -rf "$(BUILT)/packages"
	@scripts/with packaging -- packaging/build "$(BUILT)/packages" host "$(or $(NATIVE_BIN),$(STEADYHAND))"
	@scripts/with packaging -- packaging/build "$(BUILT)/packages" $(WINDOWS) \
		"$(or $(WINDOWS_BIN),$(BUILT)/$(WINDOWS)/release/steadyhand.exe)" "$(or $(NATIVE_BIN),$(STEADYHAND))"

# Installs each package, and by `cargo install --git` unless INSTALLED_BIN names that program, and runs the demo.
test-packages: packages
	@scripts/with installing -- tests/packaging/install "$(BUILT)/packages" "$(INSTALLED_BIN)"

lint:
	@scripts/with browser linters packages -- cargo fmt --all --check
	@scripts/with packages -- npm run --silent lint
	@scripts/with python_linters -- sh -c '"$$RUFF" format --check -q && "$$RUFF" check -q && "$$MYPY"'
	@scripts/with linters -- cargo clippy --locked --workspace --all-targets --no-default-features -- -D warnings

format:
	@scripts/with linters -- cargo fmt --all
	@scripts/with packages -- npm run --silent format
	@scripts/with python_linters -- sh -c '"$$RUFF" format -q'

windows:
	@scripts/with linters windows -- cargo clippy --locked --workspace --all-targets --target $(WINDOWS) -- -D warnings
	@scripts/with windows -- cargo build --locked -p steadyhand --target $(WINDOWS)
