/// The parts of the firmware benchmark. Each has a file, and adds its own tables.
#ifndef BENCH_FIRMWARE_FIRMWARE_BENCH_H
#define BENCH_FIRMWARE_FIRMWARE_BENCH_H

#include "parts/parts.h"

bench_part report_ports;

/// It comes after report_ports: glibc cuts corners in a mutex until a thread has started.
bench_part report_posix_lock;

bench_part report_libc;
bench_part report_freertos;

#endif
