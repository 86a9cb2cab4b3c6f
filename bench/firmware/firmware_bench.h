/// The parts of the firmware benchmark. Each has a file, and adds its own tables.
#ifndef BENCH_FIRMWARE_FIRMWARE_BENCH_H
#define BENCH_FIRMWARE_FIRMWARE_BENCH_H

#include "parts/parts.h"

/// The most that an adapter may add to the heap's call, with its lock, in modelled cycles.
#define BAR_ADAPTER_CYCLES 30

bench_part report_ports;

/// It comes after report_ports: glibc cuts corners in a mutex until a thread has started.
bench_part report_posix_lock;

bench_part report_libc;
bench_part report_freertos;

#endif
