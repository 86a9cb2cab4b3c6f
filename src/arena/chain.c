// Following the chain of shells, even where it is damaged.
#include "allocator/check.h"
#include "arena/descent.h"
#include "arena/guarded.h"
#include "guard/examine.h"

#if ALLOT_GUARDS

typedef struct arena_link {
    uint32_t bytes; ///< 0 if there is none.
    bool is_gap;
    bool is_sound;
} arena_link;

/// Guard bytes and fills would pass for the tag of an empty block, but for their owner.
ALLOT_INLINE bool arena_tag_suits(guard_tag tag, uint32_t size)
{
    return owner_of(tag) < ALLOT_OWNERS && tag_suits_size(tag, size);
}

/// What the words at `start` say of themselves, if that fits in the `room` that follows.
ALLOT_PEEKING arena_link arena_read_link(uintptr_t start, uint32_t room)
{
    if (room < ARENA_STEP_BYTES) {
        return (arena_link){.bytes = 0};
    }
    const uint32_t word = *word_at(start + GUARD_FRONT_BYTES - 4U);
    if (arena_is_gap(*word_at(start), word, room) && *word_at(start) % ARENA_STEP_BYTES == 0) {
        return (arena_link){.bytes = *word_at(start), .is_gap = true, .is_sound = true};
    }
    const uint32_t size = word ^ GUARD_WORD;
    const guard_shell shell = arena_shell_for(start, (size_t)size + GUARD_ADDED_BYTES);
    if (size >= room || shell.bytes > room) {
        return (arena_link){.bytes = 0};
    }
    const guard_tag tag = *tag_in(shell);
    return (arena_link){.bytes = shell.bytes,
                        .is_sound = arena_tag_suits(tag, size) && tag_confirms(shell, size, tag)};
}

/// Whether a shell that has lost its size ends with its own guard bytes and tag.
ALLOT_PEEKING bool arena_shell_closes(guard_shell shell, bool needs_site)
{
    // The tail alone, so that the search does not go back through contents that look like guards.
    const uint32_t least = shell.room > ARENA_STEP_BYTES ? shell.room - ARENA_STEP_BYTES - 3U : 0U;
    const guard_tag tag = *tag_in(shell);
    bool closes = false;
    for (uint32_t size = least; !closes && has_room_for(shell, size); size++) {
        closes = arena_tag_suits(tag, size) && back_guard_holds(shell, size);
    }
    return closes && (!needs_site || tag_suits_site(tag, *site_in(shell)));
}

/// The link at `start`, where one begins. If its two ends disagree, it ends at a tag of its own, or
/// else where its size says, or else at the next sound link.
ALLOT_APART arena_link arena_link_at(uintptr_t start, uint32_t room)
{
    const arena_link stated = arena_read_link(start, room);
    if (stated.is_sound) {
        return stated;
    }
    uint32_t bytes = ARENA_STEP_BYTES;
    for (; bytes <= room; bytes += ARENA_STEP_BYTES) {
        if (bytes >= GUARD_ADDED_BYTES &&
            arena_shell_closes(new_shell(start, bytes, false), stated.bytes != 0)) {
            return (arena_link){.bytes = bytes};
        }
        if (arena_read_link(start + bytes, room - bytes).is_sound) {
            break;
        }
    }
    return stated.bytes != 0 ? stated : (arena_link){.bytes = bytes < room ? bytes : room};
}

/// How far a tour of the shells has come: the newest chunk first, and each from its start. All zero
/// at first.
typedef struct arena_tour {
    arena_place at;
    uint32_t releases;
    uint32_t chunk;     ///< The total_bytes of the chunk being shown. Newer ones are done.
    uint32_t offset;    ///< Of the link last shown in it, or else of the first to show.
    uint32_t size_word; ///< Of that link, as it was.
    uint32_t has_shown;
} arena_tour;

CHECK_PLACE(arena_tour)

