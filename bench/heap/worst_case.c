// Workloads built to find the longest paths, which a real trace may never take.
#include "heap/heap_bench.h"

#include "emulator/target_heap.h"
#include "support/parallel.h"
#include "support/support.h"

#include <allot/heap.h>

#include <math.h>
#include <sys/param.h>

enum {
    SPAN_BYTES = 1024 * 1024,
    LARGEST_BLOCK_BYTES = 64 * 1024,
    SMALL_BYTES = 24,
    HOLES = 1000,
    SLOTS = 2 * HOLES + 1,
};

/// A heap under trial, and the worst cycles of the calls that are its figures.
typedef struct trial {
    const char *heap_name;
    target_heap *heap;
    target_block blocks[SLOTS];
    seeded_random random;
    uint64_t worst_alloc;
    uint64_t worst_free;
    uint64_t worst_special; ///< The call that a scenario is about, if neither of those.
} trial;

static void expect(const trial *self, heap_verdict verdict, heap_verdict wanted)
{
    if (verdict != wanted) {
        errx(EXIT_BROKEN, "%s, in a worst case: expected \"%s\", not \"%s\"", self->heap_name,
             heap_verdict_text(wanted), heap_verdict_text(verdict));
    }
}

static void note(const trial *self, heap_outcome outcome, uint64_t *worst)
{
    expect(self, outcome.verdict, HEAP_OK);
    *worst = MAX(*worst, outcome.cost.cycles);
}

static void take(trial *self, size_t slot, uint32_t bytes)
{
    note(self, target_heap_alloc(self->heap, &self->blocks[slot], bytes), &self->worst_alloc);
}

/// Does nothing if the slot is vacant.
static void give_back(trial *self, size_t slot)
{
    if (self->blocks[slot].address != 0) {
        note(self, target_heap_free(self->heap, &self->blocks[slot]), &self->worst_free);
    }
}

/// From the top down, which is the long way through a list in order of address.
static void give_back_all(trial *self)
{
    for (size_t slot = SLOTS; slot-- > 0;) {
        give_back(self, slot);
    }
}

/// Leaves the odd slots vacant, each a hole between two live blocks.
static void punch_holes(trial *self)
{
    for (size_t slot = 0; slot < SLOTS; slot++) {
        take(self, slot, SMALL_BYTES);
    }
    for (size_t slot = 1; slot < SLOTS; slot += 2) {
        give_back(self, slot);
    }
}

static void pass_over_holes(trial *self)
{
    punch_holes(self);
    take(self, 1, 4 * SMALL_BYTES);
    give_back_all(self);
}

/// Frees a block between free neighbours, then splits the result. Each of the three sizes involved
/// has `company` other free blocks, so that its list is emptied or not.
static void merge_once(trial *self, uint32_t left_bytes, uint32_t right_bytes, size_t company)
{
    enum {
        FENCE_BELOW,
        LEFT,
        MIDDLE,
        RIGHT,
        FENCE_ABOVE,
        FIRST_COMPANION,
        SIZES = 3
    };
    const uint32_t sizes[SIZES] = {left_bytes, right_bytes, left_bytes + SMALL_BYTES + right_bytes};
    take(self, FENCE_BELOW, SMALL_BYTES);
    take(self, LEFT, left_bytes);
    take(self, MIDDLE, SMALL_BYTES);
    take(self, RIGHT, right_bytes);
    take(self, FENCE_ABOVE, SMALL_BYTES);
    for (size_t i = 0; i < SIZES * company; i++) {
        take(self, FIRST_COMPANION + 2 * i, sizes[i % SIZES]);
        take(self, FIRST_COMPANION + 2 * i + 1, SMALL_BYTES);
    }
    // With a company of two, the neighbours end up in the middle of their lists.
    for (size_t i = 0; i < SIZES * company; i++) {
        give_back(self, FIRST_COMPANION + 2 * i);
        if (i == SIZES) {
            give_back(self, LEFT);
            give_back(self, RIGHT);
        }
    }
    give_back(self, LEFT);
    give_back(self, RIGHT);
    give_back(self, MIDDLE);
    take(self, LEFT, left_bytes / 2 + 1);
    take(self, RIGHT, right_bytes);
    give_back_all(self);
}

static void merge_at_every_size(trial *self)
{
    for (uint32_t bytes = 4; bytes <= LARGEST_BLOCK_BYTES; bytes += MAX(8, bytes / 8)) {
        for (size_t company = 0; company <= 2; company++) {
            merge_once(self, bytes, SMALL_BYTES, company);
            merge_once(self, SMALL_BYTES, bytes, company);
            merge_once(self, bytes, bytes, company);
        }
    }
}

/// From 1 to 4,096, with each power of two as likely as the next.
static uint32_t random_bytes(trial *self)
{
    return 1 + random_below(&self->random, 8U << random_below(&self->random, 10));
}

typedef void slot_filler(trial *self, size_t slot);

static void churn(trial *self, slot_filler *fill)
{
    enum {
        STEPS = 10000,
        LIVE_BLOCKS = 256
    };
    for (size_t step = 0; step < STEPS; step++) {
        const size_t slot = random_below(&self->random, LIVE_BLOCKS);
        give_back(self, slot);
        fill(self, slot);
    }
    give_back_all(self);
}

static void fill_plainly(trial *self, size_t slot)
{
    take(self, slot, random_bytes(self));
}

