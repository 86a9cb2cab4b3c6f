// `allot inspect` on dumps of 8 and 64 MiB, of the kinds that cost it most.
#include "tool/tool_bench.h"

#include "support/support.h"

#include <allot/heap.h>

#include <string.h>
#include <unistd.h>

#define DUMP_PATH BENCH_REPORT_DIR "/tool-dump.bin"

enum {
    SMALL_BYTES = 8 << 20,
    LARGE_BYTES = 64 << 20,
    STATE_BYTES = 128,
};

typedef void dump_maker(uint8_t *memory, size_t bytes);

/// Fills a heap with blocks of up to `most_bytes`, each pointing to the one before if it has room,
/// and then frees every other one.
static void fragment(uint8_t *memory, size_t bytes, uint32_t most_bytes)
{
    allot_heap *const heap = allot_heap_init(memory, bytes);
    void **const blocks = must_calloc(bytes / 8, sizeof *blocks);
    seeded_random random = {1};
    size_t count = 0;
    for (size_t size = 1; (blocks[count] = allot_heap_alloc(heap, size)) != NULL; count++) {
        if (size >= sizeof(void *) && count >= 2) {
            memcpy(blocks[count], &blocks[count - 2], sizeof(void *));
        }
        size = 1 + random_below(&random, most_bytes);
    }
    for (size_t i = 0; i < count; i += 2) {
        allot_heap_free(heap, blocks[i]);
    }
    free(blocks);
    (void)allot_heap_alloc(heap, bytes / 4);
}

static void make_mixed(uint8_t *memory, size_t bytes)
{
    fragment(memory, bytes, 500);
}

static void make_tiny(uint8_t *memory, size_t bytes)
{
    fragment(memory, bytes, 4);
}

/// The least holes that are on a list.
static void make_listed(uint8_t *memory, size_t bytes)
{
    fragment(memory, bytes, 12);
}

static void make_wrecked(uint8_t *memory, size_t bytes)
{
    make_mixed(memory, bytes);
    seeded_random random = {2};
    for (size_t i = 4096; i < bytes; i++) {
        memory[i] = (uint8_t)random_below(&random, 256);
    }
}

/// Copies of a true stamp, and at the very end the heap that they all name.
static void make_false_stamps(uint8_t *memory, size_t bytes)
{
    uint8_t *const last = memory + bytes - 4096;
    (void)allot_heap_init(last, 4096);
    const uint8_t *const stamp = memchr(last, 'A', STATE_BYTES);
    for (uint8_t *at = memory; at < last; at += 16) {
        memcpy(at, stamp, 16);
    }
}

static bool write_dump(dump_maker *make, size_t bytes)
{
    uint8_t *const memory = must_calloc(bytes, 1);
    make(memory, bytes);
    FILE *const file = fopen(DUMP_PATH, "wb");
    const bool is_written = file != NULL && fwrite(memory, 1, bytes, file) == bytes;
    free(memory);
    return file != NULL && fclose(file) == 0 && is_written;
}

static process_cost inspect(dump_maker *make, size_t bytes)
{
    // In a process of its own, since the tool would count all the memory of ours as its own.
    const pid_t child = must_fork();
    if (child == 0) {
        _exit(write_dump(make, bytes) ? 0 : EXIT_BROKEN);
    }
    must_await(child, 0, "writing " DUMP_PATH);
    return run_tool((const char *[]){"inspect", DUMP_PATH, "--whole-ram", NULL});
}

void report_dumps(report *out, const trace_list *traces)
{
    (void)traces;
    static const struct {
        const char *name;
        dump_maker *make;
    } kinds[] = {
        {"inspect, blocks of up to 500 bytes", make_mixed},
        {"inspect, blocks of up to 12 bytes", make_listed},
        {"inspect, blocks of up to 4 bytes", make_tiny},
        {"inspect, every header overwritten", make_wrecked},
        {"inspect, false stamps", make_false_stamps},
    };
    report_begin_table(out, "A dump of 64 MiB, with the search for leaks", NULL);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const process_cost small = inspect(kinds[i].make, SMALL_BYTES);
        const process_cost large = inspect(kinds[i].make, LARGE_BYTES);
        report_tool_growth(out, kinds[i].name, small, large, (double)LARGE_BYTES / SMALL_BYTES);
    }
    report_end_table(out);
    unlink(DUMP_PATH);
}
