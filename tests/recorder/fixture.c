#include "fixture.h"

#include <stdio.h>
#include <string.h>

wire sent;
told_event told[MAX_TOLD];
size_t told_count;
uint64_t ticks;
_Thread_local uint8_t running_owner;

allot_owner allot_current_owner(void)
{
    return (allot_owner){running_owner};
}

size_t write_to_wire(void *context, const void *bytes, size_t count)
{
    (void)context;
    const size_t taken = count < sent.takes_at_once ? count : sent.takes_at_once;
    assert_in_range(taken, 0, WIRE_BYTES - sent.count);
    memcpy(sent.bytes + sent.count, bytes, taken);
    sent.count += taken;
    return taken;
}

uint32_t read_ticks(void)
{
    return (uint32_t)ticks;
}

allot_recorder *start_recorder(size_t pages, allot_recorder_write *write)
{
    sent.count = 0;
    sent.takes_at_once = SIZE_MAX;
    told_count = 0;
    ticks = 0;
    running_owner = 0;
    const size_t bytes = ALLOT_RECORDER_BYTES(pages);
    allot_recorder *recorder = allot_recorder_init(fenced_memory(bytes), bytes);
    assert_non_null(recorder);
    allot_recorder_configure(recorder,
                             &(allot_recorder_options){.write = write, .clock = read_ticks});
    return recorder;
}

void *address(uintptr_t value)
{
    return (void *)value; // NOLINT(performance-no-int-to-ptr): only noted, never followed
}

static void tell(allot_recorder *recorder, told_event event, uintptr_t old_block)
{
    event.detail.time = ticks;
    event.detail.owner = running_owner;
    assert_in_range(told_count, 0, MAX_TOLD - 1);
    told[told_count++] = event;

    const allot_site site = {(uintptr_t)event.detail.site};
    const void *block = address(event.address);
    if (event.kind == TRACE_FREE) {
        allot_recorder_note_free(recorder, block, site);
    } else {
        const allot_recorder_realloc call = {old_block, event.detail.alignment, event.bytes, site,
                                             allot_recorder_now(recorder)};
        allot_recorder_note_realloc(recorder, &call, block);
    }
}

/// Mostly close together, but also at the edge of a short event's reach, across the wrap of the low
/// half, and far away. Never 0, and with `tag` in bits 2 to 9.
static uintptr_t random_place(uint32_t *seed, uint32_t tag)
{
    static const uint64_t areas[] = {0x20000400,  0x20100000,     0x20100400,        0xFFFFFC00,
                                     0x100000400, 0x7F0020000400, UINT64_MAX - 0x3FF};
    const size_t area = random_below(seed, 4) != 0 ? 0 : random_below(seed, COUNT_OF(areas));
    return (uintptr_t)(areas[area] + (uint64_t)tag * 4U + (random_below(seed, 30) == 0));
}

void tell_random(allot_recorder *recorder, uint32_t seed, size_t count)
{
    told_event live[128] = {0};
    for (size_t i = 0; i < count; i++) {
        ticks += random_below(&seed, 3) == 0 ? 0 : random_size(&seed, 28);
        running_owner = (uint8_t)random_below(&seed, 256);
        const uint32_t slot = random_below(&seed, COUNT_OF(live));
        const uintptr_t old_block = live[slot].address;
        told_event event = {.kind = TRACE_FREE, .address = old_block, .bytes = live[slot].bytes};
        if (old_block == 0 || random_below(&seed, 3) == 0) {
            event.kind = old_block == 0 ? TRACE_ALLOC : TRACE_REALLOC;
            event.address = random_place(&seed, slot);
            event.bytes = (uint32_t)random_size(&seed, 18);
            event.detail.alignment =
                random_below(&seed, 9) == 0 ? 1U << random_below(&seed, 32) : 0;
        }
        event.detail.site = random_place(&seed, random_below(&seed, 256));
        tell(recorder, event, old_block);
        live[slot] = event.kind == TRACE_FREE ? (told_event){0} : event;
    }
}

void tell_numbered(allot_recorder *recorder, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tell(recorder,
             (told_event){.kind = TRACE_ALLOC,
                          .address = 0x20000000 + told_count * 8,
                          .bytes = (uint32_t)told_count,
                          .detail.site = told_count % 23 == 22 ? 0x20000001 : 0x8001},
             0);
    }
}

bool try_to_read(const void *bytes, size_t count, trace_log *trace, trace_error *error)
{
    static char path[32];
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fflush(file), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    const bool read = trace_read(path, trace, error);
    fclose(file);
    return read;
}

trace_log read_bytes(const void *bytes, size_t count)
{
    trace_log trace;
    trace_error error;
    if (!try_to_read(bytes, count, &trace, &error)) {
        fail_msg("%s", error.cause);
    }
    return trace;
}

trace_log read_back(allot_recorder *recorder)
{
    assert_true(allot_recorder_drain(recorder, write_to_wire, NULL));
    return read_bytes(sent.bytes, sent.count);
}

static void assert_event(const trace_log *trace, size_t index, const told_event *expected)
{
    const trace_detail detail = trace_detail_of(trace, index);
    assert_int_equal(trace->events[index].kind, expected->kind);
    assert_int_equal(trace->events[index].bytes, expected->bytes);
    assert_int_equal(trace->origins[index].id, expected->address);
    assert_int_equal(detail.site, expected->detail.site);
    assert_int_equal(detail.time, expected->detail.time);
    assert_int_equal(detail.alignment, expected->detail.alignment);
    assert_int_equal(detail.owner, expected->detail.owner);
}

void assert_as_told(trace_log trace)
{
    assert_int_equal(trace.event_count, told_count);
    for (size_t i = 0; i < told_count; i++) {
        assert_event(&trace, i, &told[i]);
    }
    assert_int_equal(caveats_in(&trace), trace.caveats[TRACE_CHATTER_LINES].count);
    trace_release(&trace);
}

void assert_some_numbered(const trace_log *trace)
{
    size_t next = 0;
    for (size_t i = 0; i < trace->event_count; i++) {
        assert_in_range(trace->events[i].bytes, next, told_count - 1);
        next = trace->events[i].bytes;
        assert_event(trace, i, &told[next++]);
    }
}

uint64_t caveats_in(const trace_log *trace)
{
    uint64_t count = 0;
    for (size_t kind = 0; kind < TRACE_CAVEAT_KINDS; kind++) {
        count += trace->caveats[kind].count;
    }
    return count;
}