static void fill_aligned(trial *self, size_t slot)
{
    const uint32_t alignment = 16U << random_below(&self->random, 7);
    const uint32_t bytes = random_bytes(self);
    note(self, target_heap_aligned_alloc(self->heap, &self->blocks[slot], alignment, bytes),
         &self->worst_special);
}

static void fill_zeroed_or_plainly(trial *self, size_t slot)
{
    if (slot % 2 == 0) {
        fill_plainly(self, slot);
        return;
    }
    note(self, target_heap_calloc(self->heap, &self->blocks[slot], 256), &self->worst_special);
}

static void churn_plainly(trial *self)
{
    churn(self, fill_plainly);
}

static void churn_aligned(trial *self)
{
    churn(self, fill_aligned);
}

static void churn_zeroed(trial *self)
{
    churn(self, fill_zeroed_or_plainly);
}

static void fail_over_holes(trial *self)
{
    punch_holes(self);
    const heap_outcome outcome = target_heap_alloc(self->heap, &self->blocks[1], SPAN_BYTES - 8192);
    expect(self, outcome.verdict, HEAP_OUT_OF_MEMORY);
    self->worst_special = outcome.cost.cycles;
}

/// Pins most of every region first, so that the churn has to spread over them all.
static void churn_in_full_regions(trial *self)
{
    enum {
        FILLER_BYTES = 8 * 1024
    };
    size_t slot = SLOTS;
    while (target_heap_alloc(self->heap, &self->blocks[--slot], FILLER_BYTES).verdict == HEAP_OK) {
    }
    for (; slot < SLOTS; slot += 3) {
        give_back(self, slot);
    }
    churn_plainly(self);
}

typedef struct scenario {
    const char *name;
    void (*run)(trial *self);
    uint32_t regions;
    double bar;
} scenario;

static const scenario scenarios[] = {
    {"1,000 holes", pass_over_holes, 1, BAR_WORST_CYCLES},
    {"merges at every size", merge_at_every_size, 1, BAR_WORST_CYCLES},
    {"random sizes", churn_plainly, 1, BAR_WORST_CYCLES},
    {"8 regions", churn_in_full_regions, ALLOT_HEAP_MAX_REGIONS, 0},
    {"aligned alloc, 16 to 1,024", churn_aligned, 1, 0},
    {"calloc of 256 bytes", churn_zeroed, 1, 0},
    {"alloc that fails", fail_over_holes, 1, 0},
};

enum {
    CALL_ALLOC,
    CALL_FREE,
    CALL_SPECIAL,
    CALL_KINDS
};

typedef struct scenario_jobs {
    image *images[HEAP_COUNT];
    double worst[COUNT_OF(scenarios)][HEAP_COUNT][CALL_KINDS];
} scenario_jobs;

static void run_scenario(size_t index, void *context)
{
    enum {
        GAP_BYTES = 4096
    };
    scenario_jobs *jobs = context;
    const size_t heap = index % HEAP_COUNT;
    const scenario *plan = &scenarios[index / HEAP_COUNT];
    double *worst = jobs->worst[index / HEAP_COUNT][heap];
    if (plan->regions > 1 && heap != HEAP_ALLOT) {
        worst[CALL_ALLOC] = worst[CALL_FREE] = (double)NAN;
        return;
    }
    trial self = {.heap_name = heap_names[heap],
                  .heap = target_heap_open(jobs->images[heap], SPAN_BYTES, CORE_METERED)};
    const uint32_t stride = SPAN_BYTES / plan->regions;
    for (uint32_t i = 0; i < plan->regions; i++) {
        expect(&self, target_heap_add_region(self.heap, i * stride, stride - GAP_BYTES), HEAP_OK);
    }
    plan->run(&self);
    expect(&self, target_heap_audit(self.heap), HEAP_OK);
    target_heap_close(self.heap);
    worst[CALL_ALLOC] = (double)self.worst_alloc;
    worst[CALL_FREE] = (double)self.worst_free;
    worst[CALL_SPECIAL] = (double)self.worst_special;
}

static void report_call(report *out, const scenario_jobs *jobs, size_t index, size_t call)
{
    static const char *const names[CALL_KINDS] = {" alloc", " free", ""};
    const report_figure figure = {UNIT_CYCLES, jobs->worst[index][HEAP_ALLOT][call],
                                  .bar = scenarios[index].bar};
    report_case(out, figure, "m4 worst%s: %s", names[call], scenarios[index].name);
    for (size_t peer = HEAP_ALLOT + 1; peer < HEAP_COUNT; peer++) {
        report_peer(out, heap_names[peer], jobs->worst[index][peer][call]);
    }
}

void report_worst_cases(report *out, const trace_list *traces)
{
    (void)traces;
    report_begin_table(out, "Constructed worst cases on the Cortex-M4", NULL);
    scenario_jobs jobs = {0};
    for (size_t heap = 0; heap < HEAP_COUNT; heap++) {
        jobs.images[heap] = load_heap_image(heap, "full");
    }
    parallel_for(COUNT_OF(scenarios) * HEAP_COUNT, run_scenario, &jobs);
    for (size_t heap = 0; heap < HEAP_COUNT; heap++) {
        image_free(jobs.images[heap]);
    }
    for (size_t index = 0; index < COUNT_OF(scenarios); index++) {
        if (jobs.worst[index][HEAP_ALLOT][CALL_SPECIAL] != 0) {
            report_call(out, &jobs, index, CALL_SPECIAL);
        } else {
            report_call(out, &jobs, index, CALL_ALLOC);
            report_call(out, &jobs, index, CALL_FREE);
        }
    }
    report_end_table(out);
}
