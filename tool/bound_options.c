#include "bound_options.h"

#include "byte_count.h"
#include "command.h"

#include <stdio.h>
#include <string.h>

#define MOST_REQUEST (ALLOT_HEAP_MAX_BYTES - 1)
#define MOST_PEAK (UINT64_C(1) << 40)

static bool parse_size(const char *text, uint64_t most, uint64_t *bytes)
{
    return byte_count_parse(text, bytes) == BYTE_COUNT_OK && *bytes <= most;
}

/// No unit is taken, since 2K blocks could be 2,000 or 2,048.
static bool parse_count(const char *text, uint64_t *count)
{
    return text[strspn(text, " 0123456789")] == '\0' && parse_size(text, UINT32_MAX, count);
}

static bool parse_class(const char *text, class_limit *class)
{
    char size[32];
    const size_t length = strcspn(text, ":");
    snprintf(size, sizeof size, "%.*s", (int)lesser_of(length, sizeof size), text);
    return length < sizeof size && text[length] == ':' &&
           parse_size(size, MOST_REQUEST, &class->bytes) &&
           parse_count(text + length + 1, &class->count);
}

/// Puts the class in its place among the others, so that they may come in any order.
static bool take_class(const char *program, const char *text, typed_limits *limits)
{
    class_limit class = {0};
    if (!command_expect(parse_class(text, &class), program, "--class", text,
                        "a size below 1 GiB and a count, such as 64:100")) {
        return false;
    }
    size_t place = 0;
    while (place < limits->class_count && limits->classes[place].bytes < class.bytes) {
        place++;
    }
    if (place < limits->class_count && limits->classes[place].bytes == class.bytes) {
        fprintf(stderr, "%s: --class `%s` repeats the size of another\n", program, text);
        return false;
    }
    if (limits->class_count == ALLOT_SLAB_MAX_ROWS) {
        fprintf(stderr, "%s: there may be at most %d classes\n", program, ALLOT_SLAB_MAX_ROWS);
        return false;
    }
    memmove(&limits->classes[place + 1], &limits->classes[place],
            (limits->class_count++ - place) * sizeof class);
    limits->classes[place] = class;
    return true;
}

bool bound_options_take(const char *program, int option, const char *text, bound_options *options)
{
    heap_limits *const totals = &options->limits.totals;
    options->has_limits |= option != BOUND_ANY_ORDER;
    switch (option) {
    case BOUND_ANY_ORDER:
        options->is_wanted = true;
        return true;
    case BOUND_PEAK:
        return command_expect(parse_size(text, MOST_PEAK, &totals->peak_bytes), program, "--peak",
                              text, "a size such as 20000 or 96K, up to 1024G");
    case BOUND_BLOCKS:
        return command_expect(parse_count(text, &totals->blocks) && totals->blocks != 0, program,
                              "--blocks", text, "a whole number from 1 to 4294967295");
    case BOUND_SMALLEST:
        return command_expect(parse_size(text, MOST_REQUEST, &totals->smallest), program,
                              "--smallest", text, "a size below 1 GiB, such as 16");
    case BOUND_LARGEST:
        return command_expect(parse_size(text, MOST_REQUEST, &totals->largest), program,
                              "--largest", text, "a size below 1 GiB, such as 1500 or 4K");
    case BOUND_ALIGNMENT:
        return command_expect(parse_size(text, MOST_REQUEST, &totals->alignment) &&
                                  __builtin_popcountll(totals->alignment) == 1,
                              program, "--request-alignment", text, "a power of two below 1 GiB");
    case BOUND_CLASS:
        return take_class(program, text, &options->limits);
    default:
        return false;
    }
}

static const char *conflict_in_classes(const typed_limits *limits)
{
    const heap_limits totals = limits->totals;
    const uint64_t top = limits->classes[limits->class_count - 1].bytes;
    if (totals.largest != ALLOT_UNLIMITED && totals.largest > top) {
        return "--largest exceeds every --class: add a class for the rest";
    }
    for (size_t i = 0; i < limits->class_count; i++) {
        const uint64_t least = i == 0 ? 0 : limits->classes[i - 1].bytes + 1;
        if (limits->classes[i].count != 0 && limits->classes[i].bytes >= totals.smallest &&
            least <= lesser_of(totals.largest, totals.peak_bytes)) {
            return NULL;
        }
    }
    return "no --class has a block of a size that the other limits allow";
}

static const char *conflict_in_totals(const typed_limits *limits)
{
    const heap_limits totals = limits->totals;
    if (totals.smallest > lesser_of(totals.largest, totals.peak_bytes)) {
        return "--smallest exceeds --largest or --peak";
    }
    if (totals.largest != ALLOT_UNLIMITED && totals.largest > totals.peak_bytes) {
        return "--largest exceeds --peak";
    }
    if (limits->class_count != 0) {
        return conflict_in_classes(limits);
    }
    if (totals.largest == ALLOT_UNLIMITED) {
        return "give the greatest request, as in --largest 1500, or each --class";
    }
    const bool is_counted = totals.blocks != ALLOT_UNLIMITED ||
                            (totals.peak_bytes != ALLOT_UNLIMITED && totals.smallest != 0);
    return is_counted ? NULL
                      : "nothing limits the number of blocks: give --blocks, or --peak and a "
                        "--smallest above 0";
}

const char *bound_options_conflict(const bound_options *options, bool has_traces, bool has_margin)
{
    if (has_traces) {
        return options->has_limits ? "give either traces or limits, but not both" : NULL;
    }
    if (!options->has_limits) {
        return "give a TRACE, or limits such as --peak 20K --blocks 100 --largest 1500";
    }
    return has_margin ? "--margin raises the limits of traces, but none is given"
                      : conflict_in_totals(&options->limits);
}
