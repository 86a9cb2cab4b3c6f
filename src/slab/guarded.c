// Allocating and freeing under guard.
#include "slab/guarded.h"

#include "guard/calls.h"
#include "slab/pages.h"
#include "slab/refuse.h"
#include "slab/shells.h"

#if ALLOT_GUARDS

ALLOT_INLINE bool slab_has_class_for(const allot_slab *slab, size_t alignment, size_t bytes)
{
    return alignment <= ALLOT_ALIGNMENT &&
           bytes <= slab_state_of(slab)->largest_slot - SLAB_SHELL_BYTES;
}

/// Gives a growing class a page, and returns a slot of it. Releases the lock.
ALLOT_APART guard_grant slab_grow_shell(allot_slab *slab, slab_class_id id, allot_lock_key key)
{
    const slab_class *const class = slab_class_of(slab, id);
    const uint32_t slots = slab_slots_wanted(slab, class, class->held_bytes);
    slab_leave(slab, key);
    void *const start =
        allot_slab_borrow_at_once(slab_heap(slab), slab_ground_of(slab),
                                  slots * class->slot_bytes + (uint32_t)sizeof(slab_page));
    if (start == NULL) {
        return (guard_grant){.bytes = 0};
    }
    slab_page *const page = slab_format_page(slab, id, start, slots);
    key = slab_enter(slab);
    const void *const slot = slab_adopt_page(slab, page, SLAB_SHORT_PAGE);
    slab_leave(slab, key);
    return (guard_grant){.start = (uintptr_t)slot, .bytes = class->slot_bytes};
}

ALLOT_APART guard_grant take_slab_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_slab *const slab = (allot_slab *)self;
    if (ALLOT_UNLIKELY(!slab_has_class_for(slab, alignment, bytes - GUARD_ADDED_BYTES))) {
        return (guard_grant){.bytes = 0};
    }
    const slab_class_id id = *slab_route(slab, bytes - GUARD_ADDED_BYTES + SLAB_SHELL_BYTES);
    const allot_lock_key key = slab_enter(slab);
    const guard_grant grant = slab_take_shell(slab, id);
    if (ALLOT_UNLIKELY(slab_needs_page(grant)) && !slab_is_fixed(slab)) {
        return slab_grow_shell(slab, id, key);
    }
    slab_leave(slab, key);
    return grant;
}

/// For a size that has a class. It looks only at that class's current page.
ALLOT_OPERATION guard_grant take_current_slab_shell(allot_instance *self, size_t alignment,
                                                    size_t bytes)
{
    allot_slab *const slab = (allot_slab *)self;
    const slab_class_id id = *slab_route(slab, bytes - GUARD_ADDED_BYTES + SLAB_SHELL_BYTES);
    const allot_lock_key key = slab_enter(slab);
    slab_page *const page = slab_current_page(slab, id);
    if (ALLOT_UNLIKELY(page->class_id != id || slab_free_bits(page) == 0)) {
        slab_leave(slab, key);
        return take_slab_shell(self, alignment, bytes);
    }
    const guard_grant grant = {.start = (uintptr_t)slab_take_slot(page), .bytes = page->slot_bytes};
    slab_leave(slab, key);
    return grant;
}

ALLOT_OPERATION guard_grant find_slab_shell(allot_instance *self, uintptr_t shell)
{
    const allot_slab *const slab = (allot_slab *)self;
    const allot_lock_key key = slab_enter(slab);
    const guard_grant grant = slab_find_shell(slab, 0, shell);
    slab_leave(slab, key);
    return grant;
}

ALLOT_OPERATION guard_grant find_slab_or_cache_shell(allot_instance *self, uintptr_t shell)
{
    const allot_slab *const slab = (allot_slab *)self;
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, pointer_to(shell));
    const slab_page *const page = slab_at(slab, nearby);
    const bool is_sound = nearby != 0 && slab_page_is_sound(slab, nearby);
    const guard_grant grant = slab_find_shell(slab, is_sound ? page->class_id : 0U, shell);
    slab_leave(slab, key);
    return grant;
}

ALLOT_OPERATION allot_fault give_slab_shell(allot_instance *self, uintptr_t shell)
{
    allot_slab *const slab = (allot_slab *)self;
    const allot_lock_key key = slab_enter(slab);
    const slab_seat seat = slab_seat_of(slab, 0, shell);
    if (ALLOT_LIKELY(seat.bit != 0) && ALLOT_UNLIKELY(slab_vacate(slab, seat))) {
        allot_slab_replace_spare(slab, seat.page, key);
    } else {
        slab_leave(slab, key);
    }
    return seat.bit != 0 ? ALLOT_FAULT_NONE : ALLOT_FAULT_DAMAGE;
}

ALLOT_OPERATION void refuse_slab_request(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_slab *const slab = (allot_slab *)self;
    if (slab_heap(slab) == NULL) {
        (void)allot_slab_refuse_request(slab, bytes,
                                        alignment > ALLOT_ALIGNMENT ? alignment : ALLOT_ALIGNMENT);
        return;
    }
    const guard_ward heap = allot_heap_ward(slab_heap(slab));
    heap.engine->refuse(heap.self, alignment, bytes);
}

ALLOT_OPERATION void count_slab_shell(allot_instance *self, uint32_t shell_bytes, int32_t change)
{
    const allot_slab *const slab = (allot_slab *)self;
    slab_tally *const tally = slab_tally_of(slab, *slab_route(slab, shell_bytes));
    tally->live += (uint32_t)change;
    if (change > 0) {
        raise_peak(&tally->peak, tally->live);
    }
}

