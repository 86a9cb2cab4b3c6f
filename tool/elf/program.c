#include "base/array.h"
#include "base/escape.h"
#include "elf/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

elf_name elf_name_of(const char *raw)
{
    elf_name name = {{0}};
    escape_text(name.text, sizeof name.text, raw, strlen(raw));
    return name;
}

bool elf_name_is_version_of(const char *raw, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(raw, name, length) == 0 && (raw[length] == '\0' || raw[length] == '.');
}

static int compare_symbols(const void *left, const void *right)
{
    const elf_symbol *a = left;
    const elf_symbol *b = right;
    if ((a->bytes == 0) != (b->bytes == 0)) {
        return a->bytes == 0 ? 1 : -1;
    }
    return a->address != b->address ? ORDER(a->address, b->address) : ORDER(a->place, b->place);
}

static bool is_loaded(const elf_program *program, size_t section_index)
{
    GElf_Shdr header;
    return gelf_getshdr(elf_getscn(program->elf, section_index), &header) != NULL &&
           (header.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC;
}

static void load_symbols(elf_program *program, Elf_Scn *table, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(table, NULL);
    const size_t most = data == NULL ? 0 : data->d_size / sizeof(Elf32_Sym);
    program->symbols = array_of_zeros(most, sizeof *program->symbols);
    GElf_Sym entry;
    for (size_t i = 0; i < most && gelf_getsym(data, (int)i, &entry) != NULL; i++) {
        const char *name = elf_strptr(program->elf, header->sh_link, entry.st_name);
        const unsigned type = GELF_ST_TYPE(entry.st_info);
        if (name == NULL || entry.st_shndx == SHN_UNDEF || type > STT_FUNC) {
            continue;
        }
        const bool is_thumb =
            type == STT_FUNC && program->header.e_machine == EM_ARM && entry.st_value % 2 != 0;
        program->symbols[program->symbol_count++] = (elf_symbol){
            .raw_name = name,
            .address = entry.st_value & ~(uint64_t)is_thumb,
            .bytes = entry.st_size,
            .place = i,
            .is_function = type == STT_FUNC,
            .is_in_memory = is_loaded(program, entry.st_shndx),
            .is_thumb = is_thumb,
        };
        program->sized_count += entry.st_size != 0;
    }
    qsort(program->symbols, program->symbol_count, sizeof *program->symbols, compare_symbols);
}

static bool is_in_writable_segment(const elf_program *program, uint64_t address)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(program->elf, i, &segment) != NULL; i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 &&
            address - segment.p_vaddr < segment.p_memsz) {
            return true;
        }
    }
    return false;
}

static void load_section(elf_program *program, Elf_Scn *section, const GElf_Shdr *header)
{
    const Elf_Data *data = header->sh_type == SHT_NOBITS ? NULL : elf_rawdata(section, NULL);
    // A linker script that puts .init_array into .text makes that writable in name.
    const char *name = elf_strptr(program->elf, program->header.e_shstrndx, header->sh_name);
    const bool is_text = name != NULL && strcmp(name, ".text") == 0;
    const bool is_constant = (header->sh_flags & SHF_WRITE) == 0 || is_text;
    program->sections[program->section_count++] = (elf_section){
        .address = header->sh_addr,
        .bytes = header->sh_size,
        .contents = data != NULL && data->d_size == header->sh_size ? data->d_buf : NULL,
        .is_variable =
            !is_constant && (header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS),
        .is_constant = is_constant,
        // GNU ld calls .text read-only whatever it holds, so its segment has the last word.
        .may_hide_variables = is_text && is_in_writable_segment(program, header->sh_addr),
    };
}

