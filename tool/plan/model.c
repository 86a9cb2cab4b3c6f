#include "plan/model.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    /// The counts that a row may have: each up to 32, then 16 for each doubling.
    EXACT_COUNTS = 32,
    COUNTS = 384,
    ROUNDS = 8,
};

/// What the heap needs for each byte of its blocks, with the holes between them.
#define HEAP_SLACK 1.1

/// The program may come to hold more blocks than the traces show: so many times as many, with this
/// chance. It is why a row gets slots to spare where they are cheap.
static const struct {
    double times;
    double chance;
} growths[] = {{1, 0.82}, {1.25, 0.1}, {1.5, 0.05}, {2, 0.02}, {3, 0.01}};

/// The bands from `first` up to `end`, as one row.
typedef struct span {
    uint32_t first;
    uint32_t end;
} span;

typedef struct span_curve {
    size_t useful_counts; ///< More slots than the last of these would serve nothing more.
    float served[COUNTS]; ///< The share of all requests that each count serves.
} span_curve;

struct plan_model {
    const demand *summary;
    size_t fullest_moment;
    span_curve curves[]; ///< See curve_index.
};

typedef struct chosen_row {
    span bands;
    uint32_t count;
} chosen_row;

typedef struct choice {
    chosen_row rows[DEMAND_MAX_BANDS]; ///< Largest first.
    size_t row_count;
    double served;
} choice;

static size_t curve_index(span bands)
{
    return (size_t)bands.end * (bands.end - 1) / 2 + bands.first;
}

static uint32_t count_numbered(size_t index)
{
    return index < EXACT_COUNTS ? (uint32_t)index : (uint32_t)(16 + index % 16) << (index / 16 - 1);
}

/// The number of the least count that is at least `count`.
static size_t count_number(uint32_t count)
{
    if (count <= EXACT_COUNTS) {
        return count;
    }
    const uint32_t shift = 27U - (uint32_t)__builtin_clz(count - 1);
    const size_t index = 16 * shift + ((count - 1) >> shift) + 1;
    return index < COUNTS ? index : COUNTS - 1;
}

static uint32_t within(const band_sums *sums, span bands)
{
    return sums->below[bands.end] - sums->below[bands.first];
}

/// Turns `served` from a tally of samples, by the count that each needs, into what it is to be.
static void finish_curve(span_curve *curve, double sample_share)
{
    float gains[COUNTS] = {0};
    for (size_t index = 1; index < COUNTS; index++) {
        for (size_t i = 0; curve->served[index] != 0 && i < sizeof growths / sizeof *growths; i++) {
            const size_t needed =
                count_number((uint32_t)(count_numbered(index) * growths[i].times));
            gains[needed] += curve->served[index] * (float)(growths[i].chance * sample_share);
        }
    }
    for (size_t index = 1; index < COUNTS; index++) {
        curve->served[index] = curve->served[index - 1] + gains[index];
        curve->useful_counts = gains[index] != 0 ? index + 1 : curve->useful_counts;
    }
}

plan_model *plan_model_create(const demand *summary)
{
    const uint32_t bands = (uint32_t)summary->band_count;
    const size_t curve_count = curve_index((span){0, bands + 1});
    plan_model *const self = array_of_zeros(1, sizeof *self + curve_count * sizeof *self->curves);
    self->summary = summary;
    for (size_t i = 0; i < summary->moment_count; i++) {
        if (summary->moments[i].all_bytes > summary->moments[self->fullest_moment].all_bytes) {
            self->fullest_moment = i;
        }
    }
    // A request is served if the row has a slot for each block of its sizes that is live.
    for (uint32_t end = 1; end <= bands; end++) {
        for (size_t i = 0; i < summary->sample_count; i++) {
            const demand_sample *const sample = &summary->samples[i];
            for (span row = {0, end}; sample->band < end && row.first <= sample->band;
                 row.first++) {
                self->curves[curve_index(row)]
                    .served[count_number(within(&sample->live_blocks, row))] += 1;
            }
        }
    }
    for (size_t i = 0; i < curve_count; i++) {
        finish_curve(&self->curves[i], summary->sample_share);
    }
    return self;
}

void plan_model_free(plan_model *self)
{
    free(self);
}

/// With its class, and its share of the map of pages.
static double row_bytes(const demand *summary, chosen_row row)
{
    const uint64_t slot_bytes = ALLOT_ROUND_UP(
        summary->slot_bytes[row.bands.end - 1] + summary->guard_bytes, summary->step_bytes);
    const uint64_t page_bytes = ALLOT_SLAB_ROW_BYTES(slot_bytes, (uint64_t)row.count);
    return (double)page_bytes * (1 + 4.0 / ALLOT_SLAB_STRETCH_BYTES) + ALLOT_SLAB_CLASS_BYTES;
}

/// The routes, which reach up to the largest slot.
static double route_bytes(const demand *summary, size_t end)
{
    return end == 0 ? 0 : 2.0 * summary->slot_bytes[end - 1] / summary->step_bytes;
}

/// What the blocks of some bands take of the heap at a moment.
typedef struct burden {
    uint32_t blocks;
    double block_bytes; ///< The mean.
} burden;

static burden burden_at(const demand_moment *moment, span bands)
{
    const uint32_t blocks = within(&moment->live_blocks, bands);
    return (burden){blocks,
                    blocks == 0 ? 0 : HEAP_SLACK * within(&moment->live_bytes, bands) / blocks};
}

