/// Comes before any other header.
#ifndef ALLOT_WRAP_SETTINGS_H
#define ALLOT_WRAP_SETTINGS_H

#include "adapters/system/optimise.h"

#ifndef __GNUC__
#error "linker wrapping needs GNU C"
#endif

#ifndef ALLOT_DEFAULT_PORT
#define ALLOT_DEFAULT_PORT ALLOT_PORT_NATIVE
#endif

// This copy of the recorder has a lock, so it must neither clash with that in allot.c, which may
// have none, nor give way to it.
#define allot_recorder_init allot_wrap_recorder_init
#define allot_recorder_configure allot_wrap_recorder_configure
#define allot_recorder_note_alloc allot_wrap_recorder_note_alloc
#define allot_recorder_note_aligned_alloc allot_wrap_recorder_note_aligned_alloc
#define allot_recorder_note_free allot_wrap_recorder_note_free
#define allot_recorder_note_realloc allot_wrap_recorder_note_realloc
#define allot_recorder_now allot_wrap_recorder_now
#define allot_recorder_drain allot_wrap_recorder_drain
#define allot_recorder_flush allot_wrap_recorder_flush
#define allot_recorder_read allot_wrap_recorder_read
#define allot_recorder_lost allot_wrap_recorder_lost
#define allot_recorder_send_closed allot_wrap_recorder_send_closed

#include <allot/config.h>

/// The size of the ring.
#ifndef ALLOT_WRAP_PAGES
#define ALLOT_WRAP_PAGES 8
#endif

/// The most stack that an allocator's function takes before it calls another that is wrapped.
#ifndef ALLOT_WRAP_NESTING_BYTES
#define ALLOT_WRAP_NESTING_BYTES 256
#endif

#endif
