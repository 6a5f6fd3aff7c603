# The front door. CMake does the building.
#   make                      the library, its compiler and the program, build/galvan
#   make run                  an example kernel on the best device
#   make test, test-full      the quick tests; all of them
#   make bench                Galvan beside each peer that this machine has; bench/README.md has more
#   make install PREFIX=DIR   the libraries, headers and program; DESTDIR stages them
#   make wheel                the Python package, as a wheel and as source, in dist/

BUILD ?= build
PREFIX ?= /usr/local
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

VENV := $(abspath .venv)
BUILD_PATH := $(abspath $(BUILD))
INSTALL_PACKAGES := PYTHON="$(PYTHON)" tools/install-packages
CTEST := ctest --test-dir "$(BUILD)" --output-on-failure -j $(JOBS)
IN_VENV := env GALVAN_BUILD="$(BUILD_PATH)" GALVAN_CACHE_DIR="$(BUILD_PATH)/test-cache" \
	PYTHONPATH="$(BUILD_PATH)/python" PATH="$(VENV)/bin:$$PATH"
PYTEST := $(IN_VENV) python -m pytest -n $(JOBS)

MAKEFLAGS += --no-print-directory
# tinygrad, which the tests import, has its own meaning for this variable.
unexport PYTHON

.PHONY: all run test test-full test-build bench install wheel clean

# Galvan works without SPIR-V, so a machine where its libraries cannot be installed goes on.
all:
	@$(INSTALL_PACKAGES) build spirv || $(INSTALL_PACKAGES) build
	@cmake -S . -B "$(BUILD)" --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build "$(BUILD)" -j $(JOBS) --target galvan_shared galvan_cli

run: all
	@cmake --build "$(BUILD)" -j $(JOBS) --target example_saxpy
	"$(BUILD)/examples/saxpy"

.venv/%.installed: tests/%.txt
	@$(INSTALL_PACKAGES) python
	@test -x .venv/bin/pip || "$(PYTHON)" -m venv .venv
	@echo "Installing $< into .venv"
	@.venv/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

test-build: .venv/requirements.installed
	@$(INSTALL_PACKAGES) build spirv python test
	@cmake -S . -B "$(BUILD)" --log-level=WARNING -DGALVAN_BUILD_TESTS=ON -DGALVAN_BUILD_PYTHON=ON \
		"-DPython_EXECUTABLE=$(VENV)/bin/python" $(CMAKE_FLAGS)
	@cmake --build "$(BUILD)" -j $(JOBS)

test: test-build
	$(CTEST) --label-exclude full
	@$(PYTEST) -m "not full"

test-full: test-build
	@$(INSTALL_PACKAGES) full
	@$(MAKE) .venv/requirements-full.installed
	$(CTEST)
	@$(PYTEST) -m ""
	PYTHON="$(VENV)/bin/python" .ci/qemu-arm64

bench: .venv/requirements-bench.installed
	@$(INSTALL_PACKAGES) bench
	@$(MAKE) test-build
	@cmake --build "$(BUILD)" -j $(JOBS) --target bench
	@$(IN_VENV) python -m bench $(BENCH_FLAGS)

install: override CMAKE_FLAGS += "-DCMAKE_INSTALL_PREFIX=$(PREFIX)"
install: all
	@cmake --build "$(BUILD)" -j $(JOBS) --target galvan_static
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

wheel: .venv/requirements-wheel.installed
	@$(INSTALL_PACKAGES) build spirv python
	.venv/bin/python -m build -Ccmake.define.GALVAN_PORTABLE=ON
ifeq ($(shell uname),Linux)
	$(IN_VENV) auditwheel repair --only-plat --plat manylinux_2_28_$$(uname -m) -w dist dist/*-linux_*.whl
	rm dist/*-linux_*.whl
endif

clean:
	rm -rf "$(BUILD)"
