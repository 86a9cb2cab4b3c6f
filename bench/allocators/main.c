// Measures each special-purpose allocator: beside its peer on the host, and on the emulated core.
#include "allocators/allocators_bench.h"

#include "support/support.h"

int main(int argc, char **argv)
{
    // Those on the host come before any thread starts: see parallel_for.
    static bench_part *const parts[] = {
        report_arena_on_host, report_pool_on_host,   report_bitmap_on_host, report_list_on_host,
        report_slab_on_host,  report_arena_emulated, report_pool_emulated,  report_bitmap_emulated,
        report_list_emulated, report_slab_emulated,
    };
    return run_parts("allocators", parts, COUNT_OF(parts), argc, argv);
}
