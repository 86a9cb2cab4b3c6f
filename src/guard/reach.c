// A conservative mark, with its marks in the tags. Every block starts as UNREACHED, which also
// tells it from one of an allocator that lies inside it. Blocks that have been reached wait on a
// short stack to be read. When that is full they wait in place, as LIVE, and a further walk picks
// them up.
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

ALLOT_INLINE bool is_programs(const live_shell *live)
{
    return owner_of(live->seen.tag) != GUARD_OWNER_ALLOT;
}

ALLOT_INLINE bool is_marked(guard_tag tag)
{
    return standing_of(tag) == GUARD_UNREACHED || standing_of(tag) == GUARD_READ;
}

ALLOT_INLINE void set_standing(const live_shell *live, guard_standing standing)
{
    allot_guard_amend_tag(live, REACH_STANDING_BITS, (uint32_t)standing);
}

ALLOT_FUNCTION static void measure_live(const live_shell *live, void *context)
{
    if (!is_programs(live)) {
        return;
    }
    reach_search *const search = context;
    const uintptr_t end = live->shell.block + live->seen.size;
    search->lowest = live->shell.block < search->lowest ? live->shell.block : search->lowest;
    search->highest = end > search->highest ? end : search->highest;
    search->largest = live->seen.size > search->largest ? live->seen.size : search->largest;
}

ALLOT_FUNCTION static void mark_unreached(const live_shell *live, void *context)
{
    (void)context;
    if (is_programs(live)) {
        set_standing(live, GUARD_UNREACHED);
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

/// Finds the marked block that `address` points into or just past, by looking back for the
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
        if (grant.bytes < GUARD_ADDED_BYTES) {
            continue;
        }
        live->shell = peek_shell_at(grant.start, grant.bytes);
        live->seen = glance_at(live->shell);
        if (live->seen.holds && is_marked(live->seen.tag)) {
            return address - block <= live->seen.size;
        }
        if (!live->ward.engine->trusts_labels) {
            break;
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
    if (standing_of(live.seen.tag) != GUARD_UNREACHED) {
        return;
    }
    if (search->waiting_count < REACH_STACK_BLOCKS) {
        set_standing(&live, GUARD_READ);
        search->waiting[search->waiting_count++] = live.shell.block;
    } else {
        set_standing(&live, GUARD_LIVE);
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

ALLOT_APART void read_waiting(reach_search *search)
{
    while (search->waiting_count != 0) {
        live_shell live;
        if (find_around(search, search->waiting[--search->waiting_count], &live)) {
            follow_words(search, live.shell.block, live.seen.size, false);
        }
    }
}

/// Reads a block, and all that it leads to while the stack has room.
ALLOT_INLINE void read_onwards(reach_search *search, uintptr_t block, size_t bytes)
{
    follow_words(search, block, bytes, false);
    read_waiting(search);
}

ALLOT_FUNCTION static void read_if_left_waiting(const live_shell *live, void *context)
{
    if (is_programs(live) && standing_of(live->seen.tag) == GUARD_LIVE) {
        set_standing(live, GUARD_READ);
        read_onwards(context, live->shell.block, live->seen.size);
    }
}

/// A block that Allot took for itself holds the program's blocks. Unless those are another ward's,
/// and so are searched one by one, any of them may be live.
ALLOT_FUNCTION static void read_if_unsearched(const live_shell *live, void *context)
{
    guard_ward first;
    if (!is_programs(live) && floor_under(context, live->shell.block, &first) != 0 &&
        first.self == live->ward.self) {
        read_onwards(context, live->shell.block, live->seen.size);
    }
}

ALLOT_FUNCTION static bool read_kept(const allot_block *block, void *context)
{
    read_onwards(context, (uintptr_t)block->address, block->usable_bytes);
    return true;
}

ALLOT_FUNCTION static void tally_and_unmark(const live_shell *live, void *context)
{
    reach_search *const search = context;
    if (standing_of(live->seen.tag) == GUARD_UNREACHED) {
        allot_guard_tally(&search->tally, live);
    }
    set_standing(live, GUARD_LIVE);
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
    (void)allot_guard_each_live(allocator, mark_unreached, NULL);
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
    (void)allot_guard_each_live(allocator, read_if_unsearched, &search);
    while (search.has_overflowed) {
        search.has_overflowed = false;
        (void)allot_guard_each_live(allocator, read_if_left_waiting, &search);
    }
    sanitizer_look_again();
    const bool is_complete = allot_guard_each_live(allocator, tally_and_unmark, &search);
    return allot_guard_finish_tally(&search.tally, is_complete);
}

#endif
