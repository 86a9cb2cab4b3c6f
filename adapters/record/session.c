#include "adapters/record/session.h"

#include "adapters/record/channel.h"
#include "adapters/record/modules.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

typedef enum session_status {
    SESSION_UNTRIED,
    SESSION_ON,
    SESSION_OFF,
} session_status;

/// A child process finds it all zero, however it was forked.
typedef struct session {
    /// The recorder has none of its own. Held over the write function too, it lets no event be
    /// lost.
    pthread_mutex_t lock;
    _Atomic session_status status;
    record_channel *channel;
    allot_recorder *recorder;
    uint32_t threads;
} session;

static record_board *board;
static session *current;
static THREAD_LOCAL uint8_t thread_number;

/// Threads count from 1 as they first allocate, and from 1 again after 255.
allot_owner allot_current_owner(void)
{
    if (thread_number == 0) {
        thread_number = (uint8_t)(current->threads++ % UINT8_MAX + 1U);
    }
    return (allot_owner){thread_number};
}

static uint32_t microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000000U + (uint32_t)now.tv_nsec / 1000U;
}

static bool tool_is_listening(void)
{
    const int error = pthread_mutex_trylock(&board->listening);
    if (error == EOWNERDEAD) {
        pthread_mutex_consistent(&board->listening);
    }
    if (error == 0 || error == EOWNERDEAD) {
        pthread_mutex_unlock(&board->listening);
    }
    return error == EBUSY;
}

/// Returns false if the tool has gone. Not nanosleep, at which a thread can be cancelled.
static bool wait_for_tool(void)
{
    if (!tool_is_listening()) {
        return false;
    }
    kill(board->tool, RECORD_WAKE_SIGNAL);
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 200000}, NULL);
    return true;
}

static size_t write_to_queue(void *context, const void *bytes, size_t count)
{
    record_channel *channel = context;
    const int error = errno;
    const uint32_t written = channel->written;
    while (written + (uint32_t)count - channel->taken > RECORD_QUEUE_BYTES) {
        if (!wait_for_tool()) {
            current->status = SESSION_OFF;
            errno = error;
            return 0;
        }
    }
    const size_t at = written % RECORD_QUEUE_BYTES;
    const size_t first = count < RECORD_QUEUE_BYTES - at ? count : RECORD_QUEUE_BYTES - at;
    memcpy(channel->queue + at, bytes, first);
    memcpy(channel->queue, (const uint8_t *)bytes + first, count - first);
    atomic_store_explicit(&channel->written, written + (uint32_t)count, memory_order_release);
    if (at % (RECORD_QUEUE_BYTES / 4) + count >= RECORD_QUEUE_BYTES / 4 && tool_is_listening()) {
        kill(board->tool, RECORD_WAKE_SIGNAL);
    }
    errno = error;
    return count;
}

/// The tool frees a channel soon after its program ends, so one that is not free within a second is
/// in use.
static record_channel *claim_channel(void)
{
    for (int tries = 0; tries < 5000 && tool_is_listening(); tries++) {
        for (uint32_t i = 0; i < board->channel_count; i++) {
            record_channel_state vacant = CHANNEL_VACANT;
            if (atomic_compare_exchange_strong(&board->channels[i].state, &vacant,
                                               CHANNEL_CLAIMED)) {
                return &board->channels[i];
            }
        }
        (void)wait_for_tool();
    }
    return NULL;
}

static bool open_channel(void)
{
    const bool is_wanted = board->records_children || getpid() == board->first_process;
    record_channel *channel = is_wanted ? claim_channel() : NULL;
    if (channel == NULL) {
        board->unrecorded_processes++;
        return false;
    }
    thread_number = 0;
    current->channel = channel;
    current->recorder = allot_recorder_init(channel->recorder, sizeof channel->recorder);
    const allot_recorder_options options = {.write = write_to_queue,
                                            .context = channel,
                                            .clock = board->records_time ? microseconds : NULL,
                                            .ticks_per_second = 1000000};
    allot_recorder_configure(current->recorder, &options);
    channel->process = getpid();
    channel->serial = board->serials++;
    channel->written = 0;
    channel->taken = 0;
    strncpy(channel->name, program_invocation_short_name, sizeof channel->name - 1);
    channel->state = CHANNEL_OPEN;
    (void)allot_recorder_flush(current->recorder);
    modules_describe(write_to_queue, channel);
    return true;
}

/// Once for each program, at the latest in this library's constructor: so with one thread.
static void attach(void)
{
    static session off = {.status = SESSION_OFF};
    current = &off;
    const char *id = getenv(RECORD_VARIABLE);
    void *shared = id == NULL ? MAP_FAILED : shmat((int)strtol(id, NULL, 10), NULL, 0);
    if (shared == MAP_FAILED) {
        return;
    }
    board = shared;
    void *own =
        mmap(NULL, sizeof(session), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (own != MAP_FAILED && madvise(own, sizeof(session), MADV_WIPEONFORK) == 0) {
        current = own;
    }
}

__attribute__((cold, noinline)) static bool join(void)
{
    const int error = errno;
    // The loader may allocate before the environment is there.
    if (current == NULL && environ != NULL) {
        attach();
    }
    if (current != NULL) {
        pthread_mutex_lock(&current->lock);
        if (current->status == SESSION_UNTRIED) {
            current->status = open_channel() ? SESSION_ON : SESSION_OFF;
        }
        pthread_mutex_unlock(&current->lock);
    }
    errno = error;
    return current != NULL && current->status == SESSION_ON;
}

bool session_is_on(void)
{
    const session_status status = current == NULL ? SESSION_UNTRIED : current->status;
    return status == SESSION_ON || (status == SESSION_UNTRIED && join());
}

allot_recorder_moment session_now(void)
{
    return allot_recorder_now(current->recorder);
}

void session_note_request(const allot_recorder_realloc *request, const void *block)
{
    pthread_mutex_lock(&current->lock);
    allot_recorder_note_realloc(current->recorder, request, block);
    pthread_mutex_unlock(&current->lock);
}

void session_note_free(const void *block, allot_site site)
{
    pthread_mutex_lock(&current->lock);
    allot_recorder_note_free(current->recorder, block, site);
    pthread_mutex_unlock(&current->lock);
}
