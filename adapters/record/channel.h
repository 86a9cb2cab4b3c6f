/// The memory that `allot record` shares with the processes that it records.
///
/// Each program that a process runs claims a channel: a recorder, and a queue that its write
/// function fills and the tool empties. What is still in the recorder when the program ends, by
/// whatever means, the tool takes from there. It is System V memory, which needs no file
/// descriptor.
#ifndef ALLOT_RECORD_CHANNEL_H
#define ALLOT_RECORD_CHANNEL_H

#include <allot/recorder.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/types.h>

/// Holds the ID of the memory.
#define RECORD_VARIABLE "ALLOT_RECORD"

/// Asks the tool to empty the queues. Any other process would ignore it.
#define RECORD_WAKE_SIGNAL SIGURG

enum {
    RECORD_QUEUE_BYTES = 1 << 20,
    RECORD_NAME_BYTES = 64,
};

typedef enum record_channel_state {
    CHANNEL_VACANT,
    CHANNEL_CLAIMED, ///< Being set up, or in the tool's hands.
    CHANNEL_OPEN,    ///< Set up, and new to the tool.
} record_channel_state;

typedef struct record_channel {
    _Atomic record_channel_state state;
    pid_t process;
    uint32_t serial; ///< Channels are numbered as they open, which orders a process's programs.
    char name[RECORD_NAME_BYTES];
    uint32_t recorder[ALLOT_RECORDER_BYTES(2) / 4U];
    /// Counts of bytes, which wrap. Each passes whole chunks only.
    _Atomic uint32_t written;
    _Atomic uint32_t taken;
    uint8_t queue[RECORD_QUEUE_BYTES];
} record_channel;

typedef struct record_board {
    /// Robust, and held by the tool for as long as it listens: to get it is to know that it is
    /// gone.
    pthread_mutex_t listening;
    pid_t tool;
    pid_t first_process;
    int exec_error; ///< Why the first process could not become the program.
    bool records_children;
    bool records_time;
    _Atomic uint32_t serials;
    _Atomic uint32_t unrecorded_processes;
    uint32_t channel_count;
    record_channel channels[];
} record_board;

#endif
