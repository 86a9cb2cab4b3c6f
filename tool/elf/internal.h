/// What program.c and source.c share.
#ifndef ALLOT_TOOL_ELF_INTERNAL_H
#define ALLOT_TOOL_ELF_INTERNAL_H

#include "elf/program.h"

#include <elfutils/libdw.h>
#include <gelf.h>

struct elf_program {
    int file;
    Elf *elf;
    Dwarf *dwarf; ///< NULL without debugging information.
    GElf_Ehdr header;
    uint64_t bias; ///< A running address less the file's.
    elf_section *sections;
    size_t section_count;
    elf_symbol *symbols; ///< Those with a size first, by address.
    size_t symbol_count;
    size_t sized_count;
};

#endif
