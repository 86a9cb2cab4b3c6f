#include "html/page.h"

#include "base/output_file.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// page.html, as embed.cmake fills it in.
extern const unsigned char html_template[];

/// What `print` prints, for the caller to free.
static char *capture(void (*print)(FILE *out, const void *content), const void *content)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = memory_required(open_memstream(&text, &length));
    print(out, content);
    if (ferror(out) || fclose(out) != 0) {
        out_of_memory();
    }
    return text;
}

static void write_as_ascii(FILE *out, const void *text)
{
    for (const unsigned char *byte = text; *byte != '\0'; byte++) {
        fprintf(out, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    }
}

json_t *html_string(const char *text)
{
    json_t *string = json_string(text);
    if (string == NULL) {
        char *ascii = capture(write_as_ascii, text);
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *html_address(uint64_t address)
{
    return json_sprintf("0x%08" PRIx64, address);
}

static void write_as_element_text(FILE *out, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '<' || *text == '&') {
            fputs(*text == '<' ? "&lt;" : "&amp;", out);
        } else {
            fputc(*text, out);
        }
    }
}

/// JSON has `<` only in strings, and without one nothing can end the script element.
static int write_as_script_text(const char *json, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (json[i] == '<') {
            fputs("\\u003c", out);
        } else {
            fputc(json[i], out);
        }
    }
    return 0;
}

/// Writes the template from `from` up to `marker`, and returns what follows that.
static const char *write_up_to(FILE *out, const char *from, const char *marker)
{
    const char *found = strstr(from, marker);
    fwrite(from, 1, (size_t)(found - from), out);
    return found + strlen(marker);
}

/// Made before the file is, which running out of memory would leave behind.
typedef struct page_content {
    const html_page *page;
    char *text;
} page_content;

static bool write_page(FILE *out, const void *content)
{
    const page_content *made = content;
    const html_page *page = made->page;
    const char *rest = write_up_to(out, (const char *)html_template, "<!-- title -->");
    write_as_element_text(out, json_string_value(json_object_get(page->data, "subject")));
    fprintf(out, " - allot %s", page->command);

    rest = write_up_to(out, rest, "<!-- text -->");
    write_as_element_text(out, made->text);

    rest = write_up_to(out, rest, "<!-- data -->");
    const int status = json_dump_callback(page->data, write_as_script_text, out, JSON_COMPACT);
    fputs(rest, out);
    return status == 0;
}

bool html_page_write(const char *program, const char *path, const html_page *page)
{
    set(page->data, "command", json_string(page->command));
    set(page->data, "subject", html_string(page->subject));
    const page_content content = {page, capture(page->write_text, page->result)};
    const bool written = output_file_write(program, path, write_page, &content);
    free(content.text);
    json_decref(page->data);
    return written;
}
