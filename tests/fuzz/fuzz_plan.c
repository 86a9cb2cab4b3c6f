/// Any text gives a table, or an error that names the file.
#include "plan/header_reader.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const text = calloc(size + 1, 1);
    char *message = NULL;
    size_t message_bytes = 0;
    FILE *const errors = open_memstream(&message, &message_bytes);
    if (text == NULL || errors == NULL) {
        abort();
    }
    memcpy(text, data, size);
    pool_table pools;
    const bool is_read = plan_header_parse("plan.h", text, errors, &pools);
    fclose(errors);
    if (is_read ? message_bytes != 0 || pools.count - 1 >= ALLOT_SLAB_MAX_ROWS
                : strncmp(message, "plan.h:", strlen("plan.h:")) != 0) {
        abort();
    }
    free(message);
    free(text);
    return 0;
}
