// Measures what the debugging aids cost, on emulated cores.
#include "guards/guards_bench.h"

#include "support/support.h"

int main(int argc, char **argv)
{
    static bench_part *const parts[] = {report_guards, report_recorder, report_steps};
    return run_parts("guards", parts, COUNT_OF(parts), argc, argv);
}
