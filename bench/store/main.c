/// `make bench-store`: the object store beside SQLite and LMDB, and its size on a Cortex-M4.
#include "store_bench.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>

enum {
    ENGINE_COUNT = 3,
    BATCH_ROWS = 1000,
    MOST_OPERATIONS = 100000,
    MOST_SCANS = 10000,
};

static const engine *const engines[ENGINE_COUNT] = {&allot_engine, &sqlite_engine, &lmdb_engine};

typedef struct workload {
    uint32_t records;
    uint32_t batch_rows;
    bool is_rising;
    row *rows[OPERATION_COUNT]; ///< The same records, in an order for each operation.
} workload;

typedef struct outcome {
    double ns[OPERATION_COUNT];
    uint64_t sums[OPERATION_COUNT];
} outcome;

/// One to one, and with no pattern that an index could exploit.
static uint32_t scramble(uint32_t number)
{
    number = (number ^ number >> 16) * 0x45D9F3BU;
    number = (number ^ number >> 16) * 0x45D9F3BU;
    return number ^ number >> 16;
}

static void order_rows(workload *load, seeded_random *random)
{
    for (size_t what = 0; what < OPERATION_COUNT; what++) {
        row *const rows = load->rows[what];
        for (uint32_t i = 0; i < load->records; i++) {
            const uint32_t place = load->is_rising ? i : random_below(random, i + 1);
            rows[i] = rows[place];
            rows[place] = (row){load->is_rising ? i : scramble(i), i};
        }
    }
}

static uint64_t run_rows(const engine *subject, operation what, batch work, uint32_t count)
{
    uint64_t sum = 0;
    for (const row *const end = work.rows + count; work.rows < end; work.rows += work.count) {
        sum += subject->run(what, &work);
    }
    return sum;
}

/// Fills the engine, and keeps each operation's least time. Of a large store's inserts only the
/// last are timed, and of its other operations the first.
static void run_round(const engine *subject, const workload *load, outcome *result)
{
    for (operation what = 0; what < OPERATION_COUNT; what++) {
        const uint32_t most =
            what == SCAN_KEYS || what == SCAN_RECORDS ? MOST_SCANS : MOST_OPERATIONS;
        const uint32_t count = load->records < most ? load->records : most;
        const uint32_t untimed = what == INSERT ? load->records - count : 0;
        batch work = {load->rows[what], BATCH_ROWS, load->records, load->is_rising};
        result->sums[what] += run_rows(subject, what, work, untimed);
        work.rows += untimed;
        work.count = load->batch_rows;
        const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        result->sums[what] += run_rows(subject, what, work, count);
        const double ns = (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start) / count;
        result->ns[what] = result->ns[what] == 0 ? ns : fmin(ns, result->ns[what]);
    }
}

static void report_workload(report *out, const workload *load, const outcome *results)
{
    static const char *const names[OPERATION_COUNT] = {
        "insert", "find", "scan 100 keys", "scan 100 records", "update", "update the key", "delete",
    };
    for (size_t what = 0; what < OPERATION_COUNT; what++) {
        if (results[0].sums[what] != results[1].sums[what] ||
            results[0].sums[what] != results[2].sums[what]) {
            errx(EXIT_BROKEN, "the engines disagree on: %s", names[what]);
        }
        const report_figure figure = {
            .unit = "ns",
            .allot = results[0].ns[what],
            .bar = fmin(results[1].ns[what] / 5, results[2].ns[what] / 2),
            .decimals = 1,
        };
        report_case(out, figure, "%s, %s, %s, %u records", names[what],
                    load->is_rising ? "rising" : "random",
                    load->batch_rows == 1 ? "single" : "batched", load->records);
        for (size_t i = 1; i < ENGINE_COUNT; i++) {
            report_peer(out, engines[i]->name, results[i].ns[what]);
        }
    }
}

/// The engines take turns, each round with the rows in a new order. Only a small store ends a
/// round empty, and can have another.
static void measure(report *out, workload load, uint32_t rounds)
{
    seeded_random random = {1};
    outcome results[ENGINE_COUNT] = {0};
    for (size_t what = 0; what < OPERATION_COUNT; what++) {
        load.rows[what] = must_calloc(load.records, sizeof(row));
    }
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        engines[i]->open(load.records, load.batch_rows);
    }
    for (uint32_t round = 0; round < rounds; round++) {
        order_rows(&load, &random);
        for (size_t i = 0; i < ENGINE_COUNT; i++) {
            run_round(engines[i], &load, &results[i]);
        }
    }
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        engines[i]->close();
    }
    report_workload(out, &load, results);
    for (size_t what = 0; what < OPERATION_COUNT; what++) {
        free(load.rows[what]);
    }
}

static void measure_size(report *out, uint32_t records, uint32_t rounds)
{
    char title[128];
    snprintf(title, sizeof title, "%u records. The bar is a fifth of SQLite and half of LMDB",
             records);
    report_begin_table(out, title, NULL);
    for (uint32_t form = 0; form < 4; form++) {
        const workload load = {
            .records = records,
            .batch_rows = form % 2 == 0 ? 1 : BATCH_ROWS,
            .is_rising = form < 2,
        };
        measure(out, load, rounds);
    }
    report_end_table(out);
}

int main(void)
{
    report *const out = report_open("store");
    measure_footprint(out);
    measure_size(out, 1000, 30);
    measure_size(out, 1000000, 1);
    return report_close(out);
}
