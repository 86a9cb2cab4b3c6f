#include "dump/guards.h"

#include "base/array.h"

#include "guard/examine.h"

#include <stdlib.h>
#include <string.h>

typedef struct guard_reader {
    dump_reader *reader;
    /// Only what precedes the accounts is right: their number is the target's, as is the cells'.
    guard_state state;
    guard_books books;
    target_address address;
    uint32_t owners;
    uint32_t cells;
    uint32_t front_bytes;
    bool has_fills;
    bool is_borrowed; ///< A growing cache uses its slab's state, which the slab shows.
} guard_reader;

enum {
    ACCOUNTS_OFFSET = offsetof(guard_state, own_books) + offsetof(guard_books, accounts),
    MOST_CELLS = 4096,
};

static target_address cell_address(const guard_reader *guards, uint32_t number)
{
    return guards->address + ACCOUNTS_OFFSET + guards->owners * sizeof(guard_account) +
           number * sizeof(guard_cell);
}

uint32_t guard_front_bytes(const found_allocator *allocator)
{
    return allocator->checks == 2
               ? (uint32_t)ALLOT_ROUND_UP(GUARD_FRONT_BYTES, allocator->alignment)
               : 0;
}

static guard_reader shape_before(const dump_memory *memory, target_address end)
{
    const uint32_t shape = memory_word(memory, end - sizeof shape);
    return (guard_reader){.owners = shape % 256, .cells = shape / 256};
}

uint32_t guard_state_bytes(const dump_reader *reader, target_address end)
{
    const guard_reader guards = shape_before(reader->memory, end);
    if (reader->allocator->checks != 2 || guards.owners - 1 >= GUARD_OWNER_ALLOT ||
        guards.cells - 1 >= MOST_CELLS) {
        return 0;
    }
    return (uint32_t)ALLOT_ROUND_UP(cell_address(&guards, guards.cells) + sizeof(uint32_t), 8);
}

static bool find_state(dump_reader *reader, guard_reader *guards)
{
    const uint32_t bytes = guard_state_bytes(reader, reader->guards_end);
    *guards = shape_before(reader->memory, reader->guards_end);
    guards->reader = reader;
    guards->address = reader->guards_end - (bytes != 0 ? bytes : sizeof(uint32_t));
    if (!reader_requires(reader,
                         (address_range){guards->address, reader->guards_end - guards->address})) {
        return false;
    }
    memory_read(reader->memory, guards->address, &guards->state, ACCOUNTS_OFFSET);
    const allocator_stamp *stamp = &guards->state.stamp;
    if (bytes == 0 || stamp->magic != GUARD_MAGIC || wide_address(stamp->self) != guards->address) {
        reader_note(reader, guards->address, TEAR_NEVER, SUSPECT_OVERRUN,
                    "the state of the guards is overwritten");
        return false;
    }
    const uint32_t version = stamp->format & UINT8_MAX;
    reader->allocator->unknown_version = version != GUARD_FORMAT_VERSION ? version : 0;
    return reader->allocator->unknown_version == 0;
}

static target_address site_of(const guard_reader *guards, guard_site site)
{
    if (site == 0 || guards->reader->allocator->pointer_bytes == sizeof site) {
        return site;
    }
    return wide_address(guards->state.site_base) + (target_address)(int64_t)(int32_t)site;
}

/// A set of banks has one set of books, which the first heap shows.
static void read_books(guard_reader *guards)
{
    found_allocator *allocator = guards->reader->allocator;
    const target_address books = wide_address(guards->state.books);
    memory_read(guards->reader->memory, books, &guards->books, offsetof(guard_books, accounts));
    allocator->is_locked |= guards->books.calls_under_way != 0 || guards->books.lock.word != 0;
    allocator->may_deny = guards->books.injected_failures != 0;
    for (uint32_t owner = 0; owner < guards->owners; owner++) {
        guard_account account;
        memory_read(guards->reader->memory,
                    books + offsetof(guard_books, accounts) + owner * sizeof account, &account,
                    sizeof account);
        allocator->may_deny |= account.quota_bytes != UINT32_MAX;
        if (!guards->is_borrowed && books == guards->address + offsetof(guard_state, own_books) &&
            (account.peak_bytes != 0 || account.live_blocks != 0)) {
            APPEND(allocator->accounts, allocator->account_count,
                   (owner_account){(uint8_t)owner, account.live_blocks, account.live_bytes,
                                   account.peak_bytes, account.quota_bytes});
        }
    }
}

