#include "bound/test_bound.h"

#include <inttypes.h>

const engine_target targets[] = {{8, 1},  {8, 2},  {4, 1},  {4, 2},  {16, 1},
                                 {16, 2}, {32, 1}, {32, 2}, {64, 1}, {64, 2}};

bounds bounds_typed(const typed_limits *limits, engine_target target)
{
    bounds found;
    assert_true(bounds_of_limits(limits, target, &found));
    return found;
}

bounds bounds_traced(const trace_log *trace, engine_target target)
{
    bounds found;
    assert_true(bounds_of_traces((trace_group){trace, 1}, 0, target, &found));
    return found;
}

void assert_unbeaten(const rules *given, uint64_t heap_bytes)
{
    static strategy *const strategies[] = {play_comb, play_comb_with_realloc, play_robson,
                                           play_at_random};
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        if (game_is_won(given, strategies[i], heap_bytes)) {
            fail_msg("strategy %zu wins in %" PRIu64 " bytes, with requests of up to %" PRIu64
                     ", at alignment %u and checks %u",
                     i, heap_bytes, given->limits.totals.largest, given->setup.target.alignment,
                     given->setup.target.checks);
        }
    }
}

int main(void)
{
    return run_heap_tests() + run_pool_tests() + run_command_tests();
}
