#include "report/recorded.h"

#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FIELD_ALLOCATOR,
    FIELD_TRACE,
    FIELD_PEAK_LIVE,
    FIELD_RAM,
    FIELD_MEAN_INSTRUCTIONS,
    FIELD_WORST_ALLOC_INSTRUCTIONS,
    FIELD_WORST_FREE_INSTRUCTIONS,
    FIELD_MEAN_CYCLES,
    FIELD_WORST_ALLOC_CYCLES,
    FIELD_WORST_FREE_CYCLES,
    FIELD_MEAN_REALLOC_CYCLES,
    FIELD_COUNT,
};

typedef struct record {
    const char *texts[FIELD_COUNT];
    double numbers[FIELD_COUNT]; ///< NAN where the text is missing or no positive number.
} record;

static record split_record(char *line)
{
    record fields;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields.texts[i] = line == NULL ? "" : strsep(&line, "\t");
        const double number = strtod(fields.texts[i], NULL);
        fields.numbers[i] = number > 0 ? number : (double)NAN;
    }
    return fields;
}

static trace_figures figures_of(const record *fields)
{
    const double *numbers = fields->numbers;
    return (trace_figures){
        .ram_over_peak = numbers[FIELD_RAM] / numbers[FIELD_PEAK_LIVE],
        .mean_cycles = numbers[FIELD_MEAN_CYCLES],
        .worst_cycles = fmax(numbers[FIELD_WORST_ALLOC_CYCLES], numbers[FIELD_WORST_FREE_CYCLES]),
        .mean_instructions = numbers[FIELD_MEAN_INSTRUCTIONS],
        .worst_instructions =
            fmax(numbers[FIELD_WORST_ALLOC_INSTRUCTIONS], numbers[FIELD_WORST_FREE_INSTRUCTIONS]),
        .mean_realloc_cycles = numbers[FIELD_MEAN_REALLOC_CYCLES],
    };
}

static bool is_about(const record *fields, const trace_log *trace)
{
    // The peak tells a trace from another of the same name.
    return strcmp(fields->texts[FIELD_TRACE], stem_of(trace->name).text) == 0 &&
           fields->numbers[FIELD_PEAK_LIVE] == (double)trace->peak_live_bytes;
}

recorded_peers recorded_peers_on(const trace_log *trace)
{
    FILE *file = fopen(BENCH_PEERS_PATH, "r");
    if (file == NULL) {
        err(EXIT_BROKEN, "%s", BENCH_PEERS_PATH);
    }
    recorded_peers peers = {.count = 0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) > 0) {
        const record fields = split_record(line);
        if (line[0] == '#' || !is_about(&fields, trace)) {
            continue;
        }
        if (peers.count == MAX_RECORDED_PEERS) {
            errx(EXIT_BROKEN, "%s has over %d peers", BENCH_PEERS_PATH, MAX_RECORDED_PEERS);
        }
        recorded_peer *peer = &peers.each[peers.count++];
        snprintf(peer->name, sizeof peer->name, "%s", fields.texts[FIELD_ALLOCATOR]);
        peer->figures = figures_of(&fields);
    }
    free(line);
    fclose(file);
    return peers;
}

trace_figures recorded_figures(const char *peer_name, const trace_log *trace)
{
    const recorded_peers peers = recorded_peers_on(trace);
    for (size_t i = 0; i < peers.count; i++) {
        if (strcmp(peers.each[i].name, peer_name) == 0) {
            return peers.each[i].figures;
        }
    }
    const record blank = split_record(NULL);
    return figures_of(&blank);
}
