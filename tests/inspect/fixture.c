#include "fixture.h"

#include <stdlib.h>
#include <string.h>

target_ram ram;

static dump_image image;
static dump_findings findings;
static json_t *json;

int reset_ram(void **state)
{
    (void)state;
    memset(ram.roots, 0, sizeof ram.roots);
    memset(ram.bytes, 0xA5, sizeof ram.bytes);
    return 0;
}

int release_findings(void **state)
{
    (void)state;
    findings_release(&findings);
    image_release(&image);
    return 0;
}

allot_heap *open_heap(void)
{
    allot_heap *heap = allot_heap_init(ram.bytes, sizeof ram.bytes);
    ram.roots[COUNT_OF(ram.roots) - 1] = heap;
    return heap;
}

const dump_findings *examine_bytes(const void *contents, size_t bytes, target_address address,
                                   elf_program *program, examine_options options)
{
    release_findings(NULL);
    const dump_file file = {.path = "ram", .has_base = address != 0, .base = address};
    uint8_t *copy = malloc(bytes);
    assert_non_null(copy);
    dump_error error = {0};
    const bool has_answer =
        image_add(&image, file, memcpy(copy, contents, bytes), bytes, program, &error) &&
        memory_settle(&image.memory, &error) &&
        examine_dump(&image, program, &options, &findings, &error) &&
        findings_are_conclusive(&findings, &error);
    assert_int_equal(has_answer, error.cause[0] == '\0');
    return has_answer ? &findings : NULL;
}

const dump_findings *examine_ram(void)
{
    const dump_findings *result = examine_bytes(&ram, sizeof ram, address_of(&ram), NULL,
                                                (examine_options){.is_whole_ram = true});
    assert_non_null(result);
    return result;
}

const found_allocator *allocator_at(const dump_findings *found, const void *handle)
{
    for (size_t i = 0; i < found->allocator_count; i++) {
        if (found->allocators[i].handle == address_of(handle)) {
            return &found->allocators[i];
        }
    }
    fail_msg("no allocator at %p", handle);
    abort();
}

target_address address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

void write_ram(const char *path)
{
    write_file(path, (const char *)&ram, sizeof ram);
}

const json_t *printed_json(void)
{
    json_decref(json);
    json = json_load_file("out.txt", 0, NULL);
    assert_non_null(json);
    return json;
}

const json_t *first_allocator(void)
{
    return json_array_get(json_object_get(printed_json(), "allocators"), 0);
}

target_address address_at(const json_t *object, const char *key)
{
    return strtoull(string_at(object, key), NULL, 16);
}

int main(void)
{
    return (run_file_tests() | run_verdict_tests() | run_damage_tests() | run_nesting_tests() |
            run_kernel_tests() | run_mid_call_tests() | run_gdb_tests() | run_guard_tests()) != 0;
}
