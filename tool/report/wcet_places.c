#include "report/wcet.h"

#include "base/array.h"

#include <stdlib.h>

void locate_remarks(wcet_results *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        count += results->functions[i].bounds.remark_count;
    }
    remark *all = array_of_zeros(count, sizeof *all);
    count = 0;
    for (size_t i = 0; i < results->count; i++) {
        const function_bounds *each = &results->functions[i].bounds;
        for (size_t j = 0; j < each->remark_count; j++) {
            all[count++] = each->remarks[j];
        }
    }
    results->remark_count = remarks_merge(all, count);
    results->remarks = array_of_zeros(results->remark_count, sizeof *results->remarks);
    for (size_t i = 0; i < results->remark_count; i++) {
        const remark note = all[i];
        source_place place = elf_place_of(results->program, note.address);
        // Functions written in assembly often have no size.
        const code_function *around = function_around(results->code, note.address);
        if (place.function.text[0] == '\0' && around != NULL) {
            place.function = elf_name_of(around->raw_name);
        }
        results->remarks[i] = (located_remark){note, place};
    }
    free(all);
}

const source_place *place_of_remark(const wcet_results *results, remark note)
{
    const located_remark *found = bsearch(&note, results->remarks, results->remark_count,
                                          sizeof *results->remarks, remarks_compare);
    return &found->place;
}
