#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl*): for realpath.

#include "base/output_file.h"

#include "base/array.h"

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

/// A file that is written beside its target, and then renamed.
typedef struct draft {
    char target[PATH_MAX];
    char path[PATH_MAX + sizeof ".4294967295.tmp"];
    bool is_pending;
} draft;

// The next three return 0 or an errno.

static int write_stream(const char *path, const char *mode, const output_file *file)
{
    FILE *out = fopen(path, mode);
    if (out == NULL) {
        return errno;
    }
    const int cause = file->writer(out, file->content) ? 0 : errno;
    const bool has_failed = ferror(out) != 0;
    return fclose(out) != 0 || has_failed ? errno : cause;
}

static int write_draft(const output_file *file, draft *made)
{
    // A device or a pipe is written to, not replaced.
    struct stat status;
    if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return write_stream(file->path, "w", file);
    }
    // A link stays a link.
    if (realpath(file->path, made->target) == NULL) {
        snprintf(made->target, sizeof made->target, "%s", file->path);
    }
    snprintf(made->path, sizeof made->path, "%s.%u.tmp", made->target, (unsigned)getpid());
    const int cause = write_stream(made->path, "wx", file);
    made->is_pending = cause != EEXIST;
    return cause;
}

static int put_in_place(draft *made)
{
    made->is_pending = made->is_pending && rename(made->path, made->target) != 0;
    return made->is_pending ? errno : 0;
}

static bool succeeds(const char *program, const char *path, int cause)
{
    if (cause != 0) {
        fprintf(stderr, "%s: cannot write %s: %s\n", program, path, strerror(cause));
    }
    return cause == 0;
}

bool output_files_write(const char *program, const output_file *files, size_t count)
{
    draft *const drafts = array_of_zeros(count, sizeof *drafts);
    bool is_good = true;
    for (size_t i = 0; is_good && i < count; i++) {
        is_good = succeeds(program, files[i].path, write_draft(&files[i], &drafts[i]));
    }
    for (size_t i = 0; i < count; i++) {
        is_good = is_good && succeeds(program, files[i].path, put_in_place(&drafts[i]));
        if (drafts[i].is_pending) {
            remove(drafts[i].path);
        }
    }
    free(drafts);
    return is_good;
}
