name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes make
      - run: make wheel
      - run: python3 -m venv /tmp/user && /tmp/user/bin/pip install dist/*.whl
      - run: >-
          /tmp/user/bin/galvan run examples/saxpy.metal saxpy x=iota:4 y=1,1,1,1 a=2 --threads 4
          --expect y=1,3,5,7
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ runner.arch }}
          path: dist/*
