/// The options that go with `allot size --any-order`.
#ifndef ALLOT_TOOL_BOUND_OPTIONS_H
#define ALLOT_TOOL_BOUND_OPTIONS_H

#include "bound/limits.h"

#define BOUND_HELP                                                                                 \
    "With --any-order it proves a heap, and pools, in which no order of calls within some\n"       \
    "limits can fail. A realloc counts as its old and its new block together. The limits are\n"    \
    "the peaks of each TRACE, raised by any --margin, or else these:\n"                            \
    "\n"                                                                                           \
    "  --peak SIZE       The most bytes that are requested and live at once.\n"                    \
    "  --blocks N        The most blocks that are live at once.\n"                                 \
    "  --smallest SIZE   The least request. The default is 0.\n"                                   \
    "  --largest SIZE    The greatest request.\n"                                                  \
    "  --request-alignment N\n"                                                                    \
    "                    The most that any request asks to be aligned to.\n"                       \
    "  --class SIZE:N    At most N live blocks above the class before, up to SIZE. Repeat it.\n"   \
    "  -o, --output FILE Write the pools as a C header. With -, print that and no report.\n"

/// For getopt_long, past every letter.
typedef enum bound_option {
    BOUND_ANY_ORDER = 256,
    BOUND_PEAK,
    BOUND_BLOCKS,
    BOUND_SMALLEST,
    BOUND_LARGEST,
    BOUND_ALIGNMENT,
    BOUND_CLASS,
} bound_option;

/// Start it as all zero, with LIMITS_NONE for the totals.
typedef struct bound_options {
    bool is_wanted;
    bool has_limits;
    typed_limits limits;
} bound_options;

/// False if `option` is no bound_option or, once the cause is printed, if `text` does not suit it.
bool bound_options_take(const char *program, int option, const char *text, bound_options *options);

/// Why no bound follows from these options, or NULL.
const char *bound_options_conflict(const bound_options *options, bool has_traces, bool has_margin);

#endif
