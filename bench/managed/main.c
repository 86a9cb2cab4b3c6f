// Reference counts and the collector, beside std::shared_ptr and Boehm's collector.
#include "managed/managed_bench.h"

int main(void)
{
    report *out = report_open("managed");
    report_collectors(out); // First, since it forks, and the next starts a thread.
    report_counts(out);
    report_emulated(out);
    return report_close(out);
}
