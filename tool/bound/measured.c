// The peak of every run of bands would take too long to measure, so `most` holds only what has been
// seen at a few moments, which is never too much. Each round groups the bands by that, and then
// looks at the moments when those groups are fullest. If that teaches nothing about them, their
// cost is true, and no other grouping can cost less.
#include "bound/measured.h"

#include "bound/bands.h"

#include <stdlib.h>

enum {
    /// After these the last grouping stands, with true counts, though another might be cheaper.
    MAX_ROUNDS = 64
};

/// For each slot's size in eighths, its band and its run.
typedef struct routes {
    uint8_t band[SLOT_EIGHTHS];
    uint8_t run[SLOT_EIGHTHS];
} routes;

static void route(const band_table *bands, const band_runs *runs, routes *to)
{
    size_t eighths = 0;
    for (size_t run = 0; run < runs->count; run++) {
        for (size_t band = runs->each[run].first; band <= runs->each[run].last; band++) {
            for (; eighths <= bands->slot_bytes[band] / 8; eighths++) {
                to->band[eighths] = (uint8_t)band;
                to->run[eighths] = (uint8_t)run;
            }
        }
    }
}

static void find_peaks(const claims *made, const routes *to, int32_t peaks[MAX_BANDS])
{
    int32_t live[MAX_BANDS] = {0};
    for (size_t i = 0; i < made->change_count; i++) {
        const slot_change change = made->changes[i];
        const uint8_t run = to->run[abs(change)];
        live[run] += change > 0 ? 1 : -1;
        peaks[run] = live[run] > peaks[run] ? live[run] : peaks[run];
    }
}

static void learn_moment(band_table *bands, const int32_t live[MAX_BANDS])
{
    for (size_t first = 0; first < bands->count; first++) {
        uint32_t sum = 0;
        for (size_t last = first; last < bands->count; last++) {
            sum += (uint32_t)live[last];
            uint32_t *const most = &bands->most[first][last];
            *most = sum > *most ? sum : *most;
        }
    }
}

/// Makes `most` true for each of `runs`. Returns whether it was not so already.
static bool learn_runs(const claims *made, const band_runs *runs, band_table *bands)
{
    routes to = {{0}, {0}};
    route(bands, runs, &to);
    int32_t peaks[MAX_BANDS] = {0};
    find_peaks(made, &to, peaks);

    bool has_learnt = false;
    int32_t in_band[MAX_BANDS] = {0};
    int32_t in_run[MAX_BANDS] = {0};
    for (size_t i = 0; i < made->change_count; i++) {
        const slot_change change = made->changes[i];
        const uint8_t run = to.run[abs(change)];
        in_band[to.band[abs(change)]] += change > 0 ? 1 : -1;
        in_run[run] += change > 0 ? 1 : -1;
        if (in_run[run] == peaks[run] &&
            bands->most[runs->each[run].first][runs->each[run].last] < (uint32_t)peaks[run]) {
            learn_moment(bands, in_band);
            has_learnt = true;
        }
    }
    return has_learnt;
}

bool measured_pools(const claims *made, engine_target target, pool_table *pools)
{
    slot_sizes sizes = {{false}};
    for (size_t i = 0; i < made->change_count; i++) {
        sizes.has[abs(made->changes[i])] = true;
    }
    band_table *const bands = bands_make(&sizes);
    if (bands == NULL) {
        return false;
    }
    band_runs runs = {.count = bands->count};
    for (size_t i = 0; i < runs.count; i++) {
        runs.each[i] = (band_run){i, i};
    }
    for (unsigned round = 1; learn_runs(made, &runs, bands) && round < MAX_ROUNDS; round++) {
        bands_group(bands, target, &runs);
    }
    bands_to_pools(bands, &runs, pools);
    free(bands);
    return true;
}