#define SLAB_ENGINE(finder)                                                                        \
    {                                                                                              \
        .take = take_slab_shell, .take_at_once = take_current_slab_shell, .find = (finder),        \
        .give = give_slab_shell, .floor = allot_slab_floor, .walk = allot_slab_walk_shells,        \
        .check_unit = allot_slab_check_shells, .refuse = refuse_slab_request,                      \
        .count = count_slab_shell, .blame = allot_slab_blame, .walk_kept = allot_slab_walk_kept,   \
        .state_offset = -(intptr_t)(sizeof(guard_state) + sizeof(slab_state)),                     \
    }

static const guard_engine slab_engine = SLAB_ENGINE(find_slab_shell);
static const guard_engine slab_and_caches_engine = SLAB_ENGINE(find_slab_or_cache_shell);

/// Inline, so that the calls through it are direct.
ALLOT_INLINE guard_ward own_slab_ward(allot_slab *slab)
{
    return (guard_ward){.engine = &slab_engine, .self = (allot_instance *)slab};
}

ALLOT_FUNCTION guard_ward allot_slab_ward(const allot_slab *slab)
{
    return (guard_ward){.engine = &slab_and_caches_engine, .self = pointer_to((uintptr_t)slab)};
}

ALLOT_INLINE bool slab_answers_for(const allot_slab *slab, const void *block)
{
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, block);
    const slab_page *const page = slab_at(slab, nearby);
    const bool answers = slab_heap(slab) == NULL ||
                         (nearby != 0 && slab_page_claims(slab, page, slab_depth(page, block)));
    slab_leave(slab, key);
    return answers;
}

ALLOT_FUNCTION guard_ward allot_slab_home_of(allot_slab *slab, const void *block)
{
    return slab_answers_for(slab, block) ? own_slab_ward(slab) : allot_heap_ward(slab_heap(slab));
}

/// Whether a slot may serve a request. If not, asking for one would empty the quarantine in vain.
ALLOT_INLINE bool slab_may_serve(const allot_slab *slab, size_t alignment, size_t bytes)
{
    if (!slab_has_class_for(slab, alignment, bytes)) {
        return false;
    }
    const slab_tally *const tally =
        slab_tally_of(slab, *slab_route(slab, bytes + SLAB_SHELL_BYTES));
    guard_books *const books = books_of(slab_guard_state(slab));
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const bool has_room = tally->live < tally->most;
    allot_lock_leave(&books->lock, key);
    return has_room;
}

ALLOT_APART void *slab_serve_guarded(allot_slab *slab, void *block, guard_request *request)
{
    guard_ward wards[2];
    size_t count = 0;
    if (slab_heap(slab) == NULL || slab_may_serve(slab, request->alignment, request->bytes)) {
        wards[count++] = own_slab_ward(slab);
    }
    if (slab_heap(slab) != NULL) {
        wards[count++] = allot_heap_ward(slab_heap(slab));
    }
    return block != NULL
               ? allot_guard_move(allot_slab_home_of(slab, block), block, wards, count, request)
               : allot_guard_serve(wards, count, request);
}

ALLOT_FUNCTION void *allot_slab_guarded_request(allot_slab *slab, void *block, size_t alignment,
                                                size_t bytes, allot_site site)
{
    guard_request request = request_by_caller(alignment, bytes, site);
    void *result = slab_serve_guarded(slab, block, &request);
    if (request.outcome == GUARD_NO_ROOM && !slab_is_fixed(slab)) {
        guard_empty_quarantine(own_slab_ward(slab), site); // Before trim does, for the site.
        allot_slab_trim(slab);
        result = slab_serve_guarded(slab, block, &request);
    }
    if (lacks_memory(&request)) {
        refuse_slab_request((allot_instance *)slab, alignment, bytes);
    }
    return result;
}

ALLOT_APART void *slab_alloc_slowly(allot_slab *slab, size_t bytes, allot_site site)
{
    return allot_slab_guarded_request(slab, NULL, ALLOT_ALIGNMENT, bytes, site);
}

ALLOT_FUNCTION void *allot_slab_alloc(allot_slab *slab, size_t bytes)
{
    void *block = NULL;
    return ALLOT_LIKELY(slab_has_class_for(slab, ALLOT_ALIGNMENT, bytes)) &&
                   ALLOT_LIKELY(serves_at_once(own_slab_ward(slab), bytes, ALLOT_CALLER, &block))
               ? block
               : slab_alloc_slowly(slab, bytes, ALLOT_CALLER);
}

/// For a pointer that is no slot in use.
ALLOT_APART void slab_free_elsewhere(allot_slab *slab, void *block, allot_site site)
{
    if (slab_answers_for(slab, block)) {
        allot_guard_free(own_slab_ward(slab), block, site);
    } else {
        allot_heap_guarded_free(slab_heap(slab), block, site);
    }
}

ALLOT_STEP void slab_free_under_guard(allot_slab *slab, void *block, allot_site site)
{
    const uintptr_t shell = (uintptr_t)block - GUARD_FRONT_BYTES;
    const allot_lock_key key = slab_enter(slab);
    const slab_seat seat = slab_seat_of(slab, 0, shell);
    const bool is_seated = seat.bit != 0;
    const guard_grant found = {.start = shell, .bytes = is_seated ? seat.page->slot_bytes : 0U};
    slab_leave(slab, key);
    if (ALLOT_LIKELY(is_seated)) {
        guarded_free(own_slab_ward(slab), block, found, site);
    } else {
        slab_free_elsewhere(slab, block, site);
    }
}

ALLOT_FUNCTION void allot_slab_guarded_free(allot_slab *slab, void *block, allot_site site)
{
    slab_free_under_guard(slab, block, site);
}

ALLOT_FUNCTION void allot_slab_free(allot_slab *slab, void *block)
{
    slab_free_under_guard(slab, block, ALLOT_CALLER);
}

#endif
