// The libc and C++ adapters on the Cortex-M4 model: what each entry point adds to the unlocked
// heap's own call, and malloc and free beside the allocators that they replace.
#include "firmware/firmware_bench.h"

#include "firmware/player.h"
#include "support/support.h"

#include <stdio.h>

enum {
    MALLINFO_BYTES = 40
};

static const interface plain = {NAMES("malloc", "realloc", "free"), BY_BYTES, false};

/// Makes and undoes the first allocation, in which the allocator sets itself up. Returns its cost.
static uint64_t warm_up(core *machine)
{
    core_call_named(machine, "bench_init", (core_arguments){{CORE_RAM, ADAPTER_HEAP_BYTES}});
    const core_result first = core_call_named(machine, "malloc", (core_arguments){{1}});
    core_call_named(machine, "free", (core_arguments){{first.value}});
    return first.cost.cycles;
}

static void open_heap(core *machine)
{
    (void)warm_up(machine);
}

static void report_libc_overheads(report *out, const trace_list *traces)
{
    static const struct {
        interface calls;
        const char *labels[TRACE_KINDS]; ///< NULL for a function that another row has.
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
    report_begin_table(out, "libc and C++ adapters: added to the heap's call, lock included", NULL);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        report_overheads(out, (adapter){"libc-allot-newlib", open_heap}, &rows[row].calls,
                         rows[row].labels, traces);
    }
    report_end_table(out);
}

/// Over all traces, by trace_kind.
typedef struct libc_costs {
    tally of[TRACE_KINDS];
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
            tally_add(&costs.of[event.kind], play(&self, event));
            if (i == trace->event_count / 2) {
                tally_add(&costs.mallinfo, call_mallinfo(self.core));
            }
        }
        close_player(&self);
    }
    image_free(program);
    return costs;
}

static void compare(report *out, const char *libc, const char *what, double allot, double stock)
{
    report_case(out, (report_figure){UNIT_CYCLES, allot, 0, 0}, "%s: %s", libc, what);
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
        compare(out, libcs[i], "malloc, mean", tally_mean_cycles(allot.of[TRACE_ALLOC]),
                tally_mean_cycles(stock.of[TRACE_ALLOC]));
        compare(out, libcs[i], "malloc, worst", (double)allot.of[TRACE_ALLOC].worst.cycles,
                (double)stock.of[TRACE_ALLOC].worst.cycles);
        compare(out, libcs[i], "free, mean", tally_mean_cycles(allot.of[TRACE_FREE]),
                tally_mean_cycles(stock.of[TRACE_FREE]));
        compare(out, libcs[i], "free, worst", (double)allot.of[TRACE_FREE].worst.cycles,
                (double)stock.of[TRACE_FREE].worst.cycles);
        compare(out, libcs[i], "realloc, mean", tally_mean_cycles(allot.of[TRACE_REALLOC]),
                tally_mean_cycles(stock.of[TRACE_REALLOC]));
        compare(out, libcs[i], "mallinfo, worst", (double)allot.mallinfo.worst.cycles,
                (double)stock.mallinfo.worst.cycles);
        compare(out, libcs[i], "first malloc, with set-up", (double)allot.first_call_cycles,
                (double)stock.first_call_cycles);
    }
    report_end_table(out);
}

void report_libc(report *out, const trace_list *traces)
{
    report_libc_overheads(out, traces);
    report_beside_stock(out, traces);
}