/// Nothing records ALLOT_GUARD_FILLS, but where it is 1 some word still has a fill.
static bool finds_a_fill(const dump_reader *reader)
{
    const found_allocator *allocator = reader->allocator;
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        const uint8_t *contents = memory_at(reader->memory, block->start, block->bytes);
        for (uint32_t at = 0; contents != NULL && at + 4 <= block->bytes; at += 4) {
            uint32_t word = 0;
            memcpy(&word, contents + at, sizeof word);
            if (word == GUARD_FREED_WORD || word == GUARD_NEW_WORD) {
                return true;
            }
        }
        if (!reader_may_step(reader, block->bytes / 4)) {
            break;
        }
    }
    return false;
}

/// Counts the blocks in the quarantine as free, as the library does, and notes for each who freed
/// it.
static void read_quarantine(const guard_reader *guards, target_address *freed_at)
{
    found_allocator *allocator = guards->reader->allocator;
    for (uint32_t i = 0; i < guards->cells && reader_may_step(guards->reader, sizeof(guard_cell));
         i++) {
        guard_cell cell;
        memory_read(guards->reader->memory, cell_address(guards, i), &cell, sizeof cell);
        found_block *block = block_around(
            allocator, allocator->handle + (target_address)(int64_t)(int32_t)cell.start);
        if (cell.room != 0 && block != NULL && block->state == BLOCK_USED) {
            block->state = BLOCK_HELD;
            allocator->stats.used_bytes -= block->bytes;
            allocator->stats.free_bytes += block->bytes;
            freed_at[block - allocator->blocks] = site_of(guards, cell.freed_at);
        }
    }
}

static damage_suspicion suspicion_of(uint32_t fault)
{
    if (fault == ALLOT_FAULT_WRITE_AFTER_FREE) {
        return SUSPECT_WRITE_AFTER_FREE;
    }
    if (fault == ALLOT_FAULT_OVERRUN) {
        return SUSPECT_OVERRUN;
    }
    return fault == ALLOT_FAULT_UNDERRUN ? SUSPECT_UNDERRUN : SUSPECT_STRAY_WRITE;
}

/// A guard lies before the header that an overrun goes on to, so the lower of two is the first.
static void note_guard(dump_reader *reader, found_damage damage)
{
    found_damage *first = &reader->allocator->damage;
    reader->inconsistencies++;
    if (first->what == NULL || damage.tear < first->tear ||
        (damage.tear == first->tear && damage.address < first->address)) {
        *first = damage;
    }
}

