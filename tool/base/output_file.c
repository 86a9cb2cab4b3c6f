#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl*): for realpath.

#include "base/output_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_file_spares(const char *program, const char *path, const char *input)
{
    struct stat to;
    struct stat from;
    if (path == NULL || input == NULL || stat(path, &to) != 0 || !S_ISREG(to.st_mode) ||
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(input, &from)) != 0 ||
        to.st_dev != from.st_dev || to.st_ino != from.st_ino) {
        return true;
    }
    fprintf(stderr, "%s: %s is an input, and would be overwritten; name another file\n", program,
            path);
    return false;
}

/// These return 0 or an errno.
static int write_stream(const char *path, const char *mode, output_writer *writer,
                        const void *content)
{
    FILE *out = fopen(path, mode);
    if (out == NULL) {
        return errno;
    }
    const int cause = writer(out, content) ? 0 : errno;
    const bool has_failed = ferror(out) != 0;
    return fclose(out) != 0 || has_failed ? errno : cause;
}

static int replace(const char *path, output_writer *writer, const void *content)
{
    // A link stays a link.
    char target[PATH_MAX];
    path = realpath(path, target) == NULL ? path : target;
    char draft[PATH_MAX + sizeof ".4294967295.tmp"];
    snprintf(draft, sizeof draft, "%s.%u.tmp", path, (unsigned)getpid());

    int cause = write_stream(draft, "wx", writer, content);
    if (cause == 0 && rename(draft, path) != 0) {
        cause = errno;
    }
    if (cause != 0 && cause != EEXIST) {
        remove(draft);
    }
    return cause;
}

bool output_file_write(const char *program, const char *path, output_writer *writer,
                       const void *content)
{
    // A device or a pipe is written to, not replaced.
    struct stat status;
    const bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const int cause =
        is_special ? write_stream(path, "w", writer, content) : replace(path, writer, content);
    if (cause != 0) {
        fprintf(stderr, "%s: cannot write %s: %s\n", program, path, strerror(cause));
    }
    return cause == 0;
}
