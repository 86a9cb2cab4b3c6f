#include "support/process.h"

#include "support/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t must_fork(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) {
        err(EXIT_BROKEN, "cannot start a process");
    }
    return child;
}

void drop_output(int descriptor)
{
    const int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0 || dup2(nowhere, descriptor) < 0) {
        err(EXIT_BROKEN, "/dev/null");
    }
    close(nowhere);
}

_Noreturn void must_exec(const char *const *command)
{
    // execvp does not write to its arguments, but its signature does not say so.
    char *const *arguments = NULL;
    memcpy(&arguments, &command, sizeof arguments);
    execvp(command[0], arguments);
    err(EXIT_BROKEN, "%s", command[0]);
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

process_cost must_await(pid_t child, int worst_status, const char *what)
{
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || !WIFEXITED(status) ||
        WEXITSTATUS(status) > worst_status) {
        errx(EXIT_BROKEN, "%s failed", what);
    }
    return (process_cost){seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                          (double)usage.ru_maxrss / 1024};
}
