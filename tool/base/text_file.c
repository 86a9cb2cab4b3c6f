#include "base/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const char *text_file_read(const char *path, text_file *file)
{
    *file = (text_file){.text = calloc(TEXT_FILE_MAX_BYTES + 1, 1)};
    FILE *const in = file->text == NULL ? NULL : fopen(path, "rb");
    if (in == NULL) {
        return strerror(errno);
    }
    file->bytes = fread(file->text, 1, TEXT_FILE_MAX_BYTES + 1, in);
    const char *const cause = ferror(in) ? strerror(errno) : NULL;
    fclose(in);
    return cause == NULL && file->bytes > TEXT_FILE_MAX_BYTES ? "larger than the limit of 1 MiB"
                                                              : cause;
}
