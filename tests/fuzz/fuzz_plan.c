/// Any text gives a table, or an error that names the file.
#include "plan/header_reader.h"
#include "text_trial.h"

static bool parse(const char *text, size_t bytes, FILE *errors)
{
    (void)bytes;
    pool_table pools;
    const bool is_read = plan_header_parse("plan.h", text, errors, &pools);
    require(!is_read || pools.count - 1 < ALLOT_SLAB_MAX_ROWS);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_text(data, size, parse, "plan.h:");
    return 0;
}
