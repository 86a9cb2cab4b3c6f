/// A stopped program, put together from dump files: raw RAM, Intel HEX and ELF cores.
#ifndef ALLOT_TOOL_DUMP_IMAGE_H
#define ALLOT_TOOL_DUMP_IMAGE_H

#include "dump/memory.h"
#include "elf/program.h"

/// For each file, and for the memory in all of them.
#define DUMP_MAX_BYTES ((uint64_t)1 << 30)

typedef struct stopped_thread {
    target_address pc;
    target_address sp;
} stopped_thread;

/// What only a core file says. Without one, all is zero but for registers that the user gives.
typedef struct core_facts {
    uint16_t machine;
    uint32_t pointer_bytes;
    stopped_thread *threads;
    size_t thread_count;
    uint32_t *register_words; ///< Those of every thread.
    size_t register_word_count;
    bool has_crashed;         ///< A bad access stopped it.
    target_address entry;     ///< 0 unless it is a Linux process.
    address_range main_stack; ///< Likewise.
    bool is_cut_short;
} core_facts;

typedef struct dump_image {
    dump_memory memory;
    core_facts core;
} dump_image;

typedef struct dump_file {
    const char *path;
    bool has_base; ///< For raw RAM.
    target_address base;
} dump_file;

/// Adds a file to `image`, which starts as all zero. `program`, which may be NULL, helps to place
/// raw RAM. Call memory_settle after the last.
bool image_load(dump_image *image, dump_file file, const elf_program *program, dump_error *error);

/// As image_load, for a file that has been read. Takes over `contents`, which came from malloc.
bool image_add(dump_image *image, dump_file file, uint8_t *contents, size_t bytes,
               const elf_program *program, dump_error *error);

void image_release(dump_image *image);

// The formats, for image_add.

bool is_intel_hex(const uint8_t *contents, size_t bytes);
bool add_intel_hex(dump_memory *memory, const uint8_t *contents, size_t bytes, dump_error *error);
bool add_core(dump_image *image, uint8_t *contents, size_t bytes, dump_error *error);

/// Fails unless the memory has room for `range`.
bool image_admits(const dump_memory *memory, address_range range, dump_error *error);

#endif
