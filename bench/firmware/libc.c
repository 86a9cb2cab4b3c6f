// The libc and C++ adapters on the Cortex-M4 model: what each entry point adds to the unlocked
// heap's own call, and malloc and free beside the allocators that they replace.
#include "firmware/firmware_bench.h"

#include "emulator/core.h"
#include "support/support.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    ALIGNMENT = 32,
    MALLINFO_BYTES = 40,
    ANY_REENT = CORE_RAM, ///< Never read: only a failure looks at it.
};

typedef enum request_form {
    BY_BYTES,
    BY_COUNT_AND_BYTES,
    BY_ALIGNMENT_AND_BYTES,
} request_form;

/// Three functions that can replay a trace.
typedef struct interface {
    const char *names[3]; ///< By trace_kind.
    request_form form;
    bool takes_reent;
} interface;

#define NAMES(alloc, resize, release)                                                              \
    {                                                                                              \
        [TRACE_ALLOC] = (alloc), [TRACE_REALLOC] = (resize), [TRACE_FREE] = (release)              \
    }

static const interface plain = {NAMES("malloc", "realloc", "free"), BY_BYTES, false};

/// A core with a heap, and the blocks that a trace has in it.
typedef struct player {
    core *core;
    uint32_t functions[3];
    request_form form;
    uint32_t first_argument; ///< The heap or the `_reent`, or 0 for functions that take neither.
    uint32_t *blocks;
} player;

static player open_player(const image *program, const interface *calls, const trace_log *trace)
{
    player self = {
        .core = core_open(program, LIBC_HEAP_BYTES, CORE_METERED),
        .form = calls->form,
        .first_argument = calls->takes_reent ? ANY_REENT : 0,
        .blocks = must_calloc(trace->slot_count, sizeof(uint32_t)),
    };
    for (size_t kind = 0; kind < COUNT_OF(self.functions); kind++) {
        self.functions[kind] = image_function(program, calls->names[kind]);
    }
    return self;
}

static void close_player(player *self)
{
    core_close(self->core);
    free(self->blocks);
}

static const core_arguments whole_ram = {{CORE_RAM, LIBC_HEAP_BYTES}};

/// Makes and undoes the first allocation, in which the allocator sets itself up. Returns its cost.
static uint64_t warm_up(core *machine)
{
    core_call_named(machine, "bench_init", whole_ram);
    const core_result first = core_call_named(machine, "malloc", (core_arguments){{1}});
    core_call_named(machine, "free", (core_arguments){{first.value}});
    return first.cost.cycles;
}

/// Returns the call's cycles.
static uint64_t play(player *self, trace_event event)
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
        errx(EXIT_BROKEN, "a libc call failed: %s", result.crash != NULL ? result.crash : "NULL");
    }
    self->blocks[event.slot] = event.kind == TRACE_FREE ? 0 : result.value;
    return result.cost.cycles;
}

/// The most cycles that each of `calls` adds, by trace_kind. A realloc that moves its block takes
/// the lock more than once, and is counted apart.
typedef struct overheads {
    uint64_t of[3];
    uint64_t of_moving;
} overheads;

/// Replays `trace` through the adapter and on a bare heap in step, so that each pair of calls does
/// the same work.
static void find_overheads(overheads *most, const image *adapted, const image *bare,
                           const interface *calls, const trace_log *trace)
{
    static const char *const heap_allocs[] = {
        [BY_BYTES] = "allot_heap_alloc",
        [BY_COUNT_AND_BYTES] = "allot_heap_calloc",
        [BY_ALIGNMENT_AND_BYTES] = "allot_heap_aligned_alloc",
    };
    const interface heap_calls = {
        NAMES(heap_allocs[calls->form], "allot_heap_realloc", "allot_heap_free"), calls->form,
        false};
    player heap = open_player(bare, &heap_calls, trace);
    heap.first_argument = core_call_named(heap.core, "allot_heap_init", whole_ram).value;
    player adapter = open_player(adapted, calls, trace);
    warm_up(adapter.core);

    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        const uint32_t before = heap.blocks[event.slot];
        const uint64_t own_cycles = play(&heap, event);
        const uint64_t cycles = play(&adapter, event);
        if (adapter.blocks[event.slot] != heap.blocks[event.slot]) {
            errx(EXIT_BROKEN, "%s: the adapter's heap and the bare one differ", trace->name);
        }
        const bool moved = event.kind == TRACE_REALLOC && heap.blocks[event.slot] != before;
        uint64_t *const record = moved ? &most->of_moving : &most->of[event.kind];
        *record = MAX(*record, cycles - MIN(cycles, own_cycles));
    }
    close_player(&heap);
    close_player(&adapter);
}

static void add_overhead(report *out, const char *name, const char *when, uint64_t cycles)
{
    report_case(out, (report_figure){"cycles", (double)cycles, BAR_ADAPTER_CYCLES, 0},
                "%s%s adds at most", name, when);
}

