/// A program for the emulated core, as built by allot_add_image in images.cmake.
#ifndef BENCH_EMULATOR_IMAGE_H
#define BENCH_EMULATOR_IMAGE_H

#include <libelf.h>
#include <stdint.h>

/// Where image.ld puts code and static data, and the room for each.
enum {
    IMAGE_CODE = 0x00000000,
    IMAGE_DATA = 0x20000000,
    IMAGE_SEGMENT_BYTES = 256 * 1024
};

typedef enum image_cpu {
    IMAGE_CORTEX_M0,
    IMAGE_CORTEX_M4,
    IMAGE_CORTEX_R5F,
    IMAGE_RV32,
} image_cpu;

/// Constant once loaded, so that threads may share it.
typedef struct image {
    image_cpu cpu;
    uint32_t flash_bytes;      ///< Code and constants.
    uint32_t static_ram_bytes; ///< Static data, initialised or not.
    uint8_t code[IMAGE_SEGMENT_BYTES];
    uint8_t data[IMAGE_SEGMENT_BYTES];

    Elf *elf;
    const Elf32_Sym *symbols;
    size_t symbol_count;
    const char *symbol_names;
} image;

/// Both members are 0 if there is no such symbol.
typedef struct image_symbol {
    uint32_t address; ///< Odd for a Thumb function.
    uint32_t bytes;
} image_symbol;

/// Loads the image that was given `name` in allot_add_image. Exits if it cannot.
image *image_load(const char *name);

typedef struct image_path {
    char text[4096];
} image_path;

image_path image_path_of(const char *name);

void image_free(image *self);

image_symbol image_find(const image *self, const char *name);

/// The flash without the mem* functions, which any firmware has already.
uint32_t image_own_flash_bytes(const image *self);

/// The address by which to call `name`. Exits if there is no such symbol.
uint32_t image_function(const image *self, const char *name);

#endif
