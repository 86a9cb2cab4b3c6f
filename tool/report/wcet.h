/// The results of `allot wcet`.
#ifndef ALLOT_TOOL_REPORT_WCET_H
#define ALLOT_TOOL_REPORT_WCET_H

#include "elf/source.h"
#include "wcet/bounds.h"

#include <jansson.h>
#include <stdio.h>

typedef struct bounded_function {
    const code_function *function;
    function_bounds bounds;
} bounded_function;

typedef struct located_remark {
    remark remark; ///< First, for remarks_compare.
    source_place place;
} located_remark;

typedef struct wcet_results {
    const elf_program *program;
    const code_map *code;
    bool is_whole_program;
    bounded_function *functions;
    size_t count;
    located_remark *remarks; ///< Those of all the functions, once each, by kind and address.
    size_t remark_count;
} wcet_results;

/// Fills in `remarks` from the functions. Free it.
void locate_remarks(wcet_results *results);

const source_place *place_of_remark(const wcet_results *results, remark note);

typedef struct remark_words {
    const char *key; ///< For JSON.
    const char *phrase;
} remark_words;

remark_words words_for(remark_kind kind);

extern const char cycle_model_words[];

void report_wcet_text(FILE *out, const wcet_results *results);
json_t *report_wcet_json(const wcet_results *results);

#endif