static void report_overheads(report *out, const trace_list *traces)
{
    static const struct {
        interface calls;
        const char *labels[3]; ///< NULL for a function that another row has.
    } rows[] = {
        {{NAMES("malloc", "realloc", "free"), BY_BYTES, false}, NAMES("malloc", "realloc", "free")},
        {{NAMES("calloc", "realloc", "free"), BY_COUNT_AND_BYTES, false}, {"calloc"}},
        {{NAMES("aligned_alloc", "realloc", "free"), BY_ALIGNMENT_AND_BYTES, false},
         {"aligned_alloc"}},
        {{NAMES("_malloc_r", "_realloc_r", "_free_r"), BY_BYTES, true},
         NAMES("_malloc_r", "_realloc_r", "_free_r")},
        {{NAMES("_calloc_r", "_realloc_r", "_free_r"), BY_COUNT_AND_BYTES, true}, {"_calloc_r"}},
        {{NAMES("_memalign_r", "_realloc_r", "_free_r"), BY_ALIGNMENT_AND_BYTES, true},
         {"_memalign_r"}},
        {{NAMES("_Znwj", "realloc", "_ZdlPv"), BY_BYTES, false},
         NAMES("operator new", NULL, "operator delete")},
    };
    _Static_assert(TRACE_ALLOC == 0, "a lone label is the allocation's");
    image *const adapted = image_load("libc-allot-newlib");
    image *const bare = image_load("libc-bare-heap");
    report_begin_table(out, "libc and C++ adapters: added to the heap's call, lock included", NULL);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        overheads most = {.of_moving = 0};
        for (size_t i = 0; i < traces->count; i++) {
            find_overheads(&most, adapted, bare, &rows[row].calls, &traces->each[i].log);
        }
        for (size_t kind = 0; kind < COUNT_OF(most.of); kind++) {
            const char *const label = rows[row].labels[kind];
            if (label != NULL && kind == TRACE_REALLOC) {
                add_overhead(out, label, " in place", most.of[kind]);
                add_overhead(out, label, " that moves", most.of_moving);
            } else if (label != NULL) {
                add_overhead(out, label, "", most.of[kind]);
            }
        }
    }
    report_end_table(out);
    image_free(adapted);
    image_free(bare);
}

/// Over all traces, by trace_kind.
typedef struct libc_costs {
    tally of[3];
    tally mallinfo; ///< Halfway through each trace.
    uint64_t first_call_cycles;
} libc_costs;

static cost call_mallinfo(core *machine)
{
    const core_arguments room = {{MALLINFO_BYTES}};
    const core_arguments result = {{core_call_named(machine, "malloc", room).value}};
    const cost spent = core_call_named(machine, "mallinfo", result).cost;
    core_call_named(machine, "free", result);
    return spent;
}

static libc_costs measure_libc(const char *allocator, const char *libc, const trace_list *traces)
{
    char name[64];
    snprintf(name, sizeof name, "libc-%s-%s", allocator, libc);
    image *const program = image_load(name);
    libc_costs costs = {.first_call_cycles = 0};
    for (size_t number = 0; number < traces->count; number++) {
        const trace_log *const trace = &traces->each[number].log;
        player self = open_player(program, &plain, trace);
        costs.first_call_cycles = warm_up(self.core);
        for (size_t i = 0; i < trace->event_count; i++) {
            const trace_event event = trace->events[i];
            tally_add(&costs.of[event.kind], (cost){.cycles = play(&self, event)});
            if (i == trace->event_count / 2) {
                tally_add(&costs.mallinfo, call_mallinfo(self.core));
            }
        }
        close_player(&self);
    }
    image_free(program);
    return costs;
}

static double mean_cycles(tally calls)
{
    return (double)calls.total.cycles / (double)calls.calls;
}

static void compare(report *out, const char *libc, const char *what, double allot, double stock)
{
    report_case(out, (report_figure){"cycles", allot, 0, 0}, "%s: %s", libc, what);
    report_peer(out, "stock", stock);
}

static void report_beside_stock(report *out, const trace_list *traces)
{
    static const char *const libcs[] = {"newlib", "newlib-nano", "picolibc"};
    report_begin_table(out, "libc adapter, with its lock, beside the unlocked stock allocator",
                       NULL);
    for (size_t i = 0; i < COUNT_OF(libcs); i++) {
        const libc_costs allot = measure_libc("allot", libcs[i], traces);
        const libc_costs stock = measure_libc("stock", libcs[i], traces);
        compare(out, libcs[i], "malloc, mean", mean_cycles(allot.of[TRACE_ALLOC]),
                mean_cycles(stock.of[TRACE_ALLOC]));
        compare(out, libcs[i], "malloc, worst", (double)allot.of[TRACE_ALLOC].worst.cycles,
                (double)stock.of[TRACE_ALLOC].worst.cycles);
        compare(out, libcs[i], "free, mean", mean_cycles(allot.of[TRACE_FREE]),
                mean_cycles(stock.of[TRACE_FREE]));
        compare(out, libcs[i], "free, worst", (double)allot.of[TRACE_FREE].worst.cycles,
                (double)stock.of[TRACE_FREE].worst.cycles);
        compare(out, libcs[i], "realloc, mean", mean_cycles(allot.of[TRACE_REALLOC]),
                mean_cycles(stock.of[TRACE_REALLOC]));
        compare(out, libcs[i], "mallinfo, worst", (double)allot.mallinfo.worst.cycles,
                (double)stock.mallinfo.worst.cycles);
        compare(out, libcs[i], "first malloc, with set-up", (double)allot.first_call_cycles,
                (double)stock.first_call_cycles);
    }
    report_end_table(out);
}

void report_libc(report *out, const trace_list *traces)
{
    report_overheads(out, traces);
    report_beside_stock(out, traces);
}
