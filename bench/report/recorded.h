/// The figures in bench/peers.tsv, of peers that no package provides.
#ifndef BENCH_REPORT_RECORDED_H
#define BENCH_REPORT_RECORDED_H

#include "emulator/measure.h"
#include "trace/trace.h"

/// For report_begin_table.
#define RECORDED_LABEL "recorded 2027-01-02"

enum {
    MAX_RECORDED_PEERS = 16
};

typedef struct recorded_peer {
    char name[32];
    trace_figures figures;
} recorded_peer;

typedef struct recorded_peers {
    size_t count;
    recorded_peer each[MAX_RECORDED_PEERS];
} recorded_peers;

/// The peers that were recorded on a trace with this one's file name and peak, in the file's order.
recorded_peers recorded_peers_on(const trace_log *trace);

/// One peer's figures: NAN throughout if it was not recorded on `trace`, or did not complete it.
trace_figures recorded_figures(const char *peer_name, const trace_log *trace);

#endif
