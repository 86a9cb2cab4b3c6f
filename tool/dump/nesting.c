// Most allocators have no call that ends them, so a stamp outlives its allocator. One is stale if
// another allocator has that memory free, if it lies on a stack below the stack pointer, or if the
// program has no pointer to it and has since put the memory to some other use.
#include "base/array.h"
#include "dump/steps.h"

#include <stdlib.h>
#include <string.h>

enum {
    /// After a state that cannot be read, there may be this much of heads that name the handle.
    UNREAD_STATE_BYTES = 512
};

static int compare_to_handle(const void *handle, const void *allocator)
{
    return ORDER(*(const target_address *)handle, ((const found_allocator *)allocator)->handle);
}

static found_allocator *allocator_at(const dump_findings *findings, target_address handle)
{
    return bsearch(&handle, findings->allocators, findings->allocator_count,
                   sizeof *findings->allocators, compare_to_handle);
}

/// Whether an allocator's own bookkeeping may lie at `address`.
static bool is_own_word(const found_allocator *allocator, target_address address)
{
    const found_block *block = block_around(allocator, address);
    return block != NULL ? block->state != BLOCK_USED
                         : address - allocator->state.start <
                               allocator->state.bytes +
                                   (allocator->region_count == 0 ? UNREAD_STATE_BYTES : 0);
}

/// The last whose handle is at most `address`, which is at least the first's.
static size_t index_below(const dump_findings *findings, target_address address)
{
    size_t low = 0;
    for (size_t high = findings->allocator_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(findings->allocators[middle].handle <= address ? &low : &high) = middle;
    }
    return low;
}

/// Whether `pointer`, which lies at `place`, shows that the program still uses the allocator. The
/// handle may be in a register or be computed, so a live block of an intact one will do too.
static bool names(const found_allocator *allocator, target_address pointer, target_address place)
{
    if (pointer == allocator->handle) {
        return !is_own_word(allocator, place);
    }
    if (allocator->damage.what != NULL || range_holds(allocator->home, place)) {
        return false;
    }
    const found_block *block = block_around(allocator, pointer);
    return block != NULL && block->state == BLOCK_USED &&
           block_address(allocator, block) == pointer;
}

static void note_pointers(const dump_findings *findings, memory_segment segment, bool *is_named)
{
    const found_allocator *last = &findings->allocators[findings->allocator_count - 1];
    const target_address lowest = findings->allocators[0].handle;
    const target_address span = last->handle + last->home.bytes - lowest;
    const bool is_wide = findings->allocators[0].pointer_bytes == 8;
    for (uint64_t at = 0; at + (is_wide ? 8 : 4) <= segment.range.bytes; at += sizeof(uint32_t)) {
        wide_value words = {0};
        memcpy(&words.low, segment.contents + at, sizeof words.low);
        if (is_wide) {
            memcpy(&words.high, segment.contents + at + sizeof words.low, sizeof words.high);
        }
        const target_address value = wide_address(words);
        if (value - lowest <= span) {
            const size_t i = index_below(findings, value);
            is_named[i] =
                is_named[i] || names(&findings->allocators[i], value, segment.range.start + at);
        }
    }
}

/// For each allocator, whether anything else in the dump names it.
static bool *find_named(const examination *exam)
{
    const dump_image *image = exam->image;
    bool *is_named = array_of_zeros(exam->findings->allocator_count, sizeof *is_named);
    for (size_t i = 0; i < image->memory.count; i++) {
        note_pointers(exam->findings, image->memory.segments[i], is_named);
    }
    const address_range nowhere = {MEMORY_ADDRESS_LIMIT,
                                   image->core.register_word_count * sizeof(uint32_t)};
    note_pointers(exam->findings, (memory_segment){nowhere, (uint8_t *)image->core.register_words},
                  is_named);
    return is_named;
}

static bool is_below_stack_pointer(const core_facts *core, target_address address)
{
    for (size_t i = 0; i < core->thread_count; i++) {
        if (range_holds(core->main_stack, core->threads[i].sp) &&
            range_holds(core->main_stack, address) && address < core->threads[i].sp) {
            return true;
        }
    }
    return false;
}

/// Sets the parent, and returns the smallest block of a live allocator that holds the stamp.
static const found_block *find_parent(const dump_findings *findings, found_allocator *child)
{
    const found_block *smallest = NULL;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *other = &findings->allocators[i];
        const found_block *block =
            other == child || other->is_stale ? NULL : block_around(other, child->state.start);
        if (block != NULL && (smallest == NULL || block->bytes < smallest->bytes)) {
            smallest = block;
            child->parent = other;
        }
    }
    return smallest;
}

/// Whether an allocator that nothing names is one that the program has forgotten. If nothing names
/// any, a dump that is only said to be whole is likelier to lack the handles.
static bool has_all_handles(const examination *exam, const bool *is_named)
{
    bool has_some = !exam->options->is_whole_ram;
    for (size_t i = 0; i < exam->findings->allocator_count; i++) {
        has_some |= is_named[i] || is_kernel_heap(&exam->findings->allocators[i]);
    }
    return has_some && can_show_leaks(exam->findings);
}

