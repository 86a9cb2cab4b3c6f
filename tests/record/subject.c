// usage: recorded DEED
// A program to record. Its own blocks have sizes from 1,000 to 1,019, which the C library's do not.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void churn(size_t bytes, int rounds)
{
    for (int i = 0; i < rounds; i++) {
        free(malloc(bytes));
    }
}

static void call_the_family(void)
{
    void *blocks[8] = {malloc(1000),           calloc(7, 143), memalign(64, 1002),
                       aligned_alloc(4, 1004), valloc(1005),   realloc(NULL, 1006)};
    if (posix_memalign(&blocks[6], 128, 1007) != 0 || posix_memalign(&blocks[7], 3, 1008) == 0) {
        abort();
    }
    void *const grown = reallocarray(blocks[0], 1, 1009);
    blocks[0] = grown;
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): glibc frees
    void *const nothing = realloc(blocks[1], 0);
    blocks[1] = nothing;
    for (size_t i = 0; i < 8; i++) {
        free(blocks[i]);
    }
}

/// Blocks pass between threads, whose arenas then reuse them at once.
static void *exchange_blocks(void *shared)
{
    for (int i = 0; i < 20000; i++) {
        void *block = __atomic_exchange_n((void **)shared, malloc(1000), __ATOMIC_ACQ_REL);
        void *const grown = realloc(block, 1019);
        free(grown); // NOLINT(clang-analyzer-unix.Malloc): a failure would show in the counts
    }
    return NULL;
}

static void run_threads(void)
{
    void *shared = malloc(1000);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, exchange_blocks, &shared);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    free(shared);
}

static void fork_and_exec(char *self)
{
    churn(1001, 10);
    if (fork() == 0) {
        churn(1002, 500);
        _exit(0);
    }
    wait(NULL);
    churn(1001, 10);
    execl(self, self, "exit", NULL);
}

/// Enough to fill the queue, so that it has to wait for the tool, and wake it.
static void show_surroundings(void)
{
    const int first_errno = errno;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    const int lowest_free = open("/dev/null", O_RDONLY);
    const int second_free = open("/dev/null", O_RDONLY);
    errno = EDOM;
    churn(1001, 200000);
    printf("%d %d %d %d %d\n", first_errno, errno, lowest_free, second_free,
           sigismember(&blocked, SIGINT));
    fputs("to standard error\n", stderr);
}

int main(int argc, char **argv)
{
    const char *deed = argv[argc - 1];
    if (strcmp(deed, "family") == 0) {
        call_the_family();
    } else if (strcmp(deed, "threads") == 0) {
        run_threads();
    } else if (strcmp(deed, "fork") == 0) {
        fork_and_exec(argv[0]);
    } else if (strcmp(deed, "surroundings") == 0) {
        show_surroundings();
    } else if (strcmp(deed, "orphan") == 0) {
        kill(getppid(), SIGKILL);
        churn(1001, 200000);
        puts("went on");
    } else {
        closefrom(0);
        churn(1003, 100);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        const int signal = (int)strtol(deed, NULL, 10);
        if (signal != 0) {
            raise(signal);
        }
        _exit(7);
    }
    return 0;
}
