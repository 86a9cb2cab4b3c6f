#include "wcet/bound.h"

#include "support/support.h"
#include "wcet/firmware.h"

#include <sys/param.h>

void observe(observed *worst, core_result call)
{
    if (call.crash != NULL) {
        errx(EXIT_BROKEN, "a call went wrong: %s", call.crash);
    }
    worst->time = cost_max(worst->time, call.cost);
    worst->stack_bytes = MAX(worst->stack_bytes, call.stack_bytes);
    worst->masked = cost_max(worst->masked, call.masked);
}

static bool is_at_most(cost a, cost b)
{
    return a.instructions <= b.instructions && a.cycles <= b.cycles;
}

bool is_within_bounds(observed worst, const function_bounds *bounds)
{
    const uint32_t within = (is_at_most(worst.time, bounds->time) ? FIGURE_TIME : 0U) |
                            (worst.stack_bytes <= bounds->stack_bytes ? FIGURE_STACK : 0U) |
                            (is_at_most(worst.masked, bounds->masked) ? FIGURE_MASKED : 0U);
    return (within | bounds->unbounded) == ALL_FIGURES;
}

function_bounds bound_in_image(const char *image_name, const char *function)
{
    const char *problem = NULL;
    code_map code = {0};
    elf_program *program = elf_program_open(image_path_of(image_name).text, &problem);
    problem = program == NULL ? problem : firmware_map(program, NULL, 0, &code);
    const elf_symbol *symbol = problem == NULL ? elf_symbol_named(program, function, NULL) : NULL;
    analysis *functions = analysis_open(&code);
    if (symbol == NULL || functions == NULL) {
        errx(EXIT_BROKEN, "cannot analyse %s in %s", function, image_name);
    }
    const function_bounds bounds =
        analysis_bound(functions, (uint32_t)symbol->address | symbol->is_thumb);
    analysis_close(functions);
    firmware_release(&code);
    elf_program_close(program);
    return bounds;
}
