#include "firmware/player.h"

#include "support/support.h"

#include <sys/param.h>

enum {
    /// The most that an adapter may add to the heap's call, with its lock.
    BAR_ADAPTER_CYCLES = 30,
    ALIGNMENT = 32,
    ANY_REENT = CORE_RAM, ///< Never read: only a failure looks at it.
};

player open_player(const image *program, const interface *calls, const trace_log *trace)
{
    player self = {
        .core = core_open(program, ADAPTER_HEAP_BYTES, CORE_METERED),
        .form = calls->form,
        .first_argument = calls->takes_reent ? ANY_REENT : 0,
        .blocks = must_calloc(trace->slot_count, sizeof(uint32_t)),
    };
    for (size_t kind = 0; kind < COUNT_OF(self.functions); kind++) {
        self.functions[kind] = image_function(program, calls->names[kind]);
    }
    return self;
}

void close_player(player *self)
{
    core_close(self->core);
    free(self->blocks);
}

cost play(player *self, trace_event event)
{
    core_arguments arguments = {{self->first_argument}};
    uint32_t *next = &arguments.words[self->first_argument != 0];
    if (event.kind != TRACE_ALLOC) {
        *next++ = self->blocks[event.slot];
    } else if (self->form != BY_BYTES) {
        *next++ = self->form == BY_COUNT_AND_BYTES ? 1 : ALIGNMENT;
    }
    *next = MAX(event.bytes, 1U); // realloc would take 0 to mean free
    const core_result result = core_call(self->core, self->functions[event.kind], arguments);
    if (result.crash != NULL || (event.kind != TRACE_FREE && result.value == 0)) {
        errx(EXIT_BROKEN, "an allocator's call failed: %s",
             result.crash != NULL ? result.crash : "NULL");
    }
    self->blocks[event.slot] = event.kind == TRACE_FREE ? 0 : result.value;
    return result.cost;
}

/// The most cycles that each of `calls` adds, by trace_kind. A realloc that moves its block takes
/// the lock more than once, and is counted apart.
typedef struct overheads {
    uint64_t of[TRACE_KINDS];
    uint64_t of_moving;
} overheads;

/// Replays `trace` through the adapter and on a bare heap in step, so that each pair of calls does
/// the same work.
static void find_overheads(overheads *most, adapter subject, const interface *calls,
                           const trace_log *trace)
{
    static const char *const heap_allocs[] = {
        [BY_BYTES] = "allot_heap_alloc",
        [BY_COUNT_AND_BYTES] = "allot_heap_calloc",
        [BY_ALIGNMENT_AND_BYTES] = "allot_heap_aligned_alloc",
    };
    const interface heap_calls = {
        NAMES(heap_allocs[calls->form], "allot_heap_realloc", "allot_heap_free"), calls->form,
        false};
    image *const bare = image_load("bare-heap");
    image *const adapted = image_load(subject.image_name);
    player heap = open_player(bare, &heap_calls, trace);
    heap.first_argument = core_call_named(heap.core, "allot_heap_init",
                                          (core_arguments){{CORE_RAM, ADAPTER_HEAP_BYTES}})
                              .value;
    player front = open_player(adapted, calls, trace);
    subject.open_heap(front.core);

    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        const uint32_t before = heap.blocks[event.slot];
        const uint64_t own_cycles = play(&heap, event).cycles;
        const uint64_t cycles = play(&front, event).cycles;
        if (front.blocks[event.slot] != heap.blocks[event.slot]) {
            errx(EXIT_BROKEN, "%s: the adapter's heap and the bare one differ", trace->name);
        }
        const bool moved = event.kind == TRACE_REALLOC && heap.blocks[event.slot] != before;
        uint64_t *const record = moved ? &most->of_moving : &most->of[event.kind];
        *record = MAX(*record, cycles - MIN(cycles, own_cycles));
    }
    close_player(&heap);
    close_player(&front);
    image_free(bare);
    image_free(adapted);
}

static void add_overhead(report *out, const char *name, const char *when, uint64_t cycles)
{
    report_case(out, (report_figure){UNIT_CYCLES, (double)cycles, BAR_ADAPTER_CYCLES, 0},
                "%s%s adds at most", name, when);
}

void report_overheads(report *out, adapter subject, const interface *calls,
                      const char *const labels[TRACE_KINDS], const trace_list *traces)
{
    overheads most = {.of_moving = 0};
    for (size_t i = 0; i < traces->count; i++) {
        find_overheads(&most, subject, calls, &traces->each[i].log);
    }
    for (size_t kind = 0; kind < TRACE_KINDS; kind++) {
        if (labels[kind] != NULL && kind == TRACE_REALLOC) {
            add_overhead(out, labels[kind], " in place", most.of[kind]);
            add_overhead(out, labels[kind], " that moves", most.of_moving);
        } else if (labels[kind] != NULL) {
            add_overhead(out, labels[kind], "", most.of[kind]);
        }
    }
}
