/// Any text compiles, or gives an error that says where.
#include "schema/compile.h"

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
    schema_source source = {.path = "fuzz.schema", .text = text, .bytes = size, .errors = errors};
    schema_output output;
    const bool is_sound = schema_compile(&source, "<allot/store.h>", &output);
    fclose(errors);
    if (is_sound ? message_bytes != 0 : strstr(message, "^\n") == NULL) {
        abort();
    }
    schema_release(&output);
    free(message);
    free(text);
    return 0;
}
