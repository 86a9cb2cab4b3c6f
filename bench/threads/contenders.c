#include "threads/contenders.h"

#include "report/timing.h"
#include "support/process.h"
#include "support/support.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_ROUNDS = 255,
    MOST_SETTINGS = 4,
};

const char *const contender_names[CONTENDERS] = {"allot", "glibc", "mimalloc", "jemalloc",
                                                 "tcmalloc"};

static const char *libraries[CONTENDERS] = {
    [GLIBC] = "libc.so.6",
    [MIMALLOC] = "libmimalloc.so.2",
    [JEMALLOC] = "libjemalloc.so.2",
    [TCMALLOC] = "libtcmalloc_minimal.so.4",
};

/// Nothing goes back to the system, and pages are huge where the allocator can ask for that.
static const struct {
    const char *name;
    const char *value;
} keeping[CONTENDERS][MOST_SETTINGS] = {
    [ALLOT] = {{"ALLOT_RESERVE", "512M"}},
    [GLIBC] = {{"GLIBC_TUNABLES", "glibc.malloc.trim_threshold=4000000000:glibc.malloc.mmap_max=0:"
                                  "glibc.malloc.top_pad=67108864:glibc.malloc.hugetlb=1"}},
    [MIMALLOC] = {{"MIMALLOC_ALLOW_DECOMMIT", "0"},
                  {"MIMALLOC_EAGER_COMMIT_DELAY", "0"},
                  {"MIMALLOC_RESERVE_OS_MEMORY", "1GiB"},
                  {"MIMALLOC_LARGE_OS_PAGES", "1"}},
    [JEMALLOC] = {{"MALLOC_CONF",
                   "dirty_decay_ms:-1,muzzy_decay_ms:-1,thp:always,metadata_thp:always"}},
    [TCMALLOC] = {{"TCMALLOC_RELEASE_RATE", "0"}},
};

typedef struct run {
    char output[256]; ///< Its start.
    uint64_t output_hash;
    process_cost cost;
} run;

static _Noreturn void become(const char *const *command, contender who, tuning settings)
{
    const bool keeps = settings == ALL_KEEP_MEMORY || (settings == ALLOT_REAL_TIME && who == ALLOT);
    for (size_t i = 0; i < MOST_SETTINGS && keeping[who][i].name != NULL; i++) {
        (void)(keeps ? setenv(keeping[who][i].name, keeping[who][i].value, 1)
                     : unsetenv(keeping[who][i].name));
    }
    (void)(who == GLIBC ? unsetenv("LD_PRELOAD") : setenv("LD_PRELOAD", libraries[who], 1));
    must_exec(command);
}

static run run_once(const char *const *command, contender who, tuning settings)
{
    int ends[2];
    if (pipe(ends) != 0) {
        err(EXIT_BROKEN, "cannot run %s", command[0]);
    }
    const pid_t child = must_fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        become(command, who, settings);
    }
    close(ends[1]);
    FILE *const output = fdopen(ends[0], "r");
    if (output == NULL) {
        err(EXIT_BROKEN, "cannot read from %s", command[0]);
    }
    run result = {.output_hash = 0};
    size_t length = 0;
    for (int byte = 0; (byte = getc(output)) != EOF; length++) {
        result.output_hash = (result.output_hash + (unsigned)byte + 1U) * 0x9E3779B97F4A7C15U;
        if (length < sizeof result.output - 1U) {
            result.output[length] = (char)byte;
        }
    }
    fclose(output);
    char what[256];
    snprintf(what, sizeof what, "%s with %s", command[0], contender_names[who]);
    result.cost = must_await(child, 0, what);
    return result;
}

void contenders_prepare(const char *allot_library, const char *workload)
{
    libraries[ALLOT] = allot_library;
    for (contender who = 0; who < CONTENDERS; who++) {
        const run asked = run_once((const char *[]){workload, "provider", NULL}, who, AS_INSTALLED);
        if (strstr(asked.output, libraries[who]) == NULL) {
            errx(EXIT_BROKEN, "malloc does not come from %s", libraries[who]);
        }
    }
}

contest contenders_run(const char *const *command, tuning settings, size_t rounds)
{
    static double printed[CONTENDERS][MOST_ROUNDS];
    static double milliseconds[CONTENDERS][MOST_ROUNDS];
    static double peak_mib[CONTENDERS][MOST_ROUNDS];
    contest result = {.different_outputs = 0};
    uint64_t first_hash = 0;
    for (size_t turn = 0; turn < rounds * CONTENDERS; turn++) {
        // Each round starts with another, so that none always follows the same one.
        const size_t round = turn / CONTENDERS;
        const contender who = (contender)((turn + round) % CONTENDERS);
        const run once = run_once(command, who, settings);
        printed[who][round] = strtod(once.output, NULL);
        milliseconds[who][round] = once.cost.seconds * 1e3;
        peak_mib[who][round] = once.cost.peak_mib;
        first_hash = turn == 0 ? once.output_hash : first_hash;
        result.different_outputs += once.output_hash != first_hash ? 1U : 0U;
    }
    for (contender who = 0; who < CONTENDERS; who++) {
        result.printed[who] = timing_quantile(printed[who], rounds, 0.5);
        result.milliseconds[who] = timing_quantile(milliseconds[who], rounds, 0.5);
        result.peak_mib[who] = timing_quantile(peak_mib[who], rounds, 0.5);
    }
    return result;
}