/// The library examines the shell where it lies in the dump.
static void read_shell(const guard_reader *guards, found_block *block, target_address freed_at)
{
    const found_allocator *allocator = guards->reader->allocator;
    const uint32_t engine_bytes = allocator->header_bytes - guards->front_bytes;
    const uint32_t bytes = block->bytes - engine_bytes;
    const uint8_t *start = memory_at(guards->reader->memory, block->start + engine_bytes, bytes);
    const uint32_t extra = guards->front_bytes - GUARD_FRONT_BYTES;
    if (start == NULL || (block->start | bytes) % 4 != 0 || bytes < GUARD_ADDED_BYTES + extra ||
        !reader_may_step(guards->reader, bytes / 4)) {
        return;
    }
    guard_shell shell = shell_at((uintptr_t)start + extra, bytes - extra);
    shell.start -= extra;
    shell.bytes += extra;
    const bool is_held = block->state == BLOCK_HELD;
    const guard_finding found = examine_shell(shell, is_held && guards->has_fills);
    if (!is_held && found.has_tag && standing_of(found.tag) == GUARD_FREED &&
        (found.fault == ALLOT_FAULT_NONE || allocator->is_locked || found.size < 8)) {
        // It waits for an arena's rewind, or is on its way out of the quarantine.
        block->state = BLOCK_HELD;
        return;
    }
    const bool is_allots = found.has_tag && owner_of(found.tag) == GUARD_OWNER_ALLOT;
    block->is_host |= is_allots;
    allocator->origins[block - allocator->blocks] = (block_origin){
        .site = site_of(guards, found.site),
        .requested_bytes = found.size,
        .owner = found.has_tag && !is_allots ? (uint8_t)owner_of(found.tag) : 0,
        .is_known = !is_allots && (found.has_tag || found.fault == ALLOT_FAULT_OVERRUN),
    };
    if (found.fault == ALLOT_FAULT_NONE) {
        return;
    }
    // A shell is made from the front, and gets its tag last.
    const bool may_be_half_made = guards->books.calls_under_way != 0 && !is_held &&
                                  !label_holds(shell, size_in(shell), *tag_in(shell));
    note_guard(
        guards->reader,
        (found_damage){
            .what = is_held ? "a freed block is overwritten" : "a block's guard is overwritten",
            .address = block_address(allocator, block) + (target_address)(int64_t)found.offset,
            .tear = may_be_half_made ? TEAR_POSSIBLE : TEAR_NEVER,
            .suspicion = is_held ? SUSPECT_WRITE_AFTER_FREE : suspicion_of(found.fault),
            .culprit = name_block(allocator, block),
            .freed_at = freed_at,
        });
}

/// Damage that the program has been told of counts, though its block may be gone by now.
static void read_last_report(const guard_reader *guards)
{
    found_allocator *allocator = guards->reader->allocator;
    const guard_record *record = &guards->state.last_report;
    const reported_fault last = {
        .fault = record->fault,
        .block = {.address = wide_address(record->block),
                  .bytes = record->bytes,
                  .origin = {site_of(guards, record->allocated_at), record->bytes,
                             (uint8_t)record->owner, record->allocated_at != 0}},
        .offset = record->offset,
        .freed_at = site_of(guards, record->freed_at),
        .found_at = site_of(guards, record->found_at),
    };
    allocator->last_fault = last;
    if (suspicion_of(last.fault) != SUSPECT_STRAY_WRITE && !reader_met_damage(guards->reader)) {
        note_guard(guards->reader,
                   (found_damage){
                       .what = "the guards reported damage earlier",
                       .address = last.block.address + (target_address)(int64_t)last.offset,
                       .suspicion = suspicion_of(last.fault),
                       .culprit = last.block,
                       .freed_at = last.freed_at,
                   });
    }
}

static void read_shells(guard_reader *guards)
{
    found_allocator *allocator = guards->reader->allocator;
    guards->front_bytes = guard_front_bytes(allocator);
    guards->has_fills = finds_a_fill(guards->reader);
    allocator->header_bytes += guards->front_bytes;
    allocator->footer_bytes = GUARD_LEAST_BYTES + GUARD_TAG_BYTES;
    allocator->origins = array_of_zeros(allocator->block_count, sizeof *allocator->origins);
    target_address *freed_at = array_of_zeros(allocator->block_count, sizeof *freed_at);
    if (allocator->kind != FOUND_CACHE) {
        read_quarantine(guards, freed_at);
    }
    for (size_t i = 0; i < allocator->block_count; i++) {
        if (allocator->blocks[i].state == BLOCK_USED || allocator->blocks[i].state == BLOCK_HELD) {
            read_shell(guards, &allocator->blocks[i], freed_at[i]);
        }
    }
    free(freed_at);
}

void read_guards(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    guard_reader guards;
    if (allocator->checks != 2 || reader->guards_end == 0 || !find_state(reader, &guards)) {
        return;
    }
    const bool lies_before = reader->guards_end == allocator->state.start;
    guards.is_borrowed = !lies_before && !range_holds(allocator->state, guards.address);
    read_books(&guards);
    read_shells(&guards);
    if (!guards.is_borrowed) {
        read_last_report(&guards);
    }
    if (lies_before) {
        const uint64_t bytes = reader->guards_end - guards.address;
        allocator->state = (address_range){guards.address, allocator->state.bytes + bytes};
        allocator->home = (address_range){guards.address, allocator->home.bytes + bytes};
    }
}
