// Dumps as files: from each build of the library, from earlier releases, and in each format.
#include "fixture.h"

#include "report/inspect.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/// `said` is what dump_world printed.
static void assert_world(const char *path, const char *said)
{
    size_t bytes = 0;
    const uint8_t *contents = read_file(path, &bytes);
    const dump_findings *findings =
        examine_bytes(contents, bytes, 0, NULL, (examine_options){.is_whole_ram = true});
    assert_non_null(findings);
    assert_string_equal(explain_findings(findings).text,
                        "Healthy: no damage, and no failed request on record.");
    size_t matched = 0;
    size_t nested = 0;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *found = &findings->allocators[i];
        char line[200];
        snprintf(line, sizeof line, "%s 0x%" PRIx64 " total %zu used %zu free %zu in %" PRIu64 "\n",
                 kind_name(found->kind), found->handle, found->stats.total_bytes,
                 found->stats.used_bytes, found->stats.free_bytes, found->census.used_blocks);
        if (found->kind == FOUND_LOCAL) {
            snprintf(line, sizeof line, "local_group in %" PRIu64 "\n", found->census.used_blocks);
        }
        matched += strstr(said, line) != NULL;
        nested += found->parent != NULL;
        assert_false(found->is_stale);
        assert_int_equal(found->census.unreachable_blocks, 0);
    }
    char last_line[64];
    snprintf(last_line, sizeof last_line, "\n%zu allocators, %zu nested\n",
             findings->allocator_count, nested);
    assert_contains(said, last_line);
    size_t lines = 0;
    for (const char *at = said; *at != '\0'; at++) {
        lines += *at == '\n';
    }
    assert_int_equal(matched, lines - 1);
}

static void every_build_reads_as_the_library_itself_reports(void **state)
{
    (void)state;
    static const char *const programs[] = {WORLD_PROGRAMS};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const outcome result = RUN(programs[i], "world.bin");
        assert_int_equal(result.status, 0);
        assert_world("world.bin", result.out);
    }
}

static void dumps_of_every_released_format_still_open(void **state)
{
    (void)state;
    glob_t dumps;
    assert_int_equal(glob(FIXTURES "*.bin", 0, NULL, &dumps), 0);
    for (size_t i = 0; i < dumps.gl_pathc; i++) {
        char text[2048];
        snprintf(text, sizeof text, "%.*s.txt", (int)strlen(dumps.gl_pathv[i]) - 4,
                 dumps.gl_pathv[i]);
        size_t bytes = 0;
        snprintf(text, sizeof text, "%s", (const char *)read_file(text, &bytes));
        assert_world(dumps.gl_pathv[i], text);
    }
    globfree(&dumps);
}

static void an_unknown_format_version_is_named(void **state)
{
    (void)state;
    open_heap();
    uint8_t *stamp = memchr(ram.bytes, 'A', 16);
    stamp[4] = 9;
    write_ram("ram.bin");
    assert_error(RUN(ALLOT_TOOL, "inspect", "ram.bin"), "has format version 9");
}

static void a_bank_without_a_stamp_needs_its_address(void **state)
{
    (void)state;
    allot_heap *heap = allot_heap_init(ram.bytes, 4096);
    allot_heap_add_region(heap, ram.bytes + 8192, 4096);
    write_file("first.bin", (const char *)ram.bytes, 4096);
    write_file("second@home.bin", (const char *)ram.bytes + 8192, 4096);
    char placed[64];
    snprintf(placed, sizeof placed, "second@home.bin@%" PRIX64, address_of(ram.bytes + 8192));

    assert_error(RUN(ALLOT_TOOL, "inspect", "first.bin"), "the dump lacks 0x");
    assert_error(RUN(ALLOT_TOOL, "inspect", "first.bin", "second@home.bin"), "give its address");
    assert_answer(RUN(ALLOT_TOOL, "inspect", "first.bin", placed), 0, "8,192 bytes");
}

static void a_copy_of_a_state_does_not_misplace_the_dump(void **state)
{
    (void)state;
    const allot_heap *heap = allot_heap_init(ram.bytes + 4096, 8192);
    memcpy(ram.bytes + 104, ram.bytes + 4096, 512);
    const dump_findings *findings =
        examine_bytes(ram.bytes, sizeof ram.bytes, 0, NULL, (examine_options){0});
    assert_int_equal(findings->allocator_count, 1);
    assert_int_equal(allocator_at(findings, heap)->verdict, VERDICT_HEALTHY);
}

/// How a tool writes Intel HEX.
typedef struct hex_style {
    const char *start;
    const char *line_end;
    const char *digits;
    size_t record_bytes;
} hex_style;

static void put_record(FILE *file, hex_style style, size_t offset, uint8_t type,
                       const uint8_t *data, size_t count)
{
    uint8_t record[260] = {(uint8_t)count, (uint8_t)(offset >> 8), (uint8_t)offset, type};
    memcpy(record + 4, data, count);
    fputc(':', file);
    for (size_t i = 0; i < count + 5; i++) {
        fprintf(file, "%c%c", style.digits[record[i] >> 4], style.digits[record[i] & 15]);
        record[count + 4] = (uint8_t)(record[count + 4] - record[i]);
    }
    fputs(style.line_end, file);
}

