#include "parts/parts.h"

#include "support/support.h"

void report_cycles(report *out, const char *name, tally calls, double worst_bar)
{
    report_case(out, (report_figure){UNIT_CYCLES, tally_mean_cycles(calls), .decimals = 1},
                "m4 mean: %s", name);
    report_case(out, (report_figure){UNIT_CYCLES, (double)calls.worst.cycles, .bar = worst_bar},
                "m4 worst: %s", name);
}

uint32_t flash_bytes_of(const char *image_name)
{
    image *const program = image_load(image_name);
    const uint32_t bytes = image_own_flash_bytes(program);
    image_free(program);
    return bytes;
}

void report_flash(report *out, const char *name, const char *image_name)
{
    report_case(out, (report_figure){"bytes", flash_bytes_of(image_name), .decimals = 0},
                "m4 flash at -Os: %s", name);
}

void report_mean_and_ram(report *out, const char *what, const char *where, trace_figures figures,
                         trace_figures bars)
{
    report_case(out, (report_figure){UNIT_CYCLES, figures.mean_cycles, bars.mean_cycles, 1},
                "m4 mean: %s, %s", what, where);
    report_case(out, (report_figure){"x peak live", figures.ram_over_peak, bars.ram_over_peak, 3},
                "m4 RAM: %s, %s", what, where);
}

void report_race(report *out, const char *name, host_race race)
{
    timing_contender contenders[] = {race.peer, race.direct, race.indirect};
    timing_compare(contenders, COUNT_OF(contenders), rounds_for(race.calls));
    for (size_t i = 1; i < COUNT_OF(contenders); i++) {
        const double ns = contenders[i].median_ns / (double)race.calls;
        report_case(out, (report_figure){"ns/call", ns, .decimals = 2}, "host: %s%s", name,
                    i == 1 ? "" : ", through allot_allocator");
        report_peer(out, race.peer_name, contenders[0].median_ns / (double)race.calls);
    }
}