ALLOT_PEEKING uint32_t arena_size_word_at(uintptr_t start)
{
    return *word_at(start + GUARD_FRONT_BYTES - 4U);
}

/// Moves on within the tour's chunk, and returns false at its end. If the link last shown has gone,
/// a rewind has taken all that were still to be shown.
ALLOT_INLINE bool arena_tour_moves_on(arena_tour *tour)
{
    const uintptr_t start = narrow(tour->at.chunk.start) + tour->offset;
    if (tour->has_shown != 0 && tour->offset < tour->at.used) {
        const uint32_t room = tour->at.used - tour->offset;
        const bool is_there =
            arena_size_word_at(start) == tour->size_word || arena_read_link(start, room).is_sound;
        tour->offset = is_there ? tour->offset + arena_link_at(start, room).bytes : UINT32_MAX;
    }
    return tour->offset < tour->at.used;
}

/// One step, under the lock, which may set `*shell`. It leaves out what is older than `mark`.
ALLOT_INLINE allot_check_status arena_tour_step(const allot_arena *arena, arena_tour *tour,
                                                const allot_mark *mark, allot_block *shell)
{
    if (tour->chunk == 0 || tour->releases != arena->releases ||
        tour->at.chunk.total_bytes == arena->chunk.total_bytes) {
        tour->at = arena_here(arena);
        tour->releases = arena->releases;
    }
    const arena_chunk *const chunk = &tour->at.chunk;
    const bool is_marked = mark != NULL && chunk->total_bytes == mark->chunk;
    if (tour->chunk == 0 || chunk->total_bytes < tour->chunk) {
        tour->chunk = chunk->total_bytes;
        tour->offset = is_marked ? mark->used : 0U;
        tour->offset += (uint32_t)padding_to(narrow(chunk->start) + tour->offset, ARENA_STEP_BYTES);
        tour->has_shown = 0;
    }
    if (chunk->total_bytes == tour->chunk && arena_tour_moves_on(tour)) {
        const uintptr_t start = narrow(chunk->start) + tour->offset;
        const arena_link link = arena_link_at(start, tour->at.used - tour->offset);
        tour->size_word = arena_size_word_at(start);
        tour->has_shown = 1;
        *shell = (allot_block){.address = pointer_to(start),
                               .usable_bytes = link.bytes & ~3U, // Damage may leave any length.
                               .total_bytes = link.bytes,
                               .used = !link.is_gap};
        return ALLOT_CHECK_MORE;
    }
    if (is_marked || arena_is_first(arena, chunk)) {
        return ALLOT_CHECK_SOUND;
    }
    arena_header *const header = arena_header_of(chunk);
    if (header->seal != arena_seal_for(header)) {
        shell->address = header;
        return ALLOT_CHECK_DAMAGED;
    }
    tour->at = header->previous;
    return ALLOT_CHECK_MORE;
}

ALLOT_APART allot_check_status arena_tour_on(allot_arena *arena, arena_tour *tour,
                                             const allot_mark *mark, allot_block *shell)
{
    *shell = (allot_block){.used = false};
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const allot_check_status status = arena_tour_step(arena, tour, mark, shell);
    allot_lock_leave(&arena->lock, key);
    return status;
}

ALLOT_FUNCTION bool allot_arena_walk_since(allot_arena *arena, const allot_mark *mark,
                                           allot_visitor *visit, void *context)
{
    arena_tour tour = {.chunk = 0};
    allot_block shell;
    allot_check_status status;
    do {
        status = arena_tour_on(arena, &tour, mark, &shell);
    } while (status == ALLOT_CHECK_MORE && (!shell.used || visit(&shell, context)));
    return status != ALLOT_CHECK_DAMAGED;
}

ALLOT_FUNCTION bool allot_arena_walk_shells(allot_instance *self, allot_visitor *visit,
                                            void *context)
{
    allot_arena *const arena = (allot_arena *)self;
    return stamp_is_sound(&arena->stamp, arena, ARENA_MAGIC, ARENA_FORMAT_VERSION) &&
           allot_arena_walk_since(arena, NULL, visit, context);
}

