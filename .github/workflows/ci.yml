name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Install the workspace's rust-version
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
          rustup default "$version"
      - run: cargo xtask ci
      - if: runner.os == 'Linux'
        run: |
          rustup target add wasm32-unknown-unknown
          CHROMIUM=google-chrome cargo xtask wasm
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb libgl1 libgl1-mesa-dri libxi6 libxkbcommon0
          cargo xtask engines
      - name: Use the command that `engines` has built from Neovim
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/neovim" --override-channels --channel conda-forge 'nvim>=0.11'
          PATH=$PWD/target/debug:$PATH "$RUNNER_TEMP/neovim/bin/nvim" --clean --headless -l tools/carrot-signals-cli/tests/neovim.lua
