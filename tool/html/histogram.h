/// Counts of numbers by their power of two.
#ifndef ALLOT_TOOL_HTML_HISTOGRAM_H
#define ALLOT_TOOL_HTML_HISTOGRAM_H

#include "report/json.h"

#define HTML_HISTOGRAM_CLASSES 33U

/// Class N counts the numbers above 2 to the N-1, up to 2 to the N.
typedef struct html_histogram {
    uint64_t counts[HTML_HISTOGRAM_CLASSES];
} html_histogram;

static inline void html_histogram_add(html_histogram *histogram, uint32_t number)
{
    histogram->counts[number <= 1 ? 0 : 32 - __builtin_clz(number - 1)]++;
}

static inline json_t *html_histogram_json(const html_histogram *histogram)
{
    json_t *counts = json_array();
    for (size_t i = 0; i < HTML_HISTOGRAM_CLASSES; i++) {
        push(counts, json_integer((json_int_t)histogram->counts[i]));
    }
    return counts;
}

#endif
