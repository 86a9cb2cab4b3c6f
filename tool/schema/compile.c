#include "schema/compile.h"

#include "schema/emitter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/// A generated header of such a name would be found in place of the real one.
static const char taken_headers[] =
    " allot alloca assert complex ctype endian errno features fenv float inttypes iso646 limits"
    " locale malloc math memory pthread sched setjmp signal stdalign stdarg stdatomic stdbool "
    "stddef"
    " stdint stdio stdlib stdnoreturn string strings tgmath threads time uchar unistd wchar wctype"
    " FreeRTOS list queue semphr task timers ";

/// Takes the names of the files, and the prefix of the store's own C names, from the source's.
static bool name_schema(emitter *self, schema_source *source, char stem[SCHEMA_MAX_NAME + 1])
{
    const char *const slash = strrchr(source->path, '/');
    const char *const file = slash == NULL ? source->path : slash + 1;
    const char *const dot = strrchr(file, '.');
    const size_t length = dot == NULL ? strlen(file) : (size_t)(dot - file);
    if (length == 0 || length > SCHEMA_MAX_NAME || !isalpha((unsigned char)file[0])) {
        return source_fail(source, NULL,
                           "C names are made from the file's name, which must start with a letter "
                           "and have at most %d characters",
                           SCHEMA_MAX_NAME);
    }
    snprintf(stem, SCHEMA_MAX_NAME + 1, "%.*s", (int)length, file);
    for (const char *at = stem; *at != '\0'; at++) {
        const int letter = isalnum((unsigned char)*at) ? *at : '_';
        if (letter == '_' && strchr("_-. ", *at) == NULL) {
            return source_fail(source, NULL,
                               "C names are made from the file's name, which may have only ASCII "
                               "letters, digits, spaces and _ - .");
        }
        emitter_add(self, 'S', "%c", letter);
        emitter_add(self, 'U', "%c", toupper(letter));
    }
    emitter_set(self, 'H', "%s.h", stem);
    return !names_listed(taken_headers, stem) ||
           source_fail(source, NULL, "%s.h would hide a well-known header", stem);
}

/// Writes the header or, without a `library_header`, the tables.
static bool generate(emitter *self, const char *library_header, char **text)
{
    size_t bytes = 0;
    self->out = open_memstream(text, &bytes);
    if (self->out == NULL) {
        return false;
    }
    if (library_header != NULL) {
        emit_header(self, library_header);
    } else {
        emit_tables(self);
    }
    return fclose(self->out) == 0;
}

bool schema_compile(schema_source *source, const char *library_header, schema_output *output)
{
    *output = (schema_output){.model = schema_parse(source)};
    emitter *const writer = output->model == NULL ? NULL : calloc(1, sizeof *writer);
    bool is_whole = writer != NULL;
    if (is_whole) {
        writer->model = output->model;
        writer->names.source = source;
        is_whole = name_schema(writer, source, output->stem) &&
                   generate(writer, library_header, &output->header) &&
                   generate(writer, NULL, &output->tables);
        names_release(&writer->names);
    }
    free(writer);
    // Any other cause has been printed, and only the first is.
    return is_whole ? !source->has_failed
                    : source_fail(source, source->text, "this computer is out of memory");
}

void schema_release(schema_output *output)
{
    free(output->header);
    free(output->tables);
    schema_free(output->model);
}
