// A check reads shells without a lock, so a shell that another caller is making or releasing can
// look damaged. It believes what it sees only if no call overlapped the look.
#include "base/check.h"
#include "guard/report.h"

#if ALLOT_GUARDS

enum {
    GUARD_CHECK_LOOKS = 4,
};

ALLOT_PEEKING bool looks_untouched(guard_shell shell)
{
    sanitizer_look_away();
    const uint32_t size = size_in(shell);
    const guard_tag tag = *tag_in(shell);
    const bool is_untouched =
        guards_hold(shell, size, tag) &&
        (standing_of(tag) != GUARD_FREED || block_is_filled(shell, size, GUARD_FREED_WORD));
    sanitizer_look_again();
    return is_untouched;
}

/// Sets `*changes`, and returns whether no call is under way.
ALLOT_INLINE bool books_are_still(guard_books *books, uint32_t *changes)
{
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const bool is_still = books->calls_under_way == 0;
    *changes = books->changes;
    allot_lock_leave(&books->lock, key);
    return is_still;
}

/// False if the block at `start` is sound or gone. Otherwise sets `*report`.
ALLOT_APART bool looks_damaged(guard_ward ward, uintptr_t start, allot_report *report)
{
    const uint32_t bytes = ward.engine->find(ward.self, start).bytes;
    if (bytes < GUARD_ADDED_BYTES) {
        return false;
    }
    const guard_shell shell = peek_shell_at(start, bytes);
    const guard_glance seen = glance_at(shell);
    guard_site unused = 0;
    if (seen.holds && !is_seen_live(seen) && !allot_guard_holds(ward, start, &unused)) {
        return false; // It is on its way from the quarantine to the engine.
    }
    *report = allot_guard_describe(ward, shell);
    return report->fault != ALLOT_FAULT_NONE && ward.engine->find(ward.self, start).bytes == bytes;
}

/// Apart, so that a sound block needs none of its stack.
ALLOT_APART bool survives_close_looks(guard_ward ward, uintptr_t start)
{
    for (uint32_t look = 0; look < GUARD_CHECK_LOOKS; look++) {
        uint32_t before = 0;
        uint32_t after = 0;
        const bool was_still = books_are_still(books_of_ward(ward), &before);
        allot_report report;
        if (!looks_damaged(ward, start, &report)) {
            return true;
        }
        if (was_still && books_are_still(books_of_ward(ward), &after) && after == before) {
            allot_guard_publish(ward, &report);
            return false;
        }
    }
    return true;
}

ALLOT_FUNCTION bool allot_guard_check_block(guard_ward ward, const allot_block *block)
{
    return !is_shell(block) || looks_untouched(shell_shown(block)) ||
           survives_close_looks(ward, (uintptr_t)block->address);
}

typedef struct check_relay {
    guard_ward ward;
    allot_visitor *visit;
    void *context;
    bool has_reported;
} check_relay;

ALLOT_FUNCTION static bool check_and_show(const allot_block *block, void *context)
{
    check_relay *const relay = context;
    relay->has_reported = !allot_guard_check_block(relay->ward, block);
    if (relay->has_reported || relay->visit == NULL) {
        return !relay->has_reported;
    }
    const allot_block shown = allot_guard_unshell(block);
    return relay->visit(&shown, relay->context);
}

ALLOT_INLINE const void *block_in(guard_ward ward, const void *shell)
{
    const bool is_shell_address = ward.engine->floor(ward.self, (uintptr_t)shell) != 0;
    return is_shell_address ? pointer_to((uintptr_t)shell + GUARD_FRONT_BYTES) : shell;
}

ALLOT_FUNCTION allot_check_status allot_guard_check_unit(guard_ward ward,
                                                         allot_check_cursor *cursor,
                                                         allot_visitor *visit, void *context)
{
    // First of all, since an overrun from below reaches this stamp before anything else.
    if (!stamp_is_sound(&state_of_ward(ward)->stamp, state_of_ward(ward), GUARD_MAGIC,
                        GUARD_FORMAT_VERSION)) {
        return check_found(cursor, ward.self, NULL);
    }
    check_relay relay = {.ward = ward, .visit = visit, .context = context};
    const allot_check_status status =
        ward.engine->check_unit(ward.self, cursor, check_and_show, &relay);
    // With its state damaged, the engine cannot be asked anything more.
    if (status != ALLOT_CHECK_DAMAGED || cursor->damage == ward.self) {
        return status;
    }
    (void)check_found(cursor, block_in(ward, cursor->damage), block_in(ward, cursor->culprit));
    if (!relay.has_reported) {
        const allot_report report = allot_guard_explain_damage(ward, (uintptr_t)cursor->damage);
        allot_guard_publish(ward, &report);
    }
    return status;
}

#endif
