#include "bounds/strategies.h"

#include <stdlib.h>

static heap_limits totals_of(const game *self)
{
    return self->rules->limits.totals;
}

static uint64_t step_of(const game *self)
{
    return engine_step_bytes(self->rules->setup.target);
}

/// What a block has besides its request and its padding.
static uint64_t added_bytes(const game *self)
{
    return ENGINE_HEAP_HEADER_BYTES + engine_guard_bytes(self->rules->setup.target);
}

static uint64_t block_for(const game *self, uint64_t request)
{
    const uint32_t steps = self->rules->steps;
    return ALLOT_ROUND_UP((steps == 0 ? request : allot_heap_step_up(steps, request)) +
                              added_bytes(self),
                          step_of(self));
}

/// The least request, within the limits, that takes `block` bytes or more.
static uint64_t request_for(const game *self, uint64_t block)
{
    uint64_t lower = block - lesser_of(block, step_of(self));
    if (self->rules->steps != 0) {
        lower = 0;
        for (uint64_t step = 1; step < block; step *= 2) {
            lower = (self->rules->steps & step) != 0 ? step : lower;
        }
    }
    const uint64_t spare = added_bytes(self) - 1;
    return greater_of(totals_of(self).smallest, lower - lesser_of(lower, spare));
}

static void fill_up(game *self, uint64_t request, uint64_t alignment)
{
    while (game_alloc(self, request, alignment) != NULL) {
    }
}

/// Spends what the limits still allow, on the requests that are hardest to serve.
static void finish(game *self)
{
    fill_up(self, totals_of(self).largest, greater_of(totals_of(self).alignment, 1));
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)(*(piece *const *)a)->address;
    const uintptr_t second = (uintptr_t)(*(piece *const *)b)->address;
    return (first > second) - (first < second);
}

/// Frees each block that can go without leaving a hole of `block` bytes.
static void thin_out(game *self, uint64_t block)
{
    const size_t count = totals_of(self).blocks;
    piece **const sorted = calloc(count, sizeof(piece *));
    if (sorted == NULL) {
        abort();
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &self->pieces[i];
    }
    qsort(sorted, count, sizeof(piece *), by_address);
    uintptr_t hole_start = 0;
    for (size_t i = self->vacant_count; i + 1 < count; i++) {
        if ((uintptr_t)sorted[i + 1]->address - hole_start < block) {
            game_free(self, sorted[i]);
        } else {
            hole_start = (uintptr_t)sorted[i]->address + block_for(self, sorted[i]->bytes);
        }
    }
    free(sorted);
}

void play_robson(game *self)
{
    const uint64_t top = block_for(self, totals_of(self).largest);
    for (uint64_t block = block_for(self, totals_of(self).smallest); block < top;) {
        fill_up(self, request_for(self, block), 1);
        block = lesser_of(block_for(self, request_for(self, 2 * block)), top);
        thin_out(self, block);
    }
    finish(self);
}

/// How many sizes share a free list with `block`, in bytes.
static uint64_t class_width(const game *self, uint64_t block)
{
    const uint64_t power = UINT64_C(1) << (63 - __builtin_clzll(block));
    if (block < 256) {
        return step_of(self);
    }
    return block < 2048 ? power / 4 : power;
}

/// Sizes are of blocks.
typedef struct comb {
    bool uses_realloc;
    uint64_t reach; ///< Too large for every gap, so it is carved from the rest of the heap.
    uint64_t gap;
    uint64_t tooth;
    /// A hole in the class of `reach` but smaller, kept first on its list so that it hides the
    /// gaps. 0 if the gaps are in a lower class.
    uint64_t decoy;
} comb;

