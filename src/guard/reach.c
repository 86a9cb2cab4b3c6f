// A conservative mark, with its marks in the tags. Blocks that have been reached wait on a short
// stack to be read. When that is full they wait in place, and a further walk picks them up.
#include "guard/search.h"

#if ALLOT_GUARDS

enum {
    REACH_STACK_BLOCKS = 32,
    REACH_STANDING_BITS = 3,
};

typedef uintptr_t ALLOT_MAY_ALIAS any_pointer;

typedef struct reach_search {
    allot_allocator allocator;
    uintptr_t lowest;  ///< No live block starts below this,
    uintptr_t highest; ///< or ends above this,
    uint32_t largest;  ///< or has more bytes than this.
    uintptr_t last_block;
    uint32_t last_size; ///< Of the block last reached, to which many pointers often lead.
    uintptr_t waiting[REACH_STACK_BLOCKS];
    uint32_t waiting_count;
    bool has_overflowed;
    leak_tally tally;
} reach_search;

/// A live block that Allot took for itself holds other blocks, which are read only once reached.
ALLOT_INLINE bool is_programs(const live_shell *live)
{
    return owner_of(live->seen.tag) != GUARD_OWNER_ALLOT;
}

ALLOT_FUNCTION static void measure_live(const live_shell *live, void *context)
{
    reach_search *const search = context;
    const uintptr_t end = live->shell.block + live->seen.size;
    search->lowest = live->shell.block < search->lowest ? live->shell.block : search->lowest;
    search->highest = end > search->highest ? end : search->highest;
    if (is_programs(live) && live->seen.size > search->largest) {
        search->largest = live->seen.size;
    }
}

/// The lowest address of the stretch of a ward's blocks that holds `address`; 0 if none does.
ALLOT_INLINE uintptr_t floor_under(const reach_search *search, uintptr_t address, guard_ward *ward)
{
    uintptr_t floor = 0;
    for (size_t i = 0; floor == 0 && ward_numbered(search->allocator, i, ward); i++) {
        floor = ward->engine->floor(ward->self, address);
    }
    return floor;
}

ALLOT_PEEKING bool may_be_size(uintptr_t block, uint32_t largest)
{
    return (*word_at(block - 4U) ^ GUARD_WORD) <= largest;
}

/// Finds the program's live block that `address` points into or just past, by looking back for the
/// nearest size word that the engine confirms.
ALLOT_APART bool find_around(const reach_search *search, uintptr_t address, live_shell *live)
{
    const uintptr_t floor = floor_under(search, address, &live->ward);
    if (floor == 0) {
        return false;
    }
    for (uintptr_t block = address - address % 4U;
         block >= floor + GUARD_FRONT_BYTES && address - block <= search->largest; block -= 4U) {
        if (!may_be_size(block, search->largest)) {
            continue;
        }
        const guard_grant grant =
            live->ward.engine->find(live->ward.self, block - GUARD_FRONT_BYTES);
        if (grant.bytes >= GUARD_ADDED_BYTES) {
            live->shell = peek_shell_at(grant.start, grant.bytes);
            live->seen = glance_at(live->shell);
            return is_seen_live(live->seen) && is_programs(live) &&
                   address - block <= live->seen.size;
        }
    }
    return false;
}

ALLOT_INLINE void reach(reach_search *search, uintptr_t address)
{
    live_shell live;
    if (address - search->last_block <= search->last_size || !find_around(search, address, &live)) {
        return;
    }
    search->last_block = live.shell.block;
    search->last_size = live.seen.size;
    if (standing_of(live.seen.tag) != GUARD_LIVE) {
        return;
    }
    allot_guard_amend_tag(&live, REACH_STANDING_BITS, GUARD_REACHED);
    if (search->waiting_count < REACH_STACK_BLOCKS) {
        search->waiting[search->waiting_count++] = live.shell.block;
    } else {
        search->has_overflowed = true;
    }
}

ALLOT_PEEKING uintptr_t pointer_at(uintptr_t address)
{
    return *(const any_pointer *)pointer_to(address);
}

/// Follows each word of a block, or of a root, in which the allocator's own blocks do not count.
ALLOT_APART void follow_words(reach_search *search, uintptr_t start, size_t bytes, bool is_root)
{
    for (size_t offset = padding_to(start, sizeof(uintptr_t)); offset + sizeof(uintptr_t) <= bytes;
         offset += sizeof(uintptr_t)) {
        const uintptr_t address = pointer_at(start + offset);
        guard_ward unused;
        if (address >= search->lowest && address <= search->highest &&
            !(is_root && floor_under(search, start + offset, &unused) != 0)) {
            reach(search, address);
        }
    }
}

ALLOT_INLINE void read_block(reach_search *search, const live_shell *live)
{
    if (standing_of(live->seen.tag) == GUARD_REACHED) {
        allot_guard_amend_tag(live, REACH_STANDING_BITS, GUARD_READ);
        follow_words(search, live->shell.block, live->seen.size, false);
    }
}

ALLOT_APART void read_waiting(reach_search *search)
{
    while (search->waiting_count != 0) {
        live_shell live;
        if (find_around(search, search->waiting[--search->waiting_count], &live)) {
            read_block(search, &live);
        }
    }
}

ALLOT_FUNCTION static void read_if_reached(const live_shell *live, void *context)
{
    read_block(context, live);
    read_waiting(context);
}

ALLOT_FUNCTION static bool read_kept(const allot_block *block, void *context)
{
    follow_words(context, (uintptr_t)block->address, block->usable_bytes, false);
    read_waiting(context);
    return true;
}

/// Also takes the marks off again.
ALLOT_FUNCTION static void tally_if_unreached(const live_shell *live, void *context)
{
    reach_search *const search = context;
    if (standing_of(live->seen.tag) == GUARD_LIVE) {
        allot_guard_tally(&search->tally, live);
    } else {
        allot_guard_amend_tag(live, REACH_STANDING_BITS, GUARD_LIVE);
    }
}

ALLOT_FUNCTION allot_leaks allot_leaks_unreachable(allot_allocator allocator,
                                                   const allot_root *roots, size_t root_count,
                                                   allot_leak_group *groups, size_t capacity)
{
    reach_search search = {.allocator = allocator,
                           .lowest = UINTPTR_MAX,
                           .tally = {.groups = groups, .capacity = capacity}};
    // With a block out of sight, all that it points to would pass for leaked.
    if (!allot_guard_each_live(allocator, measure_live, &search)) {
        return search.tally.found;
    }
    sanitizer_look_away();
    for (size_t i = 0; i < root_count; i++) {
        follow_words(&search, (uintptr_t)roots[i].start, roots[i].bytes, true);
        read_waiting(&search);
    }
    guard_ward ward;
    for (size_t i = 0; ward_numbered(allocator, i, &ward); i++) {
        if (ward.engine->walk_kept != NULL) {
            ward.engine->walk_kept(ward.self, read_kept, &search);
        }
    }
    while (search.has_overflowed) {
        search.has_overflowed = false;
        (void)allot_guard_each_live(allocator, read_if_reached, &search);
    }
    sanitizer_look_again();
    const bool is_complete = allot_guard_each_live(allocator, tally_if_unreached, &search);
    return allot_guard_finish_tally(&search.tally, is_complete);
}

#endif
