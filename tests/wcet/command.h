/// The parts of test_wcet_command.
#ifndef TESTS_WCET_COMMAND_H
#define TESTS_WCET_COMMAND_H

#include "../tool/support.h"

#define IMAGE(name) (IMAGE_DIR "/" name ".elf")

/// Runs `allot wcet --json` with `arguments`, which end in NULL. It must give an answer.
json_t *wcet_json(const char *tool, const char *const *arguments);

/// Returns how many of its tests failed.
int run_constant_time_tests(void);

#endif
