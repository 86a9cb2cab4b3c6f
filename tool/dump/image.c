#include "dump/image.h"

#include "base/array.h"
#include "dump/freertos.h"
#include "dump/stamps.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_within_limit(uint64_t bytes, dump_error *error)
{
    return bytes <= DUMP_MAX_BYTES ||
           DUMP_FAIL(error, "larger than the limit of %u GiB", (unsigned)(DUMP_MAX_BYTES >> 30));
}

bool image_admits(const dump_memory *memory, address_range range, dump_error *error)
{
    return is_within_limit(memory->bytes + range.bytes, error) &&
           (range.start < MEMORY_ADDRESS_LIMIT || DUMP_FAIL(error, "its address is too high"));
}

/// Reads a pipe too, whose size is not known.
static bool read_all(FILE *in, uint8_t **contents, size_t *bytes, dump_error *error)
{
    struct stat status;
    if (fstat(fileno(in), &status) != 0) {
        return DUMP_FAIL(error, "%s", strerror(errno));
    }
    if (!is_within_limit((uint64_t)status.st_size, error)) {
        return false;
    }
    for (size_t room = (size_t)status.st_size + 1; !feof(in); room += room / 2 + BUFSIZ) {
        *contents = array_resize(*contents, room, 1);
        *bytes += fread(*contents + *bytes, 1, room - *bytes, in);
        if (ferror(in)) {
            return DUMP_FAIL(error, "%s", strerror(errno));
        }
        if (!is_within_limit(*bytes, error)) {
            return false;
        }
    }
    return true;
}

bool image_load(dump_image *image, dump_file file, const elf_program *program, dump_error *error)
{
    error->path = file.path;
    FILE *in = fopen(file.path, "rb");
    if (in == NULL) {
        return DUMP_FAIL(error, "%s", strerror(errno));
    }
    uint8_t *contents = NULL;
    size_t bytes = 0;
    const bool is_read = read_all(in, &contents, &bytes, error);
    fclose(in);
    if (!is_read) {
        free(contents);
        return false;
    }
    return image_add(image, file, contents, bytes, program, error);
}

static bool place_raw(dump_file file, memory_segment *raw, const elf_program *program,
                      dump_error *error)
{
    raw->range.start = file.base;
    if (file.has_base || place_by_stamps(raw) ||
        (program != NULL && place_by_freertos(raw, program))) {
        return true;
    }
    return DUMP_FAIL(error, "found no allocator that says where this RAM was. %s",
                     program == NULL
                         ? "For FreeRTOS's heap_4 or heap_5, give --elf; for a further bank, give "
                           "its address, as in ram.bin@0x20000000"
                         : "Give its address, as in ram.bin@0x20000000");
}

bool image_add(dump_image *image, dump_file file, uint8_t *contents, size_t bytes,
               const elf_program *program, dump_error *error)
{
    error->path = file.path;
    bool is_added = false;
    if (bytes == 0) {
        is_added = DUMP_FAIL(error, "the file is empty");
    } else if (!file.has_base && bytes >= SELFMAG && memcmp(contents, ELFMAG, SELFMAG) == 0) {
        is_added = add_core(image, contents, bytes, error);
    } else if (is_intel_hex(contents, bytes)) {
        is_added = file.has_base ? DUMP_FAIL(error, "Intel HEX has its own addresses: give none")
                                 : add_intel_hex(&image->memory, contents, bytes, error);
    } else {
        memory_segment raw = {{.bytes = bytes}, contents};
        if (place_raw(file, &raw, program, error) &&
            image_admits(&image->memory, raw.range, error)) {
            memory_add(&image->memory, raw.range, contents);
            contents = NULL;
            is_added = true;
        }
    }
    free(contents);
    error->path = is_added ? NULL : file.path;
    return is_added;
}

void image_release(dump_image *image)
{
    memory_release(&image->memory);
    free(image->core.threads);
    free(image->core.register_words);
    *image = (dump_image){0};
}
