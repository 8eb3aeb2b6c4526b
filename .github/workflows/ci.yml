name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: make test

  # Runs none of the change's code: the verifier, the policy and the signers all come from the base branch.
  receipt:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.base_ref || github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ env.BASE }}
          path: base
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          path: change
          fetch-depth: 0
          persist-credentials: false
      - name: Build the base branch's verifier
        working-directory: base
        run: cargo build --locked --bin glass
      - name: Verify the receipt
        working-directory: change
        run: ../base/target/debug/glass receipt verify --trust-ref "refs/remotes/origin/$BASE"