/// Writes the second half first.
static void write_hex(hex_style style, const uint8_t *contents, size_t bytes, target_address base)
{
    FILE *file = fopen("ram.hex", "wb");
    fputs(style.start, file);
    const size_t records = (bytes + style.record_bytes - 1) / style.record_bytes;
    for (size_t i = 0; i < records; i++) {
        const size_t at = (i + records / 2) % records * style.record_bytes;
        const target_address address = base + at;
        put_record(file, style, 0, 4,
                   (uint8_t[]){(uint8_t)(address >> 24), (uint8_t)(address >> 16)}, 2);
        put_record(file, style, address & 0xFFFF, 0, contents + at,
                   bytes - at < style.record_bytes ? bytes - at : style.record_bytes);
    }
    put_record(file, style, 0, 5, (uint8_t[]){0, 0, 1, 1}, 4);
    put_record(file, style, 0, 1, contents, 0);
    fclose(file);
}

static void intel_hex_in_any_style_reads_as_the_raw_dump_does(void **state)
{
    (void)state;
    static const hex_style styles[] = {
        {"", "\n", "0123456789ABCDEF", 16},
        {"\xEF\xBB\xBF", " \r\n\r\n", "0123456789abcdef", 255},
        {"\n", "\r", "0123456789ABCDEF", 7},
    };
    static const char path[] = FIXTURES "1-32bit-alignment8.bin";
    const outcome raw = RUN(ALLOT_TOOL, "inspect", path);
    dump_image image = {0};
    dump_error error;
    assert_true(image_load(&image, (dump_file){.path = path}, NULL, &error));
    const memory_segment segment = image.memory.segments[0];
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        write_hex(styles[i], segment.contents, segment.range.bytes, segment.range.start);
        assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.hex"), 0, raw.out);
    }
    image_release(&image);
}

static void segment_records_wrap_and_gaps_stay_gaps(void **state)
{
    (void)state;
    static const char text[] = ":020000021234B6\n:08FFFC000102030405060708D9\n:00000001FF\n\x1A";
    dump_memory memory = {0};
    dump_error error;
    assert_true(add_intel_hex(&memory, (const uint8_t *)text, sizeof text - 1, &error));
    assert_true(memory_settle(&memory, &error));
    assert_int_equal(memory.bytes, 8);
    assert_int_equal(memory_word(&memory, 0x12340 + 0xFFFC), 0x04030201);
    assert_int_equal(memory_word(&memory, 0x12340), 0x08070605);
    memory_release(&memory);
}

static void a_bad_file_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {":0100000041BE\r\n\r\n:0100010041BE\r\n",
         "bad:3: the checksum is BE, but the record calls for BD"},
        {":0100000041BE\n:02000100", "bad:2: the record has 8 hex digits"},
        {":0100000041BE\nhello\n", "bad:2: expected a record"},
        {":0100000041BE\n", "no end record"},
        {":0100000041BE\n:0100000042BD\n:00000001FF", "overlap from 0x0, and differ"},
        {":0100000041BE\n:00000001FF", "found no allocator"},
        {"", "bad: the file is empty"},
        {"\177ELF", "bad: its ELF header is damaged"},
        {"no allocator here", "give --elf"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("bad", cases[i][0], strlen(cases[i][0]));
        assert_error(RUN(ALLOT_TOOL, "inspect", "bad"), cases[i][1]);
    }
    assert_error(RUN(ALLOT_TOOL, "inspect", "bad", "--elf", "bad"), "bad: not an ELF file");
    assert_error(RUN(ALLOT_TOOL, "inspect", STEPPED_ELF), "give it with --elf");
    assert_error(RUN(ALLOT_TOOL, "inspect", "bad@0x2000zz"), "is not an address");
    assert_error(RUN(ALLOT_TOOL, "inspect", "bad", "--wanted", "lots"), "is not a size");
    assert_error(RUN(ALLOT_TOOL, "inspect", "absent"), "absent: No such file");
    assert_int_equal(truncate("bad", (off_t)DUMP_MAX_BYTES + 1), 0);
    assert_error(RUN(ALLOT_TOOL, "inspect", "bad"), "larger than the limit of 1 GiB");
    unlink("bad");
}

int run_file_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(every_build_reads_as_the_library_itself_reports),
        PROMISE(dumps_of_every_released_format_still_open),
        PROMISE(an_unknown_format_version_is_named),
        PROMISE(a_bank_without_a_stamp_needs_its_address),
        PROMISE(a_copy_of_a_state_does_not_misplace_the_dump),
        PROMISE(intel_hex_in_any_style_reads_as_the_raw_dump_does),
        PROMISE(segment_records_wrap_and_gaps_stay_gaps),
        PROMISE(a_bad_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
