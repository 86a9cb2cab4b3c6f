// Intel HEX: a record is `:`, then in hex its length, offset, type, data and checksum.
#include "base/array.h"
#include "base/text_file.h"
#include "dump/image.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum record_type {
    RECORD_DATA,
    RECORD_END,
    RECORD_SEGMENT_BASE,
    RECORD_SEGMENT_ENTRY,
    RECORD_LINEAR_BASE,
    RECORD_LINEAR_ENTRY,
} record_type;

enum {
    RECORD_FRAME_BYTES = 5,
    DOS_END_OF_FILE = 0x1A,
};

typedef struct hex_record {
    uint8_t length;
    uint8_t offset[2];
    uint8_t type;
    uint8_t data[UINT8_MAX + 1]; ///< Then the checksum.
} hex_record;

typedef struct hex_reader {
    const uint8_t *at;
    const uint8_t *end;
    size_t line;
    dump_memory *memory;
    memory_segment run; ///< The data since the last gap.
    uint32_t base;
    bool is_segmented; ///< Offsets wrap at 64 KiB.
    bool has_ended;
} hex_reader;

/// Passes blanks and line ends of any kind, and returns whether anything follows.
static bool skip_blanks(hex_reader *reader)
{
    for (; reader->at != reader->end && (isspace(*reader->at) || *reader->at == DOS_END_OF_FILE);
         reader->at++) {
        const bool precedes_feed = reader->at + 1 != reader->end && reader->at[1] == '\n';
        reader->line += *reader->at == '\n' || (*reader->at == '\r' && !precedes_feed);
    }
    return reader->at != reader->end;
}

static hex_reader begin(const uint8_t *contents, size_t bytes)
{
    const size_t mark = byte_order_mark_bytes(contents, bytes);
    return (hex_reader){.at = contents + mark, .end = contents + bytes, .line = 1};
}

static size_t count_digits(const uint8_t *from, const uint8_t *end)
{
    const uint8_t *at = from;
    while (at != end && isxdigit(*at)) {
        at++;
    }
    return (size_t)(at - from);
}

bool is_intel_hex(const uint8_t *contents, size_t bytes)
{
    hex_reader reader = begin(contents, bytes);
    return skip_blanks(&reader) && *reader.at == ':' &&
           count_digits(reader.at + 1, reader.end) >= 2 * offsetof(hex_record, data);
}

static unsigned digit_value(uint8_t digit)
{
    return (digit & 0xFU) + (digit > '9' ? 9U : 0U);
}

static bool parse_record(hex_reader *reader, hex_record *record, dump_error *error)
{
    if (*reader->at++ != ':') {
        return DUMP_FAIL(error, "expected a record, which is `:` and hex digits");
    }
    const size_t digits = count_digits(reader->at, reader->end);
    uint8_t bytes[sizeof *record] = {0};
    unsigned sum = 0;
    for (size_t i = 0; i < digits / 2 && i < sizeof bytes; i++) {
        bytes[i] =
            (uint8_t)(digit_value(reader->at[2 * i]) << 4 | digit_value(reader->at[2 * i + 1]));
        sum += bytes[i];
    }
    memcpy(record, bytes, sizeof bytes);
    reader->at += digits;
    const size_t expected = 2 * ((size_t)record->length + RECORD_FRAME_BYTES);
    if (digits != expected) {
        return DUMP_FAIL(error, "the record has %zu hex digits, but its length calls for %zu",
                         digits, expected);
    }
    const unsigned checksum = record->data[record->length];
    return sum % 256 == 0 || DUMP_FAIL(error, "the checksum is %02X, but the record calls for %02X",
                                       checksum, (checksum - sum) % 256);
}

static void end_run(hex_reader *reader)
{
    if (reader->run.contents != NULL) {
        memory_add(reader->memory, reader->run.range, reader->run.contents);
    }
    reader->run = (memory_segment){0};
}

static void add_data(hex_reader *reader, const hex_record *record)
{
    for (uint32_t i = 0; i < record->length; i++) {
        const uint32_t offset = (uint32_t)(record->offset[0] << 8 | record->offset[1]) + i;
        const uint32_t address = reader->base + (reader->is_segmented ? offset % 0x10000 : offset);
        if (address != range_end(reader->run.range)) {
            end_run(reader);
            reader->run.range.start = address;
        }
        APPEND(reader->run.contents, reader->run.range.bytes, record->data[i]);
    }
}

static bool apply_record(hex_reader *reader, const hex_record *record, dump_error *error)
{
    // Files that were joined have an end record in the middle.
    reader->has_ended = record->type == RECORD_END;
    switch (record->type) {
    case RECORD_DATA:
        add_data(reader, record);
        return true;
    case RECORD_END:
        reader->base = 0;
        reader->is_segmented = false;
        return true;
    case RECORD_SEGMENT_BASE:
    case RECORD_LINEAR_BASE:
        reader->is_segmented = record->type == RECORD_SEGMENT_BASE;
        reader->base = (uint32_t)(record->data[0] << 8 | record->data[1])
                       << (reader->is_segmented ? 4 : 16);
        return record->length == 2 || DUMP_FAIL(error, "an address record must have two bytes");
    case RECORD_SEGMENT_ENTRY:
    case RECORD_LINEAR_ENTRY:
        return true;
    default:
        return DUMP_FAIL(error, "Intel HEX has no record of type %02X", record->type);
    }
}

bool add_intel_hex(dump_memory *memory, const uint8_t *contents, size_t bytes, dump_error *error)
{
    hex_reader reader = begin(contents, bytes);
    reader.memory = memory;
    bool is_sound = true;
    while (is_sound && skip_blanks(&reader)) {
        hex_record record;
        is_sound = parse_record(&reader, &record, error) && apply_record(&reader, &record, error);
    }
    end_run(&reader);
    error->line = is_sound ? 0 : reader.line;
    return is_sound && image_admits(memory, (address_range){0}, error) &&
           (reader.has_ended || DUMP_FAIL(error, "it has no end record, so it was cut short"));
}
