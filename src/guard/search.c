#include "guard/search.h"

#include "guard/books.h"

#if ALLOT_GUARDS

typedef struct live_relay {
    guard_ward ward;
    live_visitor *visit;
    void *context;
    bool is_sound;
} live_relay;

ALLOT_FUNCTION static bool show_if_live(const allot_block *block, void *context)
{
    live_relay *const relay = context;
    if (!is_shell(block)) {
        return true;
    }
    live_shell live = {.ward = relay->ward, .shell = shell_shown(block)};
    live.seen = glance_at(live.shell);
    if (is_seen_live(live.seen)) {
        relay->visit(&live, relay->context);
    } else if (!live.seen.holds && relay->is_sound) {
        relay->is_sound = allot_guard_check_block(relay->ward, block);
    }
    return true;
}

ALLOT_FUNCTION bool allot_guard_each_live(allot_allocator allocator, live_visitor *visit,
                                          void *context)
{
    live_relay relay = {.visit = visit, .context = context, .is_sound = true};
    size_t count = 0;
    for (; ward_numbered(allocator, count, &relay.ward); count++) {
        if (!relay.ward.engine->walk(relay.ward.self, show_if_live, &relay)) {
            relay.is_sound = false;
        }
    }
    return count != 0 && relay.is_sound;
}

ALLOT_FUNCTION void allot_guard_amend_tag(const live_shell *live, uint32_t mask, uint32_t bits)
{
    guard_books *const books = books_of_ward(live->ward);
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const guard_glance now = glance_at(live->shell);
    if (is_seen_live(now) && now.site == live->seen.site && now.size == live->seen.size &&
        checkpoint_of(now.tag) == checkpoint_of(live->seen.tag)) {
        *tag_in(live->shell) = tag_flipped(now.tag, (now.tag & mask) ^ bits);
        note_change(books);
    }
    allot_lock_leave(&books->lock, key);
}

ALLOT_FUNCTION void allot_guard_tally(leak_tally *tally, const live_shell *live)
{
    if (owner_of(live->seen.tag) == GUARD_OWNER_ALLOT) {
        return;
    }
    tally->found.blocks++;
    tally->found.bytes += live->seen.size;
    const allot_site site = unpack_site(state_of_ward(live->ward), live->seen.site);
    size_t i = 0;
    while (i < tally->found.group_count && tally->groups[i].site.address != site.address) {
        i++;
    }
    if (i == tally->capacity) {
        return;
    }
    if (i == tally->found.group_count) {
        tally->groups[tally->found.group_count++] =
            (allot_leak_group){.site = site, .example = pointer_to(live->shell.block)};
    }
    tally->groups[i].blocks++;
    tally->groups[i].bytes += live->seen.size;
}

ALLOT_FUNCTION allot_leaks allot_guard_finish_tally(leak_tally *tally, bool is_complete)
{
    for (size_t sorted = 1; sorted < tally->found.group_count; sorted++) {
        const allot_leak_group group = tally->groups[sorted];
        size_t place = sorted;
        for (; place > 0 && tally->groups[place - 1U].bytes < group.bytes; place--) {
            tally->groups[place] = tally->groups[place - 1U];
        }
        tally->groups[place] = group;
    }
    tally->found.is_complete = is_complete;
    return tally->found;
}

#endif
