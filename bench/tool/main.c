// Measures the `allot` command: its speed, its growth with its input, and the plans that it makes.
#include "tool/tool_bench.h"

#include "support/support.h"

int main(int argc, char **argv)
{
    static bench_part *const parts[] = {
        report_growth, // Those that use run_tool come first, as a child inherits our memory.
        report_dumps,
        report_replay_speed, // Before any thread starts: see parallel_for.
        report_plans,
    };
    return run_parts("tool", parts, COUNT_OF(parts), argc, argv);
}
