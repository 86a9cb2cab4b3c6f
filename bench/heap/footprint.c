// What a heap takes before its first block: flash and fixed RAM.
#include "heap/heap_bench.h"

#include "emulator/core.h"
#include "support/support.h"

enum {
    REGION_BYTES = 64 * 1024
};

/// What Allot keeps for itself of the region.
static uint32_t bytes_kept_in_region(void)
{
    image *program = load_heap_image(HEAP_ALLOT, "full");
    core *target = core_open(program, REGION_BYTES, CORE_METERED);
    if (core_call_named(target, "bench_init", (core_arguments){{CORE_RAM, REGION_BYTES}}).value ==
        0) {
        errx(EXIT_BROKEN, "the heap refuses %d bytes", REGION_BYTES);
    }
    const uint32_t bytes =
        core_call_named(target, "bench_overhead_bytes", (core_arguments){0}).value;
    core_close(target);
    image_free(program);
    return bytes;
}

void report_footprint(report *out, const trace_list *traces)
{
    (void)traces;
    uint32_t flash_bytes[HEAP_COUNT];
    uint32_t fixed_bytes[HEAP_COUNT];
    for (size_t heap = 0; heap < HEAP_COUNT; heap++) {
        image *program = load_heap_image(heap, "size");
        flash_bytes[heap] = image_own_flash_bytes(program);
        fixed_bytes[heap] = program->static_ram_bytes;
        image_free(program);
    }
    fixed_bytes[HEAP_ALLOT] += bytes_kept_in_region();

    report_begin_table(
        out, "Footprint on the Cortex-M4: Allot at -Os; a libc as packaged, with its static data",
        NULL);
    report_case(out, (report_figure){"bytes", flash_bytes[HEAP_ALLOT], .bar = BAR_FLASH_BYTES},
                "m4 flash: init, alloc, free");
    for (size_t peer = HEAP_ALLOT + 1; peer < HEAP_COUNT; peer++) {
        report_peer(out, heap_names[peer], flash_bytes[peer]);
    }
    report_case(out, (report_figure){"bytes", fixed_bytes[HEAP_ALLOT], .bar = BAR_OVERHEAD_BYTES},
                "m4 fixed overhead: 64 KiB");
    for (size_t peer = HEAP_ALLOT + 1; peer < HEAP_COUNT; peer++) {
        report_peer(out, heap_names[peer], fixed_bytes[peer]);
    }
    report_end_table(out);
}
