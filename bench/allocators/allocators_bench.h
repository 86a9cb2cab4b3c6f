/// The parts of the special-purpose allocators' benchmark.
#ifndef BENCH_ALLOCATORS_ALLOCATORS_BENCH_H
#define BENCH_ALLOCATORS_ALLOCATORS_BENCH_H

#include "parts/parts.h"

bench_part report_arena_on_host, report_arena_emulated;
bench_part report_pool_on_host, report_pool_emulated;
bench_part report_bitmap_on_host, report_bitmap_emulated;
bench_part report_list_on_host, report_list_emulated;
bench_part report_slab_on_host, report_slab_emulated;

#endif
