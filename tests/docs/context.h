/// The reader's own program: the names that the manual's fragments use without declaring them.
/// Nothing of Allot's belongs here, or a page could call what does not exist.
#ifndef ALLOT_TESTS_DOCS_CONTEXT_H
#define ALLOT_TESTS_DOCS_CONTEXT_H

#ifdef PAGE_leaks
#define ALLOT_CHECKS 2
#endif

#include "FreeRTOS.h"
#include "allot.h"
#include "allot_freertos.h"
#include "sensors.h"
#include "task.h"

#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

// What the stand-in for FreeRTOS lacks.
struct tskTaskControlBlock;
BaseType_t xPortIsInsideInterrupt(void);
void *pvTaskGetThreadLocalStoragePointer(struct tskTaskControlBlock *task, BaseType_t index);
void vTaskSetThreadLocalStoragePointer(struct tskTaskControlBlock *task, BaseType_t index,
                                       void *value);

// Memory, and what an earlier block of the page made.
#define SDRAM_BYTES 0x800000U
extern unsigned char memory[32768], dtcm[1024], sram2[1024], sdram[];
extern size_t sdram_bytes;
#ifdef PAGE_leaks
extern allot_allocator heap;
extern allot_leak_group groups[8];
#else
extern allot_heap *heap;
#endif
extern allot_slab *slab;
extern allot_store *store;
extern allot_txn txn;
extern uint32_t check, word;

typedef struct message {
    uint32_t id;
} message;
typedef struct session {
    uint32_t id;
} session;
typedef struct timer {
    uint32_t due;
} timer;

void open_session(void *object, void *context);
void close_session(void *object, void *context);
void send(message *out);
message *receive(void);
extern void *finished_buffer;
void send_to_radio(void *packet);
void send_to_log(void *packet);
size_t uart_send(const void *bytes, size_t count);
uint32_t read_milliseconds(void);

bool wants_more(void);
bool load_configuration(void);
void handle_request(void);
void run_radio(void);

__attribute__((format(printf, 1, 2))) void log_error(const char *format, ...);
void log_and_reset(const void *damage, const void *culprit);
void *reset_system(void);
void warn_the_operator(void);

#endif
