name: Release

on:
  push:
    tags: ["v*"]
  # Builds the packages, and releases nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since a program needs the C library that it was built with or a later one.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/steadyhand${{ matrix.suffix }}
      PYTHON: python
      DEBFULLNAME: ${{ vars.DEBFULLNAME }}
      DEBEMAIL: ${{ vars.DEBEMAIL }}
      # Installing Microsoft's C runtime would need an administrator.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: Install the project's Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --no-self-update
          rustup default "$version"
      - run: cargo build --locked --release --package steadyhand --target "$TARGET"
      - name: Check that the tag is this version
        if: github.ref_type == 'tag'
        run: test "$("$PROGRAM" --version)" = "steadyhand ${GITHUB_REF_NAME#v}"
      - name: Run the demo
        # That runner has no browser.
        if: matrix.runner != 'ubuntu-22.04-arm'
        run: STEADYHAND_HOME="$RUNNER_TEMP/home" "$PROGRAM" demo
      - run: packaging/build target/packages "$TARGET" "$PROGRAM"
      - uses: actions/upload-artifact@v5
        with: { name: "${{ matrix.target }}", path: target/packages, if-no-files-found: error }

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with: { merge-multiple: true }
      - run: sha256sum steadyhand* > SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" steadyhand* SHA256SUMS --repo "$GITHUB_REPOSITORY" --draft --generate-notes
