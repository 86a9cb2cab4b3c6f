#include "report/wcet.h"

#include "base/array.h"

#include <stdlib.h>

const char cycle_model_words[] =
    "Cycles are a model of a Cortex-M4, whatever the core, and not a measurement: load 2, store 1, "
    "pair 3, multiple 1 + N, divide 7, taken branch 3, most others 1. The model leaves out wait "
    "states, caches, contention for the bus, and interrupts.";

remark_words words_for(remark_kind kind)
{
    static const remark_words words[] = {
        [REMARK_LOOP] = {"loop", "a loop of unknown count"},
        [REMARK_RECURSION] = {"recursion", "recursion"},
        [REMARK_INDIRECT_JUMP] = {"indirect_jump", "an indirect jump"},
        [REMARK_INDIRECT_CALL] = {"indirect_call", "an indirect call"},
        [REMARK_SUPERVISOR_CALL] = {"supervisor_call", "a supervisor call"},
        [REMARK_WAIT] = {"wait", "a wait or a breakpoint"},
        [REMARK_UNKNOWN_STACK] = {"unknown_stack", "an unknown change of the stack pointer"},
        [REMARK_RETURNS_MASKED] = {"returns_masked", "a mask that may outlast the call"},
        [REMARK_UNKNOWN_INSTRUCTION] = {"unknown_instruction", "an unsupported instruction"},
        [REMARK_NOT_CODE] = {"not_code", "a path into data or out of the file"},
        [REMARK_TOO_COMPLEX] = {"too_complex", "code too complex to follow"},
        [REMARK_NO_RETURN] = {"no_return", "no path that returns"},
        [REMARK_FAULT_HANDLER] = {"fault_handler", "every path into the fault handler"},
        [REMARK_HOOK] = {"hook", "the body of the hook"},
        [REMARK_TRAP] = {"trap", "every path into the trap"},
        [REMARK_BOUNDED_LOOP] = {"loop", "a loop"},
    };
    return words[kind];
}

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
