/// What replay, size, compare and plan work on: traces, and an allocator on a target. They share
/// the options that describe it.
#ifndef ALLOT_TOOL_SUBJECT_H
#define ALLOT_TOOL_SUBJECT_H

#include "engine/sizing.h"

#include <getopt.h>

/// Above every character, so that they clash with no command's own options.
enum {
    SUBJECT_ALLOCATOR = 256,
    SUBJECT_PLAN,
    SUBJECT_ALIGNMENT,
    SUBJECT_CHECKS,
    SUBJECT_ADDRESS,
};

// clang-format off
/// Entries for getopt_long's table, and the lines of --help for each.
#define SUBJECT_ALLOCATOR_OPTION {"allocator", required_argument, NULL, SUBJECT_ALLOCATOR}
#define SUBJECT_OPTIONS                                                                            \
    {"plan", required_argument, NULL, SUBJECT_PLAN},                                               \
    {"alignment", required_argument, NULL, SUBJECT_ALIGNMENT},                                     \
    {"checks", required_argument, NULL, SUBJECT_CHECKS},                                           \
    {"address", required_argument, NULL, SUBJECT_ADDRESS}
// clang-format on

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

/// Starts as all zero.
typedef struct subject_options {
    const allocator_kind *kind; ///< NULL if it was not named.
    const char *plan_path;
    uint32_t alignment;
    bool has_checks;
    uint32_t checks;
    uint64_t address;
} subject_options;

/// Takes what getopt_long has just returned. False, once the cause is printed, if the value is bad
/// or the option is none of these.
bool subject_parse_option(const char *program, int option, subject_options *options);

/// The kind that the options choose.
const allocator_kind *subject_kind(const subject_options *options);

/// It points into itself, so it is not to be copied.
typedef struct subject {
    trace_group traces;
    allocator_setup setup;
    pool_table pools;
    replayer runner; ///< Shows its progress on a terminal.
    trace_log *logs;
} subject;

/// Reads the traces and the plan, and settles the target. On failure prints the cause, and leaves
/// nothing to release.
bool subject_load(const char *program, const subject_options *options, char *const *paths,
                  size_t path_count, subject *loaded);

void subject_release(subject *self);

#endif
