// ELF cores, as Linux and gdb's gcore write them.
#include "base/array.h"
#include "dump/image.h"

#include <gelf.h>
#include <string.h>

/// Linux's numbers, whatever this computer's are.
enum {
    LINUX_SIGBUS = 7,
    LINUX_SIGSEGV = 11,
    PRSTATUS_SIGNAL = 12,
    PRSTATUS_REGISTERS_32 = 72,
    PRSTATUS_REGISTERS_64 = 112,
};

/// Which of an NT_PRSTATUS note's registers are the two that matter.
static const struct register_numbers {
    uint16_t machine;
    uint32_t pc;
    uint32_t sp;
} register_numbers[] = {
    {EM_ARM, 15, 13}, {EM_AARCH64, 32, 31}, {EM_RISCV, 0, 2}, {EM_386, 12, 15}, {EM_X86_64, 16, 19},
};

/// `note` is the note's contents, as memory at address 0.
static void add_thread(core_facts *core, const dump_memory *note)
{
    const uint64_t width = core->pointer_bytes;
    const uint64_t registers = width == 4 ? PRSTATUS_REGISTERS_32 : PRSTATUS_REGISTERS_64;
    stopped_thread thread = {0};
    for (size_t i = 0; i < sizeof register_numbers / sizeof *register_numbers; i++) {
        if (register_numbers[i].machine == core->machine) {
            thread.pc = memory_number(note, registers + register_numbers[i].pc * width, width);
            thread.sp = memory_number(note, registers + register_numbers[i].sp * width, width);
        }
    }
    APPEND(core->threads, core->thread_count, thread);
    const uint16_t signal = (uint16_t)memory_word(note, PRSTATUS_SIGNAL);
    core->has_crashed |= signal == LINUX_SIGSEGV || signal == LINUX_SIGBUS;
}

static void add_auxiliary_vector(core_facts *core, const dump_memory *note)
{
    const uint64_t width = core->pointer_bytes;
    for (uint64_t at = 0; at < note->bytes; at += 2 * width) {
        const uint64_t type = memory_number(note, at, width);
        if (type == AT_ENTRY) {
            core->entry = memory_number(note, at + width, width);
        } else if (type == AT_RANDOM) {
            core->main_stack.start = memory_number(note, at + width, width);
        }
    }
}

static void add_notes(core_facts *core, Elf_Data *notes)
{
    GElf_Nhdr header;
    size_t name = 0;
    size_t contents = 0;
    for (size_t next = 0; (next = gelf_getnote(notes, next, &header, &name, &contents)) != 0;) {
        memory_segment segment = {{0, header.n_descsz}, (uint8_t *)notes->d_buf + contents};
        const dump_memory note = {&segment, 1, header.n_descsz};
        if (header.n_type == NT_PRSTATUS) {
            add_thread(core, &note);
        } else if (header.n_type == NT_AUXV) {
            add_auxiliary_vector(core, &note);
        }
        const bool has_registers = header.n_type == NT_PRSTATUS || header.n_type == NT_FPREGSET ||
                                   header.n_type == NT_X86_XSTATE || header.n_type == NT_ARM_VFP;
        for (uint64_t at = 0; has_registers && at < note.bytes; at += sizeof(uint32_t)) {
            APPEND(core->register_words, core->register_word_count, memory_word(&note, at));
        }
    }
}

static bool add_segment(dump_image *image, const GElf_Phdr *header, const uint8_t *contents,
                        size_t bytes, dump_error *error)
{
    const uint64_t rest = header->p_offset < bytes ? bytes - header->p_offset : 0;
    const address_range range = {header->p_vaddr,
                                 header->p_filesz < rest ? header->p_filesz : rest};
    image->core.is_cut_short |= range.bytes != header->p_filesz;
    // The kernel's own page lies above the limit.
    if (range.bytes == 0 || range.start >= MEMORY_ADDRESS_LIMIT) {
        return true;
    }
    if (!image_admits(&image->memory, range, error)) {
        return false;
    }
    memory_add(
        &image->memory, range,
        memcpy(array_resize(NULL, range.bytes, 1), contents + header->p_offset, range.bytes));
    return true;
}

static bool read_core(dump_image *image, Elf *elf, const uint8_t *contents, size_t bytes,
                      dump_error *error)
{
    core_facts *core = &image->core;
    GElf_Ehdr file;
    size_t count = 0;
    if (gelf_getehdr(elf, &file) == NULL || elf_getphdrnum(elf, &count) != 0) {
        return DUMP_FAIL(error, "its ELF header is damaged or cut short");
    }
    if (file.e_type != ET_CORE) {
        return DUMP_FAIL(error, "a program, not a core: give it with --elf, beside a dump");
    }
    if (file.e_ident[EI_DATA] != ELFDATA2LSB) {
        return DUMP_FAIL(error, "from a big-endian target, whose dumps cannot be read");
    }
    if (core->pointer_bytes != 0) {
        return DUMP_FAIL(error, "a second core: give one at a time");
    }
    core->machine = file.e_machine;
    core->pointer_bytes = file.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    const size_t first = image->memory.count;
    bool has_notes = false;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (gelf_getphdr(elf, (int)i, &header) == NULL) {
            return DUMP_FAIL(error, "its table of segments is damaged or cut short");
        }
        if (header.p_type == PT_LOAD && !add_segment(image, &header, contents, bytes, error)) {
            return false;
        }
        if (header.p_type == PT_NOTE && !has_notes) {
            has_notes = true;
            add_notes(core, elf_getdata_rawchunk(elf, (int64_t)header.p_offset, header.p_filesz,
                                                 ELF_T_NHDR));
        }
    }
    // The kernel puts AT_RANDOM's bytes on the first thread's stack.
    for (size_t i = first; core->entry != 0 && i < image->memory.count; i++) {
        if (range_holds(image->memory.segments[i].range, core->main_stack.start)) {
            core->main_stack = image->memory.segments[i].range;
        }
    }
    return true;
}

bool add_core(dump_image *image, uint8_t *contents, size_t bytes, dump_error *error)
{
    (void)elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)contents, bytes);
    const bool is_read = read_core(image, elf, contents, bytes, error);
    elf_end(elf);
    return is_read;
}
