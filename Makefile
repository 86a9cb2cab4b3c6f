# A thin front for CMake. Each target first installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=RelWithDebInfo
compile = cmake --build $(BUILD) -j $(JOBS)
# Relative if it can be, since make cannot take a path with a space.
build_from_example = $(if $(filter /%,$(BUILD)),,../../)$(BUILD)

.NOTPARALLEL: # The targets share apt and the build directory. Ninja uses every core.
.PHONY: all deb demo dist test fuzz exhaustive coverage misra lint format clean

all:
	@scripts/setup.sh tool
	@$(configure) -DALLOT_BUILD_TOOL=ON
	@$(compile) --target allot_installed

deb: all
	@scripts/setup.sh deb
	@cd $(BUILD) && cpack

demo: all
	@scripts/demo.sh $(BUILD)/allot
	@scripts/setup.sh demo
	@printf '\n\n4. examples/firmware, with Allot as its malloc, on a Cortex-M4F under QEMU\n\n'
	@$(MAKE) -s -C examples/firmware run ALLOT=$(build_from_example)/dist OUT=$(build_from_example)/example
	@scripts/demo_report.sh $(BUILD)/allot $(BUILD)/report.html

dist:
	@scripts/setup.sh cmake
	@cmake "-DROOT=$(CURDIR)" -DOUT=$(BUILD)/dist -P cmake/amalgamate.cmake

test:
	@scripts/setup.sh tool bench test
	@$(configure) -DALLOT_BUILD_TOOL=ON -DALLOT_BUILD_BENCH=ON -DALLOT_BUILD_TESTS=ON
	@$(compile)
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

fuzz exhaustive:
	@scripts/setup.sh tool bench test
	@$(configure) -DALLOT_BUILD_TOOL=ON -DALLOT_BUILD_BENCH=ON -DALLOT_BUILD_TESTS=ON
	@$(compile) --target $@

coverage:
	@scripts/setup.sh tool bench test coverage
	@scripts/coverage.sh $(BUILD)/coverage

misra:
	@scripts/setup.sh misra
	@scripts/misra.sh $(BUILD)/misra

bench-%:
	@scripts/setup.sh tool bench $*
	@$(configure) -DALLOT_BUILD_TOOL=ON -DALLOT_BUILD_BENCH=ON
	@$(compile) --target $@

lint:
	@scripts/setup.sh tool bench test lint
	@scripts/lint.sh $(BUILD)/lint

format:
	@scripts/setup.sh lint
	@git ls-files -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format -i

clean:
	rm -rf $(BUILD)
