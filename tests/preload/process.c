#include "preload/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void fail_process(int line, const char *condition)
{
    dprintf(STDERR_FILENO, "line %d: %s\n", line, condition);
    _exit(1);
}

ending run_in_child(void (*work)(void))
{
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL); // cmocka's handler would go on with the tests.
        alarm(100);
        work();
        _exit(0);
    }
    close(ends[1]);
    ending result = {0};
    REQUIRE(waitpid(child, &result.status, 0) == child);
    REQUIRE(fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0); // Another child may have the other end.
    (void)!read(ends[0], result.errors, sizeof result.errors - 1);
    close(ends[0]);
    return result;
}

void assert_child_succeeds(void (*work)(void))
{
    const ending result = run_in_child(work);
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
}

static size_t statm_field(unsigned number)
{
    char text[128] = {0};
    const int file = open("/proc/self/statm", O_RDONLY);
    REQUIRE(read(file, text, sizeof text - 1) > 0);
    close(file);
    char *at = text;
    size_t pages = 0;
    for (unsigned i = 0; i <= number; i++) {
        pages = strtoul(at, &at, 10);
    }
    return pages * (size_t)getpagesize();
}

size_t resident_bytes(void)
{
    return statm_field(1);
}

size_t mapped_bytes(void)
{
    return statm_field(0);
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

void *join_thread(pthread_t thread)
{
    void *result = NULL;
    REQUIRE(pthread_join(thread, &result) == 0);
    return result;
}

void *make_sealed(size_t bytes)
{
    uint32_t *const block = malloc(bytes);
    REQUIRE(block != NULL);
    block[0] = (uint32_t)bytes;
    block[bytes / 4 - 1] = (uint32_t)(uintptr_t)block;
    return block;
}

void free_sealed(void *block)
{
    const uint32_t *const words = block;
    REQUIRE(block == NULL || words[words[0] / 4 - 1] == (uint32_t)(uintptr_t)block);
    free(block);
}
