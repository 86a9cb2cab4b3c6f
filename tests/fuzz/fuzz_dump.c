/// Any file, as raw RAM, Intel HEX or an ELF core, gives a report or a refusal with its cause.
#include "dump/examine.h"
#include "report/inspect.h"
#include "target.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALL_FILE_BYTES = 4096,
    WINDOW_BYTES = 32,
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/// Moving the contents of RAM would only make its stamps wrong, so it is changed in place.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (size <= SMALL_FILE_BYTES) {
        return LLVMFuzzerMutate(data, size, most < SMALL_FILE_BYTES ? most : SMALL_FILE_BYTES);
    }
    LLVMFuzzerMutate(data + seed % (size - WINDOW_BYTES), WINDOW_BYTES, WINDOW_BYTES);
    return size;
}

static bool is_reported(const dump_findings *findings)
{
    FILE *const out = fopen("/dev/null", "w");
    if (out == NULL) {
        return false;
    }
    report_inspect_text(out, findings, false);
    const bool has_json = report_inspect_json(out, findings);
    return fclose(out) == 0 && has_json &&
           (findings->verdict == VERDICT_HEALTHY) == (findings->subject == NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *const contents = malloc(size == 0 ? 1 : size);
    require(contents != NULL);
    memcpy(contents, data, size);
    const examine_options options = {.is_whole_ram = true};
    dump_image image = {0};
    dump_findings findings = {0};
    dump_error error = {0};
    const bool has_answer =
        image_add(&image, (dump_file){.path = "dump"}, contents, size, NULL, &error) &&
        memory_settle(&image.memory, &error) &&
        examine_dump(&image, NULL, &options, &findings, &error) &&
        findings_are_conclusive(&findings, &error);
    require(has_answer ? is_reported(&findings) : error.cause[0] != '\0');
    findings_release(&findings);
    image_release(&image);
    return 0;
}
