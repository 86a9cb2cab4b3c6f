#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl*): for syscall.

#include "record/spool.h"

#include "base/output_file.h"
#include "trace/chunk.h"
#include "trace/recording_state.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fail(record_spool *spool, const char *path, int error)
{
    if (!spool->has_failed) {
        fprintf(stderr, "%s: cannot write %s: %s\n", spool->command, path, strerror(error));
    }
    spool->has_failed = true;
    return false;
}

/// Beside `path`, which shows that its directory can be written to, unless that is a device or
/// pipe.
static FILE *open_nameless(const char *path)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return NULL;
    }
    if (exists && access(path, W_OK) != 0) {
        return NULL;
    }
    if (exists && !S_ISREG(status.st_mode)) {
        return tmpfile();
    }
    char draft[PATH_MAX + sizeof ".4294967295.tmp"];
    snprintf(draft, sizeof draft, "%s.%u.tmp", path, (unsigned)getpid());
    FILE *file = fopen(draft, "w+x");
    if (file != NULL) {
        remove(draft);
    }
    return file;
}

static bool open_file(record_spool *spool, record_file *file)
{
    for (char *const *argument = spool->arguments; *argument != NULL; argument++) {
        if (!output_file_spares(spool->command, file->path, *argument)) {
            spool->has_failed = true;
            return false;
        }
    }
    file->spool = open_nameless(file->path);
    return (file->spool != NULL && fcntl(fileno(file->spool), F_SETFD, FD_CLOEXEC) == 0) ||
           fail(spool, file->path, errno);
}

static record_file *add_file(record_spool *spool, pid_t process)
{
    const size_t index = spool->file_count;
    const size_t path_bytes = strlen(spool->path) + sizeof ".18446744073709551615";
    record_file *files = realloc(spool->files, (index + 1) * sizeof *files);
    spool->files = files != NULL ? files : spool->files;
    record_file file = {.path = files != NULL ? malloc(path_bytes) : NULL, .process = process};
    if (file.path == NULL) {
        fail(spool, spool->path, ENOMEM);
        return NULL;
    }
    snprintf(file.path, path_bytes, index == 0 ? "%s" : "%s.%zu", spool->path, index);
    const bool is_open = open_file(spool, &file);
    files[spool->file_count++] = file;
    return is_open ? &files[index] : NULL;
}

bool record_spool_open(record_spool *spool)
{
    return add_file(spool, 0) != NULL;
}

static void take_queued(record_spool *spool, record_file *file)
{
    record_channel *channel = file->channel;
    const uint32_t written = channel->written;
    for (uint32_t taken = channel->taken; taken != written; channel->taken = taken) {
        const uint32_t at = taken % RECORD_QUEUE_BYTES;
        const uint32_t count = MIN(written - taken, RECORD_QUEUE_BYTES - at);
        if (fwrite(channel->queue + at, 1, count, file->spool) != count) {
            fail(spool, file->path, errno);
            return;
        }
        taken += count;
    }
}

/// A reader skips the one page that may have been queued already.
static bool append_chunk(void *file, const uint32_t *chunk)
{
    return fwrite(chunk, chunk_bytes(chunk), 1, file) == 1;
}

/// A recorder that is still in use cannot be read, so that one's last page is left.
static void close_channel(record_spool *spool, record_file *file)
{
    record_channel *channel = file->channel;
    take_queued(spool, file);
    const bool is_readable =
        !file->is_cut_short && recording_state_bytes(channel->recorder) == sizeof channel->recorder;
    if (is_readable && !recording_state_chunks(channel->recorder, append_chunk, file->spool)) {
        fail(spool, file->path, errno);
    }
    file->events += allot_recorder_now((allot_recorder *)channel->recorder).events;
    file->channel = NULL;
    channel->state = file->is_cut_short ? CHANNEL_CLAIMED : CHANNEL_VACANT;
}

static bool copy_spool(FILE *out, const void *content)
{
    FILE *from = ((const record_file *)content)->spool;
    char bytes[1 << 16];
    rewind(from);
    for (size_t count = 0; (count = fread(bytes, 1, sizeof bytes, from)) != 0;) {
        fwrite(bytes, 1, count, out);
    }
    return ferror(from) == 0;
}

static void write_file(record_spool *spool, record_file *file)
{
    close_channel(spool, file);
    if (fflush(file->spool) != 0) {
        fail(spool, file->path, errno);
    }
    spool->has_failed =
        spool->has_failed || !output_file_write(spool->command, file->path, copy_spool, file);
    fclose(file->spool);
    file->spool = NULL;
}

/// Of the channels that are open and not yet in hand, the one that opened first.
static record_channel *next_new_channel(record_board *board)
{
    record_channel *const channels = board->channels;
    record_channel *first = NULL;
    for (record_channel *each = channels; each != channels + board->channel_count; each++) {
        if (each->state == CHANNEL_OPEN && (first == NULL || each->serial < first->serial)) {
            first = each;
        }
    }
    return first;
}

static record_file *file_for(record_spool *spool, pid_t process)
{
    spool->files[0].process = spool->board->first_process;
    for (size_t i = 0; i < spool->file_count; i++) {
        if (spool->files[i].process == process && spool->files[i].spool != NULL) {
            return &spool->files[i];
        }
    }
    return add_file(spool, process);
}

static void adopt_new_channels(record_spool *spool)
{
    record_channel *channel = NULL;
    while (!spool->has_failed && (channel = next_new_channel(spool->board)) != NULL) {
        record_file *file = file_for(spool, channel->process);
        if (file == NULL) {
            return;
        }
        if (file->channel != NULL) {
            close_channel(spool, file); // The process has become another program.
        }
        channel->state = CHANNEL_CLAIMED;
        file->channel = channel;
        file->programs++;
        snprintf(file->name, sizeof file->name, "%.*s", RECORD_NAME_BYTES - 1, channel->name);
    }
}

/// Unlike a signal of 0, this also knows a process that nobody has yet waited for.
static bool has_ended(pid_t process)
{
    struct pollfd watch = {.fd = (int)syscall(SYS_pidfd_open, process, 0), .events = POLLIN};
    if (watch.fd < 0) {
        return errno == ESRCH;
    }
    const bool is_over = poll(&watch, 1, 0) == 1;
    close(watch.fd);
    return is_over;
}

static void poll_file(record_spool *spool, size_t index, bool is_last_poll)
{
    const bool is_over = index == 0 ? is_last_poll : has_ended(spool->files[index].process);
    if (is_over) {
        adopt_new_channels(spool); // It may have become another program first.
    }
    record_file *file = &spool->files[index];
    file->is_cut_short = is_last_poll && !is_over;
    if (is_over || is_last_poll) {
        write_file(spool, file);
    } else {
        take_queued(spool, file);
    }
}

static void poll_files(record_spool *spool, bool is_last_poll)
{
    adopt_new_channels(spool);
    for (size_t i = 0; i < spool->file_count && !spool->has_failed; i++) {
        if (spool->files[i].channel != NULL) {
            poll_file(spool, i, is_last_poll);
        }
    }
}

void record_spool_poll(record_spool *spool)
{
    poll_files(spool, false);
}

void record_spool_finish(record_spool *spool)
{
    poll_files(spool, true);
}

void record_spool_release(record_spool *spool)
{
    for (size_t i = 0; i < spool->file_count; i++) {
        if (spool->files[i].spool != NULL) {
            fclose(spool->files[i].spool);
        }
        free(spool->files[i].path);
    }
    free(spool->files);
}
