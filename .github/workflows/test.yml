name: test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
          # Naming metal makes its absence a failure, where the default would skip its tests.
          - os: macos-15
            devices: cpu metal
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      GALVAN_TEST_DEVICES: ${{ matrix.devices }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make
      - run: build/galvan devices
      - run: make test
