// Measures what the ports and the adapters add to the heap, on emulated cores.
#include "firmware/firmware_bench.h"

#include "support/support.h"

int main(int argc, char **argv)
{
    static bench_part *const parts[] = {report_ports, report_posix_lock, report_libc,
                                        report_freertos};
    return run_parts("firmware", parts, COUNT_OF(parts), argc, argv);
}
