/// Numbers for people to read, alike in every locale.
#ifndef ALLOT_TOOL_REPORT_NUMBER_H
#define ALLOT_TOOL_REPORT_NUMBER_H

#include <stdint.h>
#include <stdio.h>

typedef struct number_text {
    char text[48];
} number_text;

/// "1,234,567"
number_text grouped(uint64_t number);

/// "1 hole" or "1,024 holes", from the `noun` "hole".
number_text counted(uint64_t number, const char *noun);

/// "97%" from 0.97. Only 0 gives "0%" and only 1 gives "100%".
number_text percent(double share);

/// "4% less than", "0.3% more than" or "as much as": `amount` beside `other`, which is not 0.
number_text relative(uint64_t amount, uint64_t other);

/// A line of a table of sizes.
void print_bytes_row(FILE *out, const char *label, uint64_t bytes, const char *note);

#endif