static comb plan_comb(const game *self, bool uses_realloc)
{
    const heap_limits totals = totals_of(self);
    comb plan = {.uses_realloc = uses_realloc, .reach = block_for(self, totals.largest)};
    if (!uses_realloc && plan.reach > 256 && plan.reach % class_width(self, plan.reach) == 0) {
        plan.reach -= step_of(self);
    }
    const uint64_t width = class_width(self, plan.reach);
    plan.gap = ALLOT_ROUND_UP(plan.reach, width) - step_of(self);
    plan.decoy = plan.reach % width == 0 ? 0 : plan.reach / width * width;
    const uint64_t spare = totals.peak_bytes - lesser_of(totals.peak_bytes, 4 * plan.reach);
    plan.tooth =
        lesser_of(plan.reach, block_for(self, greater_of(totals.smallest, spare / totals.blocks)));
    return plan;
}

/// A block that follows all the others, though a gap would hold it.
static piece *append(game *self, comb plan, uint64_t block)
{
    piece *const large = game_alloc(self, request_for(self, plan.reach), 1);
    if (large == NULL || block == plan.reach ||
        (plan.uses_realloc && game_realloc(self, large, request_for(self, block), 1))) {
        return large;
    }
    // Freed before a block that stops it from merging, it is the first hole on the lowest list.
    piece *const stop = game_alloc(self, request_for(self, plan.reach), 1);
    game_free(self, large);
    piece *const small = stop == NULL ? NULL : game_alloc(self, request_for(self, block), 1);
    game_free(self, stop);
    return small;
}

static bool add_tooth(game *self, comb plan)
{
    const uint64_t half = plan.gap <= plan.reach ? 0 : plan.gap / 2 / step_of(self) * step_of(self);
    piece *const front = half == 0 ? NULL : append(self, plan, half);
    piece *const back = append(self, plan, plan.gap - half);
    const piece *const tooth = back == NULL ? NULL : append(self, plan, plan.tooth);
    piece *const decoy =
        plan.decoy == 0 ? NULL : game_alloc(self, request_for(self, plan.decoy), 1);
    game_free(self, front);
    game_free(self, back);
    game_free(self, decoy);
    return tooth != NULL;
}

static void build_comb(game *self, comb plan)
{
    if (plan.decoy != 0) {
        piece *const decoy = game_alloc(self, request_for(self, plan.decoy), 1);
        game_alloc(self, request_for(self, plan.tooth), 1);
        game_free(self, decoy);
    }
    while (plan.gap != 0 && add_tooth(self, plan)) {
    }
    finish(self);
}

void play_comb(game *self)
{
    build_comb(self, plan_comb(self, false));
}

void play_comb_with_realloc(game *self)
{
    build_comb(self, plan_comb(self, true));
}

static uint64_t draw(unsigned short seed[3], uint64_t limit)
{
    return (uint64_t)nrand48(seed) / 8 % limit;
}

/// Often the least or the greatest, and otherwise of any magnitude or at the edge of a class.
static uint64_t draw_request(const game *self, unsigned short seed[3])
{
    const typed_limits *const limits = &self->rules->limits;
    const uint64_t range = limits->totals.largest - limits->totals.smallest;
    const uint64_t kind = draw(seed, 4);
    if (kind == 0) {
        return limits->totals.smallest + draw(seed, 2) * range;
    }
    if (kind == 1 && limits->class_count != 0) {
        return limits->classes[draw(seed, limits->class_count)].bytes + draw(seed, 2);
    }
    return limits->totals.smallest + (draw(seed, range + 1) >> draw(seed, 3) * draw(seed, 6));
}

void play_at_random(game *self)
{
    const heap_limits totals = totals_of(self);
    unsigned short seed[3] = {1, (unsigned short)totals.blocks, (unsigned short)totals.largest};
    for (uint64_t move = 0; move < 2000 + 20 * totals.blocks; move++) {
        piece *const held = &self->pieces[draw(seed, totals.blocks)];
        const uint64_t bytes = draw_request(self, seed);
        const uint64_t alignment = greater_of(totals.alignment >> draw(seed, 3) * 2, 1);
        if (game_alloc(self, bytes, alignment) == NULL && held->address != NULL &&
            (draw(seed, 2) == 0 || !game_realloc(self, held, bytes, alignment))) {
            game_free(self, held);
        }
    }
    finish(self);
}