ALLOT_FUNCTION allot_check_status allot_arena_check_shells(allot_instance *self,
                                                           allot_check_cursor *cursor,
                                                           allot_visitor *visit, void *context)
{
    allot_block shell;
    const allot_check_status status =
        arena_tour_on((allot_arena *)self, arena_tour_in(cursor), NULL, &shell);
    if (status == ALLOT_CHECK_DAMAGED) {
        return check_found(cursor, shell.address, NULL);
    }
    return shell.used ? check_show(cursor, &shell, visit, context) : status;
}

ALLOT_FUNCTION allot_check_status allot_arena_check_unit(allot_arena *arena,
                                                         allot_check_cursor *cursor,
                                                         allot_visitor *visit, void *context)
{
    return cursor->part == 0
               ? check_in_parts(cursor, allot_arena_check_chunk(arena, cursor, visit, context))
               : allot_guard_check_unit(allot_arena_ward(arena), cursor, NULL, NULL);
}

/// Goes down to the chunk in whose used bytes `address` lies. The lock is held afterwards.
ALLOT_APART allot_fault arena_descend_around(allot_arena *arena, uintptr_t address,
                                             arena_descent *descent)
{
    *descent = arena_begin_descent(arena);
    while (!arena_holds(&descent->at.chunk, descent->at.used, pointer_to(address), 1)) {
        if (arena_is_first(arena, &descent->at.chunk)) {
            return ALLOT_FAULT_FOREIGN_POINTER;
        }
        allot_lock_leave(&arena->lock, descent->key);
        if (!arena_resume_descent(arena, descent)) {
            return ALLOT_FAULT_DAMAGE;
        }
    }
    return ALLOT_FAULT_NONE;
}

ALLOT_FUNCTION uintptr_t allot_arena_floor(allot_instance *self, uintptr_t address)
{
    allot_arena *const arena = (allot_arena *)self;
    arena_descent descent;
    const allot_fault fault = arena_descend_around(arena, address, &descent);
    allot_lock_leave(&arena->lock, descent.key);
    return fault == ALLOT_FAULT_NONE ? narrow(descent.at.chunk.start) : 0U;
}

ALLOT_FUNCTION static bool arena_seek_shell(const allot_block *shell, void *context)
{
    guard_grant *const sought = context;
    if ((uintptr_t)shell->address == sought->start) {
        *sought = (guard_grant){.start = sought->start, .bytes = (uint32_t)shell->usable_bytes};
    }
    return sought->bytes == 0;
}

/// A shell whose label holds is believed. Only the chain tells a damaged one from other data.
ALLOT_FUNCTION guard_grant allot_arena_find_shell(allot_instance *self, uintptr_t start)
{
    allot_arena *const arena = (allot_arena *)self;
    arena_descent descent;
    guard_grant grant = {.start = start, .fault = arena_descend_around(arena, start, &descent)};
    if (grant.fault == ALLOT_FAULT_NONE && start % ARENA_STEP_BYTES != 0) {
        grant.fault = ALLOT_FAULT_MISALIGNED_POINTER;
    } else if (grant.fault == ALLOT_FAULT_NONE) {
        const uintptr_t end = narrow(descent.at.chunk.start) + descent.at.used;
        const arena_link link = arena_read_link(start, (uint32_t)(end - start));
        if (link.is_sound && !link.is_gap && glance_at(new_shell(start, link.bytes, false)).holds) {
            grant.bytes = link.bytes;
        } else {
            grant.fault = ALLOT_FAULT_BAD_HEADER;
        }
    }
    allot_lock_leave(&arena->lock, descent.key);
    if (grant.fault == ALLOT_FAULT_BAD_HEADER) {
        (void)allot_arena_walk_since(arena, NULL, arena_seek_shell, &grant);
    }
    return grant;
}

#endif
