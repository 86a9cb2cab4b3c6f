/// The steps of examine_dump, in their order. Each has a file of its own.
#ifndef ALLOT_TOOL_DUMP_STEPS_H
#define ALLOT_TOOL_DUMP_STEPS_H

#include "dump/examine.h"
#include "dump/reader.h"

typedef struct examination {
    const dump_image *image;
    const examine_options *options;
    dump_findings *findings;
    dump_allowance allowance;
} examination;

static inline bool may_step(examination *exam, uint64_t steps)
{
    return reader_may_step(&(dump_reader){.allowance = &exam->allowance}, steps);
}

/// Decides whether `program` is the one that was dumped, and moves it to where it ran.
void match_program(examination *exam, elf_program *program);

/// Decides whether the dump has the statics and the stack.
void survey_roots(examination *exam);

/// Decides which allocators lie in which, and which are stale.
void nest_allocators(examination *exam);

/// Marks the blocks to which nothing points.
void find_unreachable(examination *exam);

/// Tells damage from a call in progress, and names the culprit.
void judge_damage(const examination *exam, found_allocator *allocator);

/// Says why the last request failed, or the user's would.
void judge_shortage(const examination *exam, found_allocator *allocator);

/// Fills in the census and the call sites.
void tally_blocks(found_allocator *allocator);

/// Doubts the program if most of the call sites are no calls of its.
void match_sites(const examination *exam);

#endif
