// A block may be called unreachable only if the dump has every place that could point to it.
#include "base/array.h"
#include "dump/steps.h"

#include <elf.h>

enum {
    /// A stack further than this above the statics is in another bank, whose size is not known.
    MOST_BYTES_BELOW_STACK = 16 << 20,
    LEAST_STACK_BYTES = 256,
};

static void require_root(examination *exam, address_range range)
{
    const address_range lack = memory_lacks(&exam->image->memory, range);
    if (range.bytes != 0 && lack.bytes != 0) {
        APPEND(exam->findings->missing_roots, exam->findings->missing_root_count, lack);
    }
}

/// By the names that linker scripts give it, or else by a Cortex-M vector table. 0 if not known.
static target_address find_stack_top(const elf_program *program)
{
    static const char *const names[] = {"_estack",      "__StackTop",   "__stack",
                                        "_stack_top",   "__stack_top",  "_vStackTop",
                                        "__initial_sp", "CSTACK$$Limit"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const elf_symbol *symbol = elf_symbol_named(program, names[i], NULL);
        if (symbol != NULL && symbol->bytes == 0) {
            return symbol->address;
        }
    }
    for (size_t i = 0;
         elf_program_target(program).machine == EM_ARM && i < elf_section_count(program); i++) {
        const target_address table = elf_section_at(program, i).address;
        uint64_t top = 0;
        uint64_t reset = 0;
        if (elf_read_number(program, table, 4, &top) && top % 4 == 0 &&
            elf_read_number(program, table + 4, 4, &reset) && reset % 2 == 1) {
            const elf_symbol *handler = elf_symbol_around(program, reset);
            if (handler != NULL && handler->is_function && handler->address == reset - 1) {
                return top;
            }
        }
    }
    return 0;
}

/// Returns whether it could tell where the stack is. What lies between that and the statics is
/// required too, since the C library's heap is there.
static bool require_statics_and_stack(examination *exam, const elf_program *program)
{
    const target_address top = exam->image->core.entry != 0 ? 0 : find_stack_top(program);
    target_address floor = 0;
    for (size_t i = 0; i < elf_section_count(program); i++) {
        const elf_section section = elf_section_at(program, i);
        const address_range range = {section.address, section.bytes};
        if (section.is_variable) {
            require_root(exam, range);
            floor = range.start < top && range_end(range) > floor ? range_end(range) : floor;
        }
    }
    if (top > floor) {
        const bool is_near = floor != 0 && top - floor <= MOST_BYTES_BELOW_STACK;
        const uint64_t bytes = is_near ? top - floor : LEAST_STACK_BYTES;
        require_root(exam, (address_range){top - bytes, bytes});
    }
    return top != 0;
}

void survey_roots(examination *exam)
{
    dump_findings *findings = exam->findings;
    const core_facts *core = &exam->image->core;
    bool is_known = core->entry != 0;
    if (findings->program != NULL && !exam->options->is_whole_ram) {
        // A core file has the stack, wherever that is.
        is_known |= require_statics_and_stack(exam, findings->program) || core->machine != 0;
    }
    for (size_t i = 0; i < core->thread_count; i++) {
        if (core->threads[i].sp != 0 && !exam->options->is_whole_ram) {
            require_root(exam, (address_range){core->threads[i].sp, sizeof(uint32_t)});
        }
    }
    if (findings->missing_root_count != 0 || core->is_cut_short) {
        findings->roots = ROOTS_LACKING;
    } else if (is_known || exam->options->is_whole_ram) {
        findings->roots = core->thread_count != 0 ? ROOTS_COMPLETE : ROOTS_WITHOUT_REGISTERS;
    }
}
