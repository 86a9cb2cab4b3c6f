/// Any text compiles, or gives an error that says where.
#include "schema/compile.h"
#include "text_trial.h"

static bool parse(const char *text, size_t bytes, FILE *errors)
{
    schema_source source = {.path = "fuzz.schema", .text = text, .bytes = bytes, .errors = errors};
    schema_output output;
    const bool is_sound = schema_compile(&source, "<allot/store.h>", &output);
    schema_release(&output);
    return is_sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_text(data, size, parse, "^\n");
    return 0;
}
