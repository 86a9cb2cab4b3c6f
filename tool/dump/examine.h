/// From a dump to findings.
#ifndef ALLOT_TOOL_DUMP_EXAMINE_H
#define ALLOT_TOOL_DUMP_EXAMINE_H

#include "dump/findings.h"
#include "dump/image.h"

#define DUMP_MAX_ALLOCATORS 4096
#define DUMP_MAX_BLOCKS 32000000

typedef struct examine_options {
    /// A request to ask each heap about, in place of its last failure.
    bool has_wanted;
    size_t wanted_bytes;
    bool is_whole_ram; ///< The user vouches that no pointer lies outside the dump.
} examine_options;

/// Fails if a limit is passed or a format is unknown. `program` may be NULL. The findings may have
/// no allocator, or lack parts of one: see findings_are_conclusive. Release them in any case.
bool examine_dump(const dump_image *image, elf_program *program, const examine_options *options,
                  dump_findings *findings, dump_error *error);

/// Fails if there is no allocator, or if all seems well but part of one is not in the dump.
bool findings_are_conclusive(const dump_findings *findings, dump_error *error);

#endif
