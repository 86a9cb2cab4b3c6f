/// One self-contained page: the template, a command's result as text, and data for the pictures.
/// The scripts say what each kind of page expects.
#ifndef ALLOT_TOOL_HTML_PAGE_H
#define ALLOT_TOOL_HTML_PAGE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct html_page {
    const char *command; ///< "replay"
    const char *subject; ///< The name of the trace or the dump.
    void (*write_text)(FILE *out, const void *result);
    const void *result;
    json_t *data; ///< An object.
} html_page;

/// Releases `page->data`. On failure prints the cause, and leaves any file at `path` as it was.
bool html_page_write(const char *program, const char *path, const html_page *page);

/// As json_string, but text that is not UTF-8 has its bytes beyond ASCII written as \xNN.
json_t *html_string(const char *text);

/// "0x20001a40": a string, as a script's numbers hold only 53 bits.
json_t *html_address(uint64_t address);

#endif
