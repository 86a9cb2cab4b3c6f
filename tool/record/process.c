#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl*): for SHM_NORESERVE.

#include "record/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /// One for the program, and the rest for those that it becomes before the tool has looked.
    CHANNELS_FOR_ONE = 4,
    CHANNELS_FOR_CHILDREN = 256,
};

/// What is sent to the tool alone is meant for the program.
static const int passed_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};

/// The memory goes when the last process leaves it. Linux lets others join until then.
static record_board *open_board(const record_request *request, int *id)
{
    const uint32_t count = request->children ? CHANNELS_FOR_CHILDREN : CHANNELS_FOR_ONE;
    *id = shmget(IPC_PRIVATE, sizeof(record_board) + count * sizeof(record_channel),
                 SHM_NORESERVE | 0600);
    record_board *board = *id < 0 ? MAP_FAILED : shmat(*id, NULL, 0);
    if (*id < 0 || shmctl(*id, IPC_RMID, NULL) != 0 || board == MAP_FAILED) {
        return NULL;
    }
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&board->listening, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_mutex_lock(&board->listening);
    board->tool = getpid();
    board->records_children = request->children;
    board->records_time = request->time;
    board->channel_count = count;
    return board;
}

/// The library goes first, in front of any allocator that is preloaded already.
static bool set_environment(const char *library, int id)
{
    const char *others = getenv("LD_PRELOAD");
    const size_t bytes = strlen(library) + (others == NULL ? 0 : strlen(others)) + 16;
    char *text = malloc(bytes);
    if (text == NULL) {
        return false;
    }
    snprintf(text, bytes, others == NULL ? "%s" : "%s:%s", library, others);
    bool is_set = setenv("LD_PRELOAD", text, 1) == 0;
    snprintf(text, bytes, "%d", id);
    is_set = is_set && setenv(RECORD_VARIABLE, text, 1) == 0;
    free(text);
    return is_set;
}

/// Returns with `awaited` blocked. The program has the signal settings that the tool was given.
static pid_t start(const record_request *request, record_spool *spool, int id, sigset_t *awaited)
{
    sigemptyset(awaited);
    for (size_t i = 0; i < sizeof passed_signals / sizeof *passed_signals; i++) {
        sigaddset(awaited, passed_signals[i]);
    }
    sigaddset(awaited, SIGCHLD);
    sigaddset(awaited, RECORD_WAKE_SIGNAL);
    sigaddset(awaited, SIGXFSZ); // So that a limit on a file's size is an error like any other.
    sigset_t given;
    sigprocmask(SIG_BLOCK, awaited, &given);
    void (*const on_child)(int) = signal(SIGCHLD, SIG_DFL);

    const pid_t process = fork();
    if (process == 0) {
        spool->board->first_process = getpid();
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &given, NULL);
        if (set_environment(request->library, id)) {
            execvp(request->program, spool->arguments);
        }
        spool->board->exec_error = errno;
        _exit(EXIT_FAILURE);
    }
    return process;
}

static void pass_on(const siginfo_t *signal, pid_t process)
{
    // A terminal's signal has reached the program too.
    for (size_t i = 0; i < sizeof passed_signals / sizeof *passed_signals; i++) {
        if (signal->si_signo == passed_signals[i] && signal->si_code == SI_USER &&
            signal->si_pid != process) {
            kill(process, signal->si_signo);
        }
    }
}

/// After a failure the program goes on unrecorded, since its work is not the tool's to end.
static int follow(record_spool *spool, pid_t process, const sigset_t *awaited)
{
    int status = 0;
    bool is_listening = true;
    while (waitpid(process, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigtimedwait(awaited, &signal, &(struct timespec){.tv_nsec = 20000000}) > 0) {
            pass_on(&signal, process);
        }
        record_spool_poll(spool);
        if (spool->has_failed && is_listening) {
            pthread_mutex_unlock(&spool->board->listening);
            is_listening = false;
        }
    }
    record_spool_finish(spool);
    return status;
}

bool record_run(const record_request *request, record_spool *spool, record_outcome *outcome)
{
    int id = 0;
    sigset_t awaited;
    spool->board = open_board(request, &id);
    const pid_t process = spool->board == NULL ? -1 : start(request, spool, id, &awaited);
    if (process < 0) {
        fprintf(stderr, "%s: cannot %s: %s\n", spool->command,
                spool->board == NULL ? "get System V shared memory" : "start a process",
                strerror(errno));
        return false;
    }
    outcome->wait_status = follow(spool, process, &awaited);
    outcome->unrecorded_processes = spool->board->unrecorded_processes;

    if (spool->board->exec_error != 0) {
        const int error = spool->board->exec_error;
        fprintf(stderr, "%s: cannot run %s: %s\n", spool->command, spool->arguments[0],
                error == ENOENT ? "its interpreter or loader is missing" : strerror(error));
    } else if (!spool->has_failed && spool->files[0].programs == 0) {
        fprintf(stderr,
                "%s: nothing was recorded: %s did not load the library. It failed to start, or it "
                "or its interpreter is static or privileged\n",
                spool->command, spool->arguments[0]);
    }
    return !spool->has_failed && spool->files[0].programs != 0;
}

void record_end_as(int wait_status)
{
    if (WIFSIGNALED(wait_status)) {
        // The program's core dump is the one to keep.
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, WTERMSIG(wait_status));
        signal(WTERMSIG(wait_status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &only, NULL);
        raise(WTERMSIG(wait_status));
    }
    exit(WEXITSTATUS(wait_status));
}
