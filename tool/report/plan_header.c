#include "report/number.h"
#include "report/plan.h"

#include <inttypes.h>
#include <string.h>

/// In quotes, and with nothing that could end a comment, join lines or begin a trigraph.
static void print_name(FILE *out, const char *name)
{
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)name; *c != '\0'; c++) {
        const bool is_plain = *c >= ' ' && *c <= '~' && strchr("\\\"*?", *c) == NULL;
        fprintf(out, is_plain ? "%c" : "\\x%02x", *c);
    }
    fputc('"', out);
}

void report_plan_names(FILE *out, trace_group traces)
{
    for (size_t i = 0; i < traces.count; i++) {
        fputs("//     ", out);
        print_name(out, traces.each[i].name);
        fputc('\n', out);
    }
}

static void print_preamble(FILE *out, const size_report *size)
{
    fprintf(out,
            "// Pools and a heap for Allot, written by `allot plan`. They were verified by replay "
            "with\n// ALLOT_ALIGNMENT=%" PRIu32 " and ALLOT_CHECKS=%" PRIu32
            ", and hold for these traces only:\n//\n",
            size->setup->target.alignment, size->setup->target.checks);
    report_plan_names(out, size->traces);
    fputs("//\n// After an edit, `allot size --plan` sizes the heap.\n", out);
}

void report_plan_macros(FILE *out, const allocator_setup *setup, size_t heap_bytes,
                        const char *heap_comment)
{
    const pool_table *const pools = setup->pools;
    fprintf(out,
            "// For malloc or FreeRTOS, name this file in ALLOT_PLAN_HEADER. To take its heap too, "
            "define\n"
            "// ALLOT_LIBC_HEAP_BYTES or ALLOT_FREERTOS_HEAP_BYTES as ALLOT_PLAN_HEAP_BYTES. For a "
            "slab of your\n"
            "// own, use ALLOT_SLAB_DEFINE(pools, ALLOT_PLAN_TABLE).\n"
            "#ifndef ALLOT_PLAN_H\n#define ALLOT_PLAN_H\n\n"
            "// ROW(bytes, count) has slots for the sizes above the row before, up to `bytes`. A "
            "count of 0\n// leaves them to the heap. The pools take %s.\n"
            "#define ALLOT_PLAN_TABLE(ROW)",
            counted(allocator_pool_bytes(setup), "byte").text);
    for (size_t i = 0; i < pools->count; i++) {
        fprintf(out, " \\\n    ROW(%" PRIu32 ", %" PRIu32 ")", pools->rows[i].bytes,
                pools->rows[i].count);
    }
    fprintf(out, "\n\n// %s\n#define ALLOT_PLAN_HEAP_BYTES %zu\n\n#endif\n", heap_comment,
            heap_bytes);
}

bool report_plan_header(FILE *out, const void *content)
{
    const size_report *const size = &((const plan_report *)content)->size;
    char comment[128];
    snprintf(comment, sizeof comment,
             "The heap beside them, with a margin. The smallest that serves has %s.",
             counted(size->advice.smallest.heap_bytes, "byte").text);
    print_preamble(out, size);
    report_plan_macros(out, size->setup, size->advice.recommended_bytes, comment);
    return true;
}
