#include "parts/parts.h"

void report_cycles(report *out, const char *name, tally calls, double worst_bar)
{
    const double mean = (double)calls.total.cycles / (double)calls.calls;
    report_case(out, (report_figure){UNIT_CYCLES, mean, .decimals = 1}, "m4 mean: %s", name);
    report_case(out, (report_figure){UNIT_CYCLES, (double)calls.worst.cycles, .bar = worst_bar},
                "m4 worst: %s", name);
}

void report_flash(report *out, const char *name, const char *image_name)
{
    image *program = image_load(image_name);
    const uint32_t bytes = image_own_flash_bytes(program);
    image_free(program);
    report_case(out, (report_figure){"bytes", bytes, .decimals = 0}, "m4 flash at -Os: %s", name);
}

void report_race(report *out, const char *name, host_race race)
{
    timing_contender contenders[] = {race.peer, race.direct, race.indirect};
    const size_t count = race.indirect.run == NULL ? 2 : 3;
    timing_compare(contenders, count, race.calls > 1000000 ? 7 : 31);
    for (size_t i = 1; i < count; i++) {
        const double ns = contenders[i].median_ns / (double)race.calls;
        report_case(out, (report_figure){"ns/call", ns, .decimals = 2}, "host: %s%s", name,
                    i == 1 ? "" : ", through allot_allocator");
        report_peer(out, race.peer_name, contenders[0].median_ns / (double)race.calls);
    }
}
