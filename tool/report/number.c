#include "report/number.h"

#include <inttypes.h>
#include <string.h>

number_text grouped(uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    number_text result = {{0}};
    char *out = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return result;
}

number_text counted(uint64_t number, const char *noun)
{
    number_text result = grouped(number);
    const size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             number == 1 ? "" : "s");
    return result;
}

number_text percent(double share)
{
    const double near_end = share < 0.5 ? share : 1 - share;
    if (near_end > 0 && near_end < 0.001) {
        return share < 0.5 ? (number_text){"under 0.1%"} : (number_text){"over 99.9%"};
    }
    number_text result;
    snprintf(result.text, sizeof result.text, "%.*f%%", near_end > 0 && near_end < 0.01 ? 1 : 0,
             100 * share);
    return result;
}

number_text relative(uint64_t amount, uint64_t other)
{
    const double gap = (double)(amount > other ? amount - other : other - amount) / (double)other;
    if (gap < 0.001) {
        return (number_text){"as much as"};
    }
    number_text result = percent(gap);
    const size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s than",
             amount > other ? "more" : "less");
    return result;
}

void print_bytes_row(FILE *out, const char *label, uint64_t bytes, const char *note)
{
    fprintf(out, "  %-17s%13s bytes  %s\n", label, grouped(bytes).text, note);
}
