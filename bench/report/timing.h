/// Times code on the host. Contenders take turns, so that a noisy spell hits them alike.
#ifndef BENCH_REPORT_TIMING_H
#define BENCH_REPORT_TIMING_H

#include <stddef.h>

typedef void timing_step(void *context);

typedef struct timing_contender {
    timing_step *set_up; ///< Before each run, untimed. May be NULL.
    timing_step *run;
    timing_step *tear_down; ///< After each run, untimed. May be NULL.
    void *context;
    double median_ns; ///< The result: the thread's processor time for one run.
} timing_contender;

/// Runs each contender once to warm up and then `rounds` times, an odd number, and sets its
/// median_ns.
void timing_compare(timing_contender *contenders, size_t count, size_t rounds);

/// Sorts `samples`, and returns the one that has this fraction of the others below it.
double timing_quantile(double *samples, size_t count, double fraction);

#endif
