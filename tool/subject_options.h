/// The options of replay, size, compare and plan. Each takes some of them.
#ifndef ALLOT_TOOL_SUBJECT_OPTIONS_H
#define ALLOT_TOOL_SUBJECT_OPTIONS_H

#include "bound_options.h"
#include "engine/setup.h"

/// All four take --plan, --alignment, --checks, --address, --json and --help. These are the rest.
typedef enum subject_extra {
    TAKES_ALLOCATOR = 1,
    TAKES_HEAP = 2, ///< --heap, which must then be given.
    TAKES_MARGIN = 4,
    TAKES_PAGE = 8,    ///< --html and --elf.
    TAKES_HEADER = 16, ///< -o and --extra-ram.
    TAKES_SEVERAL_TRACES = 32,
    TAKES_LIMITS = 64, ///< --any-order and its limits, and -o.
} subject_extra;

#define SUBJECT_ALLOCATOR_HELP                                                                     \
    "  --allocator NAME  heap      Allot's heap, the default\n"                                    \
    "                    slab      size classes in front of that heap\n"                           \
    "                    heap_4    FreeRTOS's placement; its size is configTOTAL_HEAP_SIZE\n"      \
    "                    best-fit  as heap_4, but the smallest hole that fits\n"                   \
    "                    arena     bump allocation; a free gives nothing back\n"                   \
    "                    pool      blocks of one size, that of the largest request\n"              \
    "                    bitmap    runs of units, of the size that wastes least\n"                 \
    "  --plan FILE       Put the pools of this header, from `allot plan`, before the heap.\n"

#define SUBJECT_TARGET_HELP                                                                        \
    "  --alignment N     The target's ALLOT_ALIGNMENT: 4, 8, 16, 32 or 64.\n"                      \
    "  --checks N        The target's ALLOT_CHECKS: 0, 1 or 2.\n"                                  \
    "  --address ADDR    Where the heap starts, which matters to aligned requests.\n"              \
    "                    These default to what a recording says, or else to 8, 1 and an\n"         \
    "                    address that suits every request.\n"

/// A path that was not given is NULL.
typedef struct subject_options {
    char *const *trace_paths;
    size_t trace_count;
    const allocator_kind *kind;
    const char *plan_path;
    uint32_t alignment; ///< 0 if it was not given, as is the address.
    uint64_t address;
    bool has_checks;
    uint32_t checks;
    size_t heap_bytes;
    bool has_margin;
    uint32_t margin_percent;
    uint32_t extra_percent;
    const char *elf_path;
    const char *output_path; ///< Of the page or the header.
    bool prints_header;      ///< In place of that, and of the report.
    bound_options bound;
    bool json;
    bool help; ///< If set, the rest may not be.
} subject_options;

/// `extras` is a sum of subject_extra. On a usage error, says what is wrong and returns false.
bool subject_options_parse(int argc, char **argv, unsigned extras, subject_options *options);

#endif
