name: test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make
      - run: build/galvan devices
      - run: make test

  # There is no compiler for cpu here, so this runs the tests that take a device, on metal.
  metal:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      GALVAN_TEST_DEVICES: metal
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make run
      - run: build/galvan devices
      - run: make test-build
      - run: build/tests/conformance_suite metal
      - run: .venv/bin/python -m pytest -m "not full" -k "metal] or metal-" tests/language tests/library
