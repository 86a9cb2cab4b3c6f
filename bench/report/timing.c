#include "report/timing.h"

#include "support/support.h"

static double time_once(const timing_contender *contender)
{
    if (contender->set_up != NULL) {
        contender->set_up(contender->context);
    }
    const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    contender->run(contender->context);
    const double elapsed = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    if (contender->tear_down != NULL) {
        contender->tear_down(contender->context);
    }
    return elapsed;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double timing_quantile(double *samples, size_t count, double fraction)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(size_t)(fraction * (double)(count - 1))];
}

void timing_compare(timing_contender *contenders, size_t count, size_t rounds)
{
    double *samples = must_calloc(count * rounds, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        time_once(&contenders[i]);
    }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            samples[i * rounds + round] = time_once(&contenders[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        contenders[i].median_ns = timing_quantile(&samples[i * rounds], rounds, 0.5);
    }
    free(samples);
}
