/// Any text trace, mtrace log, recording or dump of a recorder gives a trace that keeps the
/// promises of trace.h, or an error that is safe to print. One reader takes them all, so one fuzzer
/// does.
#include "target.h"
#include "trace/chunk.h"
#include "trace/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void require_printable(const char *text)
{
    for (; *text != '\0'; text++) {
        require(*text >= ' ' && *text <= '~');
    }
}

/// Mends each whole chunk's checksum, which would otherwise keep every change from the decoder.
static void seal_chunks(uint8_t *bytes, size_t size)
{
    uint32_t chunk[CHUNK_BODY + CHUNK_MAX_BODY_WORDS] = {0};
    for (size_t at = 0; at + sizeof(uint32_t[CHUNK_BODY]) <= size; at++) {
        if (bytes[at] != CHUNK_FIRST_BYTE) {
            continue;
        }
        memcpy(chunk, bytes + at, size - at < sizeof chunk ? size - at : sizeof chunk);
        if (chunk[CHUNK_MAGIC] == chunk_magic() && chunk_bytes(chunk) <= size - at) {
            chunk_seal(chunk);
            memcpy(bytes + at, chunk, chunk_bytes(chunk));
        }
    }
}

typedef struct slot {
    bool is_live;
    uint32_t bytes;
} slot;

static void require_replayable(const trace_log *trace)
{
    require(trace->event_count != 0 && trace->slot_count != 0);
    slot *const slots = calloc(trace->slot_count, sizeof *slots);
    require(slots != NULL);
    uint64_t live_bytes = 0;
    uint64_t peak_bytes = 0;
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        require(event.slot < trace->slot_count);
        slot *const held = &slots[event.slot];
        require(held->is_live == (event.kind != TRACE_ALLOC));
        require(event.kind != TRACE_FREE || event.bytes == held->bytes);
        live_bytes -= held->bytes;
        *held = event.kind == TRACE_FREE ? (slot){false, 0} : (slot){true, event.bytes};
        live_bytes += held->bytes;
        peak_bytes = live_bytes > peak_bytes ? live_bytes : peak_bytes;

        const trace_detail detail = trace_detail_of(trace, i);
        require(trace->origins[i].line != 0 && (detail.alignment & (detail.alignment - 1U)) == 0);
        require_printable(trace_format_site(trace, detail.site).text);
    }
    require(peak_bytes == trace->peak_live_bytes);
    free(slots);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    file = file != NULL ? file : tmpfile();
    uint8_t *const bytes = malloc(size + 1);
    require(file != NULL && bytes != NULL);
    memcpy(bytes, data, size);
    seal_chunks(bytes, size);
    require(pwrite(fileno(file), bytes, size, 0) == (ssize_t)size &&
            ftruncate(fileno(file), (off_t)size) == 0);
    free(bytes);

    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    trace_log trace;
    trace_error error;
    if (trace_read(path, &trace, &error)) {
        require_replayable(&trace);
        trace_release(&trace);
    } else {
        require(error.cause[0] != '\0');
        require_printable(error.cause);
    }
    return 0;
}
