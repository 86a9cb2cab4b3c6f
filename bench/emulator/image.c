#include "emulator/image.h"

#include "support/support.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static Elf *read_elf(const char *path)
{
    const int file = open(path, O_RDONLY);
    if (file < 0) {
        err(EXIT_BROKEN, "%s", path);
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    const Elf32_Ehdr *header = elf32_getehdr(elf);
    if (header == NULL || (header->e_machine != EM_ARM && header->e_machine != EM_RISCV) ||
        elf_cntl(elf, ELF_C_FDREAD) != 0) {
        errx(EXIT_BROKEN, "%s is no 32-bit Arm or RISC-V ELF file", path);
    }
    close(file);
    return elf;
}

static const void *contents_of(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    if (data == NULL) {
        errx(EXIT_BROKEN, "cannot read a section: %s", elf_errmsg(-1));
    }
    return data->d_buf;
}

static void place_section(image *self, Elf_Scn *section, const Elf32_Shdr *header)
{
    const bool in_ram = (header->sh_flags & SHF_WRITE) != 0;
    const uint32_t offset = header->sh_addr - (in_ram ? IMAGE_DATA : IMAGE_CODE);
    if ((uint64_t)offset + header->sh_size > IMAGE_SEGMENT_BYTES) {
        errx(EXIT_BROKEN, "the section at %#x lies outside the memory map", header->sh_addr);
    }
    *(in_ram ? &self->static_ram_bytes : &self->flash_bytes) += header->sh_size;
    if (header->sh_type != SHT_NOBITS) {
        memcpy((in_ram ? self->data : self->code) + offset, contents_of(section), header->sh_size);
    }
}

static void read_sections(image *self)
{
    for (Elf_Scn *section = elf_nextscn(self->elf, NULL); section != NULL;
         section = elf_nextscn(self->elf, section)) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        if (header->sh_type == SHT_SYMTAB) {
            self->symbols = contents_of(section);
            self->symbol_count = header->sh_size / sizeof(Elf32_Sym);
            self->symbol_names = contents_of(elf_getscn(self->elf, header->sh_link));
        } else if ((header->sh_flags & SHF_ALLOC) != 0 && header->sh_size != 0) {
            place_section(self, section, header);
        }
    }
}

static image_cpu cpu_of(const image *self, const char *path)
{
    static const char *const marks[] = {
        [IMAGE_CORTEX_M0] = "built_for_m0",
        [IMAGE_CORTEX_M4] = "built_for_m4",
        [IMAGE_CORTEX_R5F] = "built_for_r5f",
        [IMAGE_RV32] = "built_for_rv32",
    };
    for (size_t cpu = 0; cpu < COUNT_OF(marks); cpu++) {
        if (image_find(self, marks[cpu]).address != 0) {
            return (image_cpu)cpu;
        }
    }
    errx(EXIT_BROKEN, "%s names no CPU that the emulator has", path);
}

image_path image_path_of(const char *name)
{
    image_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.elf", BENCH_IMAGE_DIR, name);
    return path;
}

image *image_load(const char *name)
{
    const image_path path = image_path_of(name);
    image *self = must_calloc(1, sizeof *self);
    self->elf = read_elf(path.text);
    read_sections(self);
    self->cpu = cpu_of(self, path.text);
    return self;
}

void image_free(image *self)
{
    elf_end(self->elf);
    free(self);
}

image_symbol image_find(const image *self, const char *name)
{
    for (size_t i = 0; i < self->symbol_count; i++) {
        const Elf32_Sym *symbol = &self->symbols[i];
        if (strcmp(self->symbol_names + symbol->st_name, name) == 0) {
            return (image_symbol){symbol->st_value, symbol->st_size};
        }
    }
    return (image_symbol){0};
}

uint32_t image_function(const image *self, const char *name)
{
    const uint32_t address = image_find(self, name).address;
    if (address == 0) {
        errx(EXIT_BROKEN, "the image has no function %s", name);
    }
    return address;
}

uint32_t image_own_flash_bytes(const image *self)
{
    static const char *const shared[] = {"memcpy", "memmove", "memset", "memcmp"};
    uint32_t bytes = self->flash_bytes;
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        bytes -= image_find(self, shared[i]).bytes;
    }
    return bytes;
}
