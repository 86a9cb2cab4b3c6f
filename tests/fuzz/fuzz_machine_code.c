/// Any bytes, as Arm or Thumb code, get bounds that make sense or an obstacle that says why not.
#include "target.h"
#include "wcet/bounds.h"

#include <stdlib.h>

enum {
    ADDRESS = 0x1000,
    FUNCTIONS = 4,
};

static void check_bounds(function_bounds bounds)
{
    uint32_t explained = 0;
    for (size_t i = 0; i < bounds.remark_count; i++) {
        const remark note = bounds.remarks[i];
        require((note.unbounded != 0) == (note.kind <= REMARK_NO_RETURN));
        require(i == 0 || remarks_compare(&bounds.remarks[i - 1], &note) < 0);
        explained |= note.unbounded;
    }
    require(explained == bounds.unbounded);
    require((bounds.unbounded & FIGURE_TIME) != 0 ||
            (bounds.time.instructions != 0 && bounds.time.cycles > bounds.time.instructions));
    require((bounds.unbounded & FIGURE_MASKED) != 0 ||
            bounds.masked.cycles >= bounds.masked.instructions);
    free(bounds.remarks);
}

/// The input starts with a byte for each function: its words, its role and its instruction set.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= FUNCTIONS) {
        return 0;
    }
    code_section section = {ADDRESS, (uint32_t)size - FUNCTIONS, data + FUNCTIONS, true};
    code_function functions[FUNCTIONS];
    uint32_t address = ADDRESS;
    for (size_t i = 0; i < FUNCTIONS; i++) {
        const uint32_t bytes = 4 + 4 * (data[i] >> 3U);
        functions[i] =
            (code_function){"", address + data[i] % 2U, bytes, (function_role)(data[i] >> 1U & 3U)};
        address += bytes;
    }
    code_mark literals = {address, 'd'};
    const code_map code = {&section, 1, functions, FUNCTIONS, &literals, 1, NULL, 0};

    analysis *functions_seen = analysis_open(&code);
    for (size_t i = 0; i < FUNCTIONS; i++) {
        check_bounds(analysis_bound(functions_seen, functions[i].entry));
    }
    analysis_close(functions_seen);
    return 0;
}
