#include "base/array.h"
#include "dump/freertos.h"
#include "dump/stamps.h"
#include "dump/steps.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /// An honest dump takes well under one step for each byte.
    STEPS_PER_BYTE = 4,
    LEAST_STEPS = 64000000,
};

static int compare_handles(const void *a, const void *b)
{
    return ORDER(((const found_allocator *)a)->handle, ((const found_allocator *)b)->handle);
}

static dump_reader reader_for(examination *exam, found_allocator *allocator)
{
    return (dump_reader){
        .memory = &exam->image->memory, .allocator = allocator, .allowance = &exam->allowance};
}

static void read_allocators(examination *exam)
{
    dump_findings *findings = exam->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        // The slab that a fixed cache has to itself follows it, and is read as part of it.
        const found_allocator *before = &findings->allocators[kept == 0 ? 0 : kept - 1];
        if (findings->allocators[i].kind == FOUND_SLAB && before->kind == FOUND_CACHE &&
            range_holds(before->state, findings->allocators[i].handle)) {
            continue;
        }
        findings->allocators[kept] = findings->allocators[i];
        dump_reader reader = reader_for(exam, &findings->allocators[kept++]);
        read_stamped(&reader);
        reader_finish(&reader);
    }
    findings->allocator_count = kept;

    found_allocator kernel_heap = {0};
    dump_reader reader = reader_for(exam, &kernel_heap);
    if (findings->program != NULL && read_freertos(&reader, findings->program)) {
        reader_finish(&reader);
        findings->allocators = array_resize(findings->allocators, kept + 1, sizeof kernel_heap);
        findings->allocators[findings->allocator_count++] = kernel_heap;
    }
    if (findings->allocator_count != 0) {
        qsort(findings->allocators, findings->allocator_count, sizeof kernel_heap, compare_handles);
    }
}

static bool versions_are_known(const dump_findings *findings, dump_error *error)
{
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        if (!allocator->is_stale && allocator->unknown_version != 0) {
            return DUMP_FAIL(error,
                             "the allocator at 0x%" PRIx64 " has format version %" PRIu32
                             ", which allot " ALLOT_VERSION " does not know. Use the allot that "
                             "came with the program's Allot, or a later one",
                             allocator->handle, allocator->unknown_version);
        }
    }
    return true;
}

static bool is_within_allowance(const examination *exam, dump_error *error)
{
    if (exam->allowance.blocks < 0) {
        return DUMP_FAIL(error, "the dump has more than the limit of %d million blocks",
                         DUMP_MAX_BLOCKS / 1000000);
    }
    return exam->allowance.steps >= 0 ||
           DUMP_FAIL(error, "the dump's allocators claim the same memory too many times over");
}

/// Overruns go upwards, so of several damaged allocators the lowest damage is the first.
static void give_verdict(const examination *exam)
{
    dump_findings *findings = exam->findings;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        tally_blocks(&findings->allocators[i]);
        if (!findings->allocators[i].is_stale) {
            judge_damage(exam, &findings->allocators[i]);
        }
    }
    for (size_t i = 0; i < findings->allocator_count; i++) {
        if (!findings->allocators[i].is_stale) {
            judge_shortage(exam, &findings->allocators[i]);
        }
    }
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        const bool is_earlier_damage =
            findings->verdict == VERDICT_CORRUPT && allocator->verdict == VERDICT_CORRUPT &&
            allocator->damage.address < findings->subject->damage.address;
        if (allocator->verdict > findings->verdict || is_earlier_damage) {
            findings->verdict = allocator->verdict;
            findings->subject = allocator;
        }
    }
}

bool examine_dump(const dump_image *image, elf_program *program, const examine_options *options,
                  dump_findings *findings, dump_error *error)
{
    *findings = (dump_findings){.dump_bytes = image->memory.bytes};
    examination exam = {
        .image = image,
        .options = options,
        .findings = findings,
        .allowance = {.steps = LEAST_STEPS + STEPS_PER_BYTE * (int64_t)image->memory.bytes,
                      .blocks = DUMP_MAX_BLOCKS},
    };
    find_stamps(&image->memory, DUMP_MAX_ALLOCATORS + 1, findings);
    if (findings->allocator_count > DUMP_MAX_ALLOCATORS) {
        return DUMP_FAIL(error, "the dump has more than the limit of %d allocators",
                         DUMP_MAX_ALLOCATORS);
    }
    match_program(&exam, program);
    read_allocators(&exam);
    survey_roots(&exam);
    nest_allocators(&exam);
    find_unreachable(&exam);
    if (!is_within_allowance(&exam, error) || !versions_are_known(findings, error)) {
        return false;
    }
    give_verdict(&exam);
    match_sites(&exam);
    return true;
}

bool findings_are_conclusive(const dump_findings *findings, dump_error *error)
{
    bool has_live = false;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        has_live |= !allocator->is_stale && !allocator->is_unread;
        if (!allocator->is_stale && allocator->missing_count != 0 &&
            findings->verdict == VERDICT_HEALTHY) {
            return DUMP_FAIL(
                error,
                "the dump lacks 0x%" PRIx64 " to 0x%" PRIx64 ", which the allocator at 0x%" PRIx64
                " uses. Add that memory: --list-missing lists all that is needed",
                allocator->missing[0].start, range_end(allocator->missing[0]), allocator->handle);
        }
    }
    if (has_live) {
        return true;
    }
    if (findings->match == PROGRAM_REJECTED) {
        return DUMP_FAIL(error, "found no allocator, and the ELF file was not used: %s",
                         findings->mismatch);
    }
    return DUMP_FAIL(error, "found no allocator in the dump. %s",
                     findings->program == NULL
                         ? "Check its address, or for FreeRTOS's heap_4 or heap_5 give --elf"
                         : "Check its address, and that the program had started its heap");
}