static bool is_stale(const examination *exam, found_allocator *allocator, bool is_named,
                     bool has_handles)
{
    const found_block *block = find_parent(exam->findings, allocator);
    const bool is_forgotten = !is_named && has_handles;
    if (block != NULL && block->state != BLOCK_UNKNOWN) {
        return block->state != BLOCK_USED || is_forgotten ||
               range_end(allocator->home) > block->start + block->bytes ||
               (allocator->has_lost_stamp && !is_named);
    }
    // The compiler may have made a constant of a pointer to a static.
    const bool is_static = allocator->symbol.text[0] != '\0' && !allocator->has_lost_stamp;
    return is_below_stack_pointer(&exam->image->core, allocator->handle) ||
           (is_forgotten && allocator->damage.what != NULL && !is_static);
}

static void name_symbol(dump_findings *findings, found_allocator *allocator)
{
    const elf_symbol *symbol =
        findings->program == NULL ? NULL : elf_symbol_around(findings->program, allocator->handle);
    if (symbol == NULL) {
        return;
    }
    allocator->symbol = elf_name_of(symbol->raw_name);
    // The kernel's heaps keep their state in variables of their own, wherever the linker put them.
    if (!is_kernel_heap(allocator) &&
        range_end(allocator->home) > symbol->address + symbol->bytes &&
        findings->match == PROGRAM_ACCEPTED) {
        findings->match = PROGRAM_DOUBTED;
        findings->mismatch = "an allocator does not fit in the object that it has at that address";
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return ORDER((*(found_allocator *const *)b)->stats.total_bytes,
                 (*(found_allocator *const *)a)->stats.total_bytes);
}

/// The largest first, so that a stale allocator is known for one before its blocks are believed.
static void find_stale(const examination *exam)
{
    dump_findings *findings = exam->findings;
    bool *is_named = find_named(exam);
    const bool has_handles = has_all_handles(exam, is_named);
    found_allocator **order =
        array_resize(NULL, findings->allocator_count, sizeof(found_allocator *));
    for (size_t i = 0; i < findings->allocator_count; i++) {
        order[i] = &findings->allocators[i];
    }
    qsort(order, findings->allocator_count, sizeof(found_allocator *), compare_sizes);
    for (size_t i = 0; i < findings->allocator_count; i++) {
        name_symbol(findings, order[i]);
        order[i]->is_stale =
            !is_kernel_heap(order[i]) &&
            is_stale(exam, order[i], is_named[order[i] - findings->allocators], has_handles);
    }
    free(order);
    free(is_named);
}

/// Two allocators that each claim the other's memory are both shown at the top.
static void break_cycle(const dump_findings *findings, found_allocator *allocator)
{
    const found_allocator *above = allocator->parent;
    for (size_t i = 0; above != NULL && above != allocator && i < findings->allocator_count; i++) {
        above = above->parent;
    }
    allocator->parent = above == allocator ? NULL : allocator->parent;
}

static void mark_hosts_at(examination *exam, const found_allocator *guest, target_address address)
{
    const dump_findings *findings = exam->findings;
    for (size_t i = 0; i < findings->allocator_count && may_step(exam, 1); i++) {
        const found_allocator *other = &findings->allocators[i];
        found_block *block =
            other == guest || other->is_stale ? NULL : block_around(other, address);
        if (block != NULL) {
            block->is_host = true;
        }
    }
}

static void mark_hosts(examination *exam, const found_allocator *guest)
{
    mark_hosts_at(exam, guest, guest->state.start);
    // The region of one that has annexes is its heap's.
    for (size_t i = 0; guest->annex_count == 0 && i < guest->region_count; i++) {
        mark_hosts_at(exam, guest, guest->regions[i].start);
    }
    for (size_t i = 0; i < guest->annex_count; i++) {
        mark_hosts_at(exam, guest, guest->annexes[i].start);
    }
}

static void link_members(examination *exam, found_allocator *owner)
{
    dump_reader reader = {.memory = &exam->image->memory, .allocator = owner};
    for (size_t i = 0; i < owner->member_count; i++) {
        found_allocator *heap = allocator_at(exam->findings, owner->members[i]);
        const address_range state = {owner->members[i] - heap_format.handle_offset,
                                     heap_format.state_bytes};
        if (heap == NULL && reader_requires(&reader, state)) {
            reader_note(&reader, state.start, TEAR_NEVER, SUSPECT_OVERRUN,
                        "the state of its heap is overwritten");
        }
        if (heap != NULL && owner->kind == FOUND_BANKS) {
            heap->banks = owner;
            owner->stats.total_bytes += heap->stats.total_bytes;
            owner->stats.used_bytes += heap->stats.used_bytes;
            owner->stats.free_bytes += heap->stats.free_bytes;
            owner->stats.overhead_bytes += heap->stats.overhead_bytes;
        }
    }
}

void nest_allocators(examination *exam)
{
    dump_findings *findings = exam->findings;
    if (findings->allocator_count == 0) {
        return;
    }
    find_stale(exam);
    for (size_t i = 0; i < findings->allocator_count; i++) {
        found_allocator *allocator = &findings->allocators[i];
        break_cycle(findings, allocator);
        if (!allocator->is_stale) {
            mark_hosts(exam, allocator);
            link_members(exam, allocator);
        }
    }
}
