#include "dump/steps.h"

enum {
    /// A stray write or a patched breakpoint changes less of the code than another build does.
    MOST_CHANGED_PERCENT = 1
};

static void compare_constants(examination *exam, const elf_program *program)
{
    uint64_t compared = 0;
    uint64_t changed = 0;
    for (size_t i = 0; i < elf_section_count(program); i++) {
        const elf_section section = elf_section_at(program, i);
        for (uint64_t at = 0; section.is_constant && section.contents != NULL && at < section.bytes;
             at++) {
            const uint8_t *dumped = memory_at(&exam->image->memory, section.address + at, 1);
            compared += dumped != NULL;
            changed += dumped != NULL && *dumped != section.contents[at];
        }
    }
    if (changed != 0) {
        exam->findings->match =
            changed * 100 > compared * MOST_CHANGED_PERCENT ? PROGRAM_REJECTED : PROGRAM_DOUBTED;
        exam->findings->mismatch = "its code or constants differ from those in the dump";
    }
}

/// Why the program cannot be the one that was dumped, or NULL.
static const char *find_mismatch(const examination *exam, elf_target target)
{
    const core_facts *core = &exam->image->core;
    const dump_findings *findings = exam->findings;
    if (target.is_big_endian) {
        return "it is for a big-endian target";
    }
    if (core->pointer_bytes != 0 &&
        (core->machine != target.machine || core->pointer_bytes != target.pointer_bytes)) {
        return "it is for another processor than the core";
    }
    bool has_own_width = findings->allocator_count == 0;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const uint32_t width = findings->allocators[i].pointer_bytes;
        has_own_width |= width == target.pointer_bytes || (width != 4 && width != 8);
    }
    if (!has_own_width) {
        return "its pointers are of another size than those in the dump";
    }
    return target.is_relocatable && core->entry == 0
               ? "it is position-independent, and only a core says where it was loaded"
               : NULL;
}

void match_program(examination *exam, elf_program *program)
{
    dump_findings *findings = exam->findings;
    if (program == NULL) {
        return;
    }
    const elf_target target = elf_program_target(program);
    findings->mismatch = find_mismatch(exam, target);
    findings->match = findings->mismatch != NULL ? PROGRAM_REJECTED : PROGRAM_ACCEPTED;
    if (findings->match == PROGRAM_ACCEPTED) {
        if (target.is_relocatable) {
            elf_program_move(program, exam->image->core.entry);
        }
        compare_constants(exam, program);
    }
    findings->program = findings->match == PROGRAM_REJECTED ? NULL : program;
}

void match_sites(const examination *exam)
{
    dump_findings *findings = exam->findings;
    // A Linux process has sites in its shared libraries too.
    if (findings->match != PROGRAM_ACCEPTED || exam->image->core.entry != 0) {
        return;
    }
    int64_t lead = 0;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        for (size_t j = 0; j < allocator->site_count; j++) {
            const target_address site = allocator->sites[j].site;
            lead += site == 0 ? 0 : 2 * elf_follows_call(findings->program, site) - 1;
        }
    }
    if (lead < 0) {
        findings->match = PROGRAM_DOUBTED;
        findings->mismatch = "it has no calls at most of the call sites in the dump";
    }
}
