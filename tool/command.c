#include "command.h"

#include "byte_count.h"
#include "report/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

command_status command_point_to_help(const char *program)
{
    fprintf(stderr, "Try `%s --help`.\n", program);
    return COMMAND_ERROR;
}

bool command_expect(bool is_good, const char *program, const char *option, const char *text,
                    const char *wanted)
{
    if (!is_good) {
        fprintf(stderr, "%s: %s `%s` is not %s\n", program, option, text, wanted);
    }
    return is_good;
}

bool command_parse_heap_size(const char *program, const char *text, size_t least, size_t most,
                             size_t *heap_bytes)
{
    uint64_t bytes = 0;
    const byte_count_status status = byte_count_parse(text, &bytes);
    if (!command_expect(status == BYTE_COUNT_OK, program, "--heap", text,
                        status == BYTE_COUNT_FRACTIONAL
                            ? "a whole number of bytes"
                            : "a size such as 98304, 0x18000, 96K or 1.5M")) {
        return false;
    }
    if (bytes < least || bytes > most) {
        fprintf(stderr, "%s: --heap `%s` is out of range: give %s to %s bytes\n", program, text,
                grouped(least).text, grouped(most).text);
        return false;
    }
    *heap_bytes = (size_t)bytes;
    return true;
}

bool command_parse_percent(const char *program, const char *option, const char *text,
                           uint32_t *percent)
{
    const size_t digits = strspn(text, "0123456789");
    const unsigned long number = strtoul(text, NULL, 10);
    const bool is_whole = digits != 0 && text[digits + (text[digits] == '%')] == '\0';
    *percent = (uint32_t)number;
    return command_expect(is_whole && number <= 1000, program, option, text,
                          "a whole percentage from 0 to 1000");
}
