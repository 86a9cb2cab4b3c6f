#include "dump/steps.h"

#include <string.h>

enum {
    /// An overrun is not blamed on something that ends further below the damage than this.
    MOST_PADDING_BYTES = 128
};

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool is_allot_function(const char *name)
{
    return starts_with(name, "allot_") && !starts_with(name, "allot_on_") &&
           !starts_with(name, "allot_current_owner") && strstr(name, "_refuse") == NULL;
}

static bool is_kernel_heap_function(const char *name)
{
    return starts_with(name, "pvPortMalloc") || starts_with(name, "vPortFree") ||
           starts_with(name, "prvInsertBlockIntoFreeList") || starts_with(name, "prvHeapInit");
}

/// A call that crashed was stopped by the damage, and did not leave it.
static mid_call_sign find_call(const examination *exam, const found_allocator *allocator)
{
    const core_facts *core = &exam->image->core;
    const elf_program *program = exam->findings->program;
    if (core->has_crashed) {
        return MID_CALL_NO;
    }
    for (size_t i = 0; program != NULL && i < core->thread_count; i++) {
        if (elf_is_within(program, core->threads[i].pc,
                          is_kernel_heap(allocator) ? is_kernel_heap_function
                                                    : is_allot_function)) {
            return MID_CALL_BY_PC;
        }
    }
    return allocator->is_locked ? MID_CALL_BY_LOCK : MID_CALL_NO;
}

/// Blames the smallest block, of any allocator, or else the static object, that ends at the damage.
static void blame_what_is_below(const dump_findings *findings, found_damage *damage)
{
    const found_block *nearest = NULL;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *other = &findings->allocators[i];
        const found_block *block = other->is_stale ? NULL : block_below(other, damage->address - 1);
        if (block != NULL && block->start + block->bytes > damage->address) {
            block = block == other->blocks || block->state == BLOCK_UNKNOWN ? NULL : block - 1;
        }
        if (block != NULL &&
            damage->address - (block->start + block->bytes) <= MOST_PADDING_BYTES &&
            block->state != BLOCK_UNKNOWN && (nearest == NULL || block->start > nearest->start)) {
            nearest = block;
            damage->culprit = name_block(other, block);
            damage->suspicion =
                block->state == BLOCK_USED ? SUSPECT_OVERRUN : SUSPECT_WRITE_AFTER_FREE;
        }
    }
    if (nearest != NULL) {
        return;
    }
    damage->suspicion = SUSPECT_STRAY_WRITE;
    const elf_symbol *object = NULL;
    for (target_address at = damage->address;
         findings->program != NULL && at != 0 &&
         (object = elf_symbol_below(findings->program, at - 1)) &&
         object->address + object->bytes > damage->address;) {
        at = object->address;
        object = NULL;
    }
    if (object != NULL &&
        damage->address - (object->address + object->bytes) <= MOST_PADDING_BYTES) {
        damage->suspicion = SUSPECT_OVERRUN;
        damage->culprit = (named_block){.address = object->address,
                                        .bytes = object->bytes,
                                        .symbol = elf_name_of(object->raw_name)};
    }
}

static void name_culprit(const dump_findings *findings, found_allocator *allocator)
{
    found_damage *damage = &allocator->damage;
    const found_block *block = block_around(allocator, damage->address);
    if (damage->culprit.address != 0 || damage->suspicion == SUSPECT_STRAY_WRITE) {
        return;
    }
    if (damage->suspicion == SUSPECT_OVERRUN) {
        blame_what_is_below(findings, damage);
    } else if (block == NULL) {
        damage->suspicion = SUSPECT_STRAY_WRITE;
    } else if (damage->suspicion == SUSPECT_UNDERRUN) {
        damage->culprit.address = block->start + allocator->header_bytes;
    } else {
        damage->culprit = name_block(allocator, block);
    }
}

void judge_damage(const examination *exam, found_allocator *allocator)
{
    found_damage *damage = &allocator->damage;
    if (damage->what == NULL) {
        return;
    }
    for (size_t i = 0; i < sizeof damage->contents; i++) {
        memory_read(&exam->image->memory, damage->address + i, &damage->contents[i], 1);
    }
    if (damage->tear != TEAR_NEVER) {
        allocator->mid_call = find_call(exam, allocator);
    }
    if (damage->tear == TEAR_TYPICAL && allocator->mid_call == MID_CALL_NO) {
        allocator->mid_call = MID_CALL_BY_STATE;
    }
    if (allocator->mid_call == MID_CALL_NO) {
        allocator->verdict = VERDICT_CORRUPT;
        name_culprit(exam->findings, allocator);
    }
}