/// Returns what is wrong, or NULL.
static const char *load(elf_program *program)
{
    (void)elf_version(EV_CURRENT);
    program->elf = elf_begin(program->file, ELF_C_READ, NULL);
    if (gelf_getehdr(program->elf, &program->header) == NULL) {
        return "not an ELF file";
    }
    if (program->header.e_type != ET_EXEC && program->header.e_type != ET_DYN) {
        return program->header.e_type == ET_CORE ? "a core, not a program" : "not a linked program";
    }
    size_t count = 0;
    if (elf_getshdrnum(program->elf, &count) != 0 || count == 0) {
        return "its sections are missing: it may be cut short";
    }
    program->sections = array_of_zeros(count, sizeof *program->sections);
    for (size_t i = 1; i < count; i++) {
        Elf_Scn *section = elf_getscn(program->elf, i);
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == NULL) {
            return "its section table is damaged";
        }
        // A thread-local section is only a pattern, and .tbss has an address that it does not use.
        if ((header.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC && header.sh_size != 0) {
            load_section(program, section, &header);
        } else if (header.sh_type == SHT_SYMTAB && program->symbols == NULL) {
            load_symbols(program, section, &header);
        }
    }
    program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
    return NULL;
}

elf_program *elf_program_open(const char *path, const char **problem)
{
    elf_program *program = array_of_zeros(1, sizeof *program);
    program->file = open(path, O_RDONLY);
    *problem = program->file < 0 ? strerror(errno) : load(program);
    if (*problem != NULL) {
        elf_program_close(program);
        return NULL;
    }
    return program;
}

void elf_program_close(elf_program *program)
{
    if (program == NULL) {
        return;
    }
    dwarf_end(program->dwarf);
    elf_end(program->elf);
    if (program->file >= 0) {
        close(program->file);
    }
    free(program->sections);
    free(program->symbols);
    free(program);
}

elf_target elf_program_target(const elf_program *program)
{
    return (elf_target){
        .machine = program->header.e_machine,
        .pointer_bytes = program->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4,
        .is_big_endian = program->header.e_ident[EI_DATA] == ELFDATA2MSB,
        .is_relocatable = program->header.e_type == ET_DYN,
    };
}

void elf_program_move(elf_program *program, uint64_t entry)
{
    const uint64_t step = entry - program->header.e_entry - program->bias;
    program->bias += step;
    for (size_t i = 0; i < program->section_count; i++) {
        program->sections[i].address += step;
    }
    for (size_t i = 0; i < program->symbol_count; i++) {
        program->symbols[i].address += step;
    }
}

size_t elf_section_count(const elf_program *program)
{
    return program->section_count;
}

elf_section elf_section_at(const elf_program *program, size_t index)
{
    return program->sections[index];
}

bool elf_read_number(const elf_program *program, uint64_t address, size_t bytes, uint64_t *number)
{
    for (size_t i = 0; i < program->section_count; i++) {
        const elf_section *section = &program->sections[i];
        const uint64_t offset = address - section->address;
        if (section->contents != NULL && offset < section->bytes &&
            bytes <= section->bytes - offset) {
            *number = 0;
            memcpy(number, section->contents + offset, bytes);
            return true;
        }
    }
    return false;
}

size_t elf_symbol_count(const elf_program *program)
{
    return program->symbol_count;
}

const elf_symbol *elf_symbol_at(const elf_program *program, size_t index)
{
    return &program->symbols[index];
}

const elf_symbol *elf_symbol_named(const elf_program *program, const char *name,
                                   const elf_symbol *near)
{
    const elf_symbol *best = NULL;
    long long least = 0;
    for (size_t i = 0; i < program->symbol_count; i++) {
        const elf_symbol *symbol = &program->symbols[i];
        if (!elf_name_is_version_of(symbol->raw_name, name)) {
            continue;
        }
        const long long distance =
            near == NULL ? 0 : llabs((long long)symbol->place - (long long)near->place);
        if (best == NULL || distance < least) {
            best = symbol;
            least = distance;
        }
    }
    return best;
}

const elf_symbol *elf_symbol_below(const elf_program *program, uint64_t address)
{
    size_t low = 0;
    for (size_t high = program->sized_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (program->symbols[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? NULL : &program->symbols[low - 1];
}

const elf_symbol *elf_symbol_around(const elf_program *program, uint64_t address)
{
    const elf_symbol *symbol = elf_symbol_below(program, address);
    return symbol != NULL && address - symbol->address < symbol->bytes ? symbol : NULL;
}
