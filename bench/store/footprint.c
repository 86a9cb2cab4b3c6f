// The store's flash, RAM and cycles on the Cortex-M4 model.
#include "emulator/core.h"
#include "images/small_store.h"
#include "parts/parts.h"
#include "store_bench.h"
#include "support/support.h"

enum {
    FLASH_BAR_BYTES = 10 * 1024,
    RAM_BAR_BYTES = 4 * 1024,
};

static void report_store_flash(report *out, const char *name, double bar, const char *what)
{
    report_case(out, (report_figure){"bytes", flash_bytes_of(name), bar, 0}, "Cortex-M4 flash, %s",
                what);
}

/// The most cycles that `function` takes for any of the store's records.
static void report_transaction(report *out, core *target, const char *function, const char *what)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < SMALL_STORE_RECORDS; i++) {
        const core_result result = core_call_named(target, function, (core_arguments){{i * 7919}});
        if (result.value != 0) {
            errx(EXIT_BROKEN, "%s failed with status %u", function, result.value);
        }
        most = result.cost.cycles > most ? result.cost.cycles : most;
    }
    report_case(out, (report_figure){UNIT_CYCLES, (double)most, 0, 0},
                "Cortex-M4 %s transaction, most seen", what);
}

void measure_footprint(report *out)
{
    report_begin_table(out, "On a Cortex-M4, at -Os", NULL);
    report_store_flash(out, "store_core", FLASH_BAR_BYTES, "without snapshots");
    report_store_flash(out, "store_snapshots", FLASH_BAR_BYTES, "with snapshots");
    report_store_flash(out, "store_everything", 0, "with added memory and the check too");

    image *const program = image_load("store_small");
    core *const target = core_open(program, 4096, CORE_METERED);
    (void)core_call_named(target, "small_store_open", (core_arguments){{0}});
    report_transaction(out, target, "small_store_insert", "insert");
    report_transaction(out, target, "small_store_find", "find");
    report_transaction(out, target, "small_store_delete", "delete");
    const uint32_t stack_bytes =
        core_call_named(target, "small_store_stack_bytes", (core_arguments){{0}}).value;
    report_case(out, (report_figure){"bytes", stack_bytes, 0, 0}, "Cortex-M4 stack, most seen");
    report_case(out,
                (report_figure){"bytes", program->static_ram_bytes + stack_bytes, RAM_BAR_BYTES, 0},
                "Cortex-M4 RAM with that, %d records and %d changes", SMALL_STORE_RECORDS,
                SMALL_STORE_CHANGES);
    core_close(target);
    image_free(program);
    report_end_table(out);
}