/// What a row of `count` slots takes off the heap.
static double relief_bytes(burden load, uint32_t count)
{
    return load.block_bytes * (count < load.blocks ? count : load.blocks);
}

/// How RAM is valued while a table is chosen.
typedef struct valuation {
    double byte_price;                    ///< As a share of the requests.
    const demand_moment *moments[ROUNDS]; ///< The heap is taken to need their mean.
    size_t moment_count;
} valuation;

typedef struct path {
    chosen_row last; ///< With a count of 0 if those bands are left to the heap.
    double served;   ///< By that row.
    double profit;   ///< Of all the rows up to it.
} path;

static path best_count(const plan_model *self, span bands, const valuation *values)
{
    const span_curve *const curve = &self->curves[curve_index(bands)];
    path best = {.last.bands = bands};
    const double most_served = (double)curve->served[COUNTS - 1];
    burden shares[ROUNDS];
    double most_relief = 0;
    for (size_t i = 0; i < values->moment_count; i++) {
        shares[i] = burden_at(values->moments[i], bands);
        shares[i].block_bytes /= (double)values->moment_count;
        most_relief += relief_bytes(shares[i], UINT32_MAX);
    }
    for (size_t index = 1; index < curve->useful_counts; index++) {
        const chosen_row row = {bands, count_numbered(index)};
        const double bytes = row_bytes(self->summary, row);
        // Not even all that the row could serve would pay for this many, or for more.
        if (most_served - values->byte_price * (bytes - most_relief) <= best.profit) {
            break;
        }
        double relief = 0;
        for (size_t i = 0; i < values->moment_count; i++) {
            relief += relief_bytes(shares[i], row.count);
        }
        const double profit = (double)curve->served[index] - values->byte_price * (bytes - relief);
        if (profit > best.profit) {
            best = (path){row, (double)curve->served[index], profit};
        }
    }
    return best;
}

static choice best_rows(const plan_model *self, const valuation *values)
{
    path paths[DEMAND_MAX_BANDS + 1] = {{.profit = 0}};
    uint32_t top = 0;
    double top_profit = 0;
    for (uint32_t end = 1; end <= self->summary->band_count; end++) {
        for (uint32_t first = 0; first < end; first++) {
            path longer = best_count(self, (span){first, end}, values);
            longer.profit += paths[first].profit;
            paths[end] = first == 0 || longer.profit > paths[end].profit ? longer : paths[end];
        }
        const double profit =
            paths[end].profit - values->byte_price * route_bytes(self->summary, end);
        top = profit > top_profit ? end : top;
        top_profit = profit > top_profit ? profit : top_profit;
    }
    choice chosen = {.row_count = 0};
    for (uint32_t end = top; end != 0; end = paths[end].last.bands.first) {
        if (paths[end].last.count != 0) {
            chosen.rows[chosen.row_count++] = paths[end].last;
            chosen.served += paths[end].served;
        }
    }
    return chosen;
}

/// The RAM of the pools and the heap. Sets `*fullest` to the moment that decides the heap's.
static double ram_bytes(const demand *summary, const choice *chosen, const demand_moment **fullest)
{
    double heap_bytes = -1;
    for (size_t i = 0; i < summary->moment_count; i++) {
        double bytes = HEAP_SLACK * summary->moments[i].all_bytes;
        for (size_t row = 0; row < chosen->row_count; row++) {
            bytes -= relief_bytes(burden_at(&summary->moments[i], chosen->rows[row].bands),
                                  chosen->rows[row].count);
        }
        *fullest = bytes > heap_bytes ? &summary->moments[i] : *fullest;
        heap_bytes = bytes > heap_bytes ? bytes : heap_bytes;
    }
    double bytes = chosen->row_count == 0 ? 0 : route_bytes(summary, chosen->rows[0].bands.end);
    for (size_t row = 0; row < chosen->row_count; row++) {
        bytes += row_bytes(summary, chosen->rows[row]);
    }
    return bytes + heap_bytes;
}

static pool_table as_table(const demand *summary, const choice *chosen)
{
    pool_table table = {.count = 0};
    uint32_t covered_bands = 0;
    for (size_t i = chosen->row_count; i-- > 0;) {
        const chosen_row row = chosen->rows[i];
        if (row.bands.first != covered_bands) {
            table.rows[table.count++] = (allot_slab_row){summary->floor_bytes[row.bands.first], 0};
        }
        table.rows[table.count++] =
            (allot_slab_row){summary->slot_bytes[row.bands.end - 1], row.count};
        covered_bands = row.bands.end;
    }
    return table.count != 0 ? table : plan_without_pools(summary->step_bytes);
}

pool_table plan_model_choose(const plan_model *self, double price)
{
    const demand *const summary = self->summary;
    const demand_moment *fullest = &summary->moments[self->fullest_moment];
    valuation values = {.byte_price = price / fullest->all_bytes};
    choice best = {.row_count = 0};
    double best_profit = -price * HEAP_SLACK;

    // Pools move the heap's fullest moment, so each round also heeds the last round's.
    while (values.moment_count < ROUNDS) {
        values.moments[values.moment_count++] = fullest;
        const choice chosen = best_rows(self, &values);
        const double profit =
            chosen.served - values.byte_price * ram_bytes(summary, &chosen, &fullest);
        if (profit > best_profit) {
            best = chosen;
            best_profit = profit;
        }
        if (values.moment_count == 1 && fullest == values.moments[0]) {
            break; // Each further round would be the same.
        }
    }
    return as_table(summary, &best);
}
