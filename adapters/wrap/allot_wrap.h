/// The recorder of allot_wrap.c, which the linker puts in front of any allocator: see
/// docs/recorder.md. It starts by itself at the first event, even before main, and always has a
/// lock.
///
/// The first five are as the allot_recorder functions of the same name.
#ifndef ALLOT_WRAP_H
#define ALLOT_WRAP_H

#include <allot/recorder.h>

ALLOT_BEGIN_DECLARATIONS

void allot_wrap_configure(const allot_recorder_options *options);
bool allot_wrap_flush(void);
bool allot_wrap_drain(allot_recorder_write *write, void *context);
size_t allot_wrap_read(void *buffer, size_t capacity);
uint32_t allot_wrap_lost(void);

/// Any number that differs between tasks, by which a task's call is told from one that an allocator
/// makes for another. The default knows FreeRTOS; define it for another kernel.
uintptr_t allot_wrap_current_task(void);

ALLOT_END_DECLARATIONS

#endif
