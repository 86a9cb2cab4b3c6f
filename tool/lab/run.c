#include "lab/run.h"

#include "base/array.h"
#include "lab/probe.h"
#include "lab/sandbox.h"

#include <allot/arena.h>

#include <stdlib.h>
#include <string.h>

/// Room for the state of any allocator in the lab.
enum {
    STATE_ROOM_BYTES = 1024
};

/// What comes of a call. It lies at the start of the sandbox, so that a child can fill it in.
typedef struct reply {
    _Alignas(ALLOT_ALIGNMENT) uint8_t *address;
    allot_fault fault;
} reply;

typedef struct runner {
    const lab_lane *lane;
    const lab_probe *probe;
    sandbox box;
    reply *reply;
    lab_subject subject;
    uint8_t *variables[LAB_MAX_CALLS]; ///< As in C, a free leaves the pointer as it was.
    const lab_call *call;              ///< The present one,
    lab_step *step;                    ///< and its record, which starts with what is held.
} runner;

static reply *listener;

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    (void)allocator;
    (void)pointer;
    // Outside an experiment, the tool itself has misused an allocator.
    if (listener == NULL) {
        abort();
    }
    listener->fault = fault;
}

static bool note_first_block(const allot_block *block, void *context)
{
    *(allot_block *)context = *block;
    return false;
}

/// The heap and the arena have their checks, which a replay does without. A list heap has none, as
/// heap_4 has none without configASSERT.
static allot_allocator open_kind(const allocator_kind *kind, uint8_t *memory, size_t bytes)
{
    if (kind == &heap_kind) {
        return allot_heap_as_allocator(allot_heap_init(memory, bytes));
    }
    if (kind == &arena_kind) {
        return allot_arena_as_allocator(allot_arena_init(memory, bytes));
    }
    const allocator_setup setup = {.kind = kind, .target = ENGINE_DEFAULT_TARGET};
    const engine_build *const build = allocator_build(&setup);
    return build->open(&setup, (engine_memory){memory + build->list_state_bytes, bytes}).calls;
}

/// Opens the lane's allocator in the least memory that gives it as much room as heap_4 has.
static void open_lane(runner *run, lab_lane *lane, size_t array_bytes)
{
    const allocator_kind *const kind = lane->kind;
    const size_t room_bytes = array_bytes - array_bytes % 8 - ALLOT_LIST_HEAP_HEADER_BYTES;
    allot_block first = {0};
    for (size_t bytes = array_bytes; first.total_bytes < room_bytes; bytes += 8 - bytes % 8) {
        lane->memory_bytes = bytes;
        run->subject.allocator = open_kind(kind, (uint8_t *)(run->reply + 1), bytes);
        allot_walk(run->subject.allocator, note_first_block, &first);
    }
    lane->room_bytes = (uint32_t)first.total_bytes;
    lane->header_bytes = (uint32_t)(first.total_bytes - first.usable_bytes);
    run->subject.origin = (uint8_t *)first.address - lane->header_bytes;
}

static void make_call(void *context)
{
    const runner *const run = context;
    const lab_call *const call = run->call;
    const allot_allocator allocator = run->subject.allocator;
    uint8_t *const block = run->variables[call->block];
    uint8_t **const address = &run->reply->address;
    switch (call->action) {
    case LAB_ALLOC:
        *address = allot_alloc(allocator, call->bytes);
        break;
    case LAB_REALLOC:
        *address = allot_realloc(allocator, block, run->step->held[call->block].requested_bytes,
                                 call->bytes);
        break;
    case LAB_FREE:
        *address = block == NULL ? NULL : block + call->bytes;
        allot_free(allocator, *address);
        break;
    case LAB_WRITE:
        *address = block + (ptrdiff_t)call->index * 4;
        memcpy(*address, &call->word, sizeof call->word);
        break;
    }
}

static lab_outcome judge(const runner *run, size_t free_bytes_before)
{
    const lab_action action = run->call->action;
    if (run->step->fault != ALLOT_FAULT_NONE) {
        return LAB_REFUSED;
    }
    if (action == LAB_FREE) {
        return run->step->free_bytes == free_bytes_before ? LAB_IGNORED : LAB_DONE;
    }
    return run->step->has_address ? LAB_DONE : LAB_FAILED;
}

/// Brings the variable, and what it holds, up to date with a request or a free.
static void keep_accounts(runner *run)
{
    const lab_call *const call = run->call;
    lab_step *const step = run->step;
    const bool is_done = step->outcome == LAB_DONE;
    if (call->action == LAB_ALLOC || (call->action == LAB_REALLOC && is_done)) {
        run->variables[call->block] = run->reply->address;
    }
    if (!is_done || call->action == LAB_WRITE) {
        return;
    }
    if (call->action == LAB_FREE) {
        step->held[call->block] = (lab_held){0};
        return;
    }
    const size_t usable_bytes = allot_usable_size(run->subject.allocator, run->reply->address);
    const uint32_t header_bytes = run->lane->header_bytes;
    step->held[call->block] = (lab_held){
        .extent = {(uint32_t)step->address - header_bytes,
                   usable_bytes == 0 ? call->bytes : (uint32_t)usable_bytes + header_bytes},
        .requested_bytes = call->bytes,
    };
}

/// Finds the hole that holds the step's address or, failing that, the block.
static bool find_extent(const lab_step *step, lab_extent *found)
{
    for (size_t i = 0; i < step->holes.count + LAB_MAX_CALLS; i++) {
        *found = i < step->holes.count ? step->holes.extents[i]
                                       : step->held[i - step->holes.count].extent;
        if (lab_extent_holds(*found, step->address)) {
            return true;
        }
    }
    return false;
}

static void observe(runner *run)
{
    lab_step *const step = run->step;
    const lab_probe *const probe = run->probe;
    probe->list_holes(&run->subject, &step->holes);
    step->fails_check = probe->check != NULL && !probe->check(&run->subject);

    lab_extent extent = {0};
    step->has_header =
        probe->read_header != NULL && step->has_address && find_extent(step, &extent);
    if (step->has_header) {
        step->header = probe->read_header(&run->subject, extent.offset);
    }
    // A realloc is two calls, and the allocator keeps only the last one's figure.
    const lab_action action = run->call->action;
    step->has_search = run->lane->kind->searches &&
                       (action == LAB_ALLOC || (action == LAB_FREE && step->outcome == LAB_DONE));
    if (step->has_search) {
        step->searched =
            allot_list_heap_search_lengths((allot_list_heap *)run->subject.allocator.self).last;
    }
}

static bool take_step(runner *run)
{
    lab_step *const step = run->step;
    const size_t free_bytes_before = allot_stats_of(run->subject.allocator).free_bytes;
    *run->reply = (reply){0};
    listener = run->reply;
    const sandbox_outcome ending = sandbox_run(&run->box, make_call, run);
    listener = NULL;
    if (ending != SANDBOX_RETURNED) {
        step->outcome = ending == SANDBOX_HUNG ? LAB_HUNG : LAB_CRASHED;
        return ending != SANDBOX_UNAVAILABLE;
    }
    step->fault = run->reply->fault;
    step->has_address = run->reply->address != NULL;
    step->address = step->has_address ? run->reply->address - run->subject.origin : 0;
    const allot_stats stats = allot_stats_of(run->subject.allocator);
    step->free_bytes = stats.free_bytes;
    step->last_failure = stats.last_failure;
    step->outcome = judge(run, free_bytes_before);
    keep_accounts(run);
    observe(run);
    return true;
}

static bool run_calls(runner *run, const lab_script *script)
{
    lab_step *const steps = run->lane->steps;
    for (size_t i = 0; i < script->call_count; i++) {
        if (i > 0 && lab_step_is_fatal(&steps[i - 1])) {
            steps[i].outcome = LAB_SKIPPED;
            continue;
        }
        if (i > 0) {
            memcpy(steps[i].held, steps[i - 1].held, sizeof steps[i].held);
        }
        run->call = &script->calls[i];
        run->step = &steps[i];
        if (!take_step(run)) {
            return false;
        }
    }
    return true;
}

static bool run_lane(const lab_script *script, lab_lane *lane)
{
    runner run = {.lane = lane, .probe = lab_probe_for(lane->kind)};
    bool has_run =
        sandbox_open(&run.box, script->array_bytes + STATE_ROOM_BYTES, script->has_misuse);
    if (has_run) {
        run.reply = (reply *)(void *)run.box.memory;
        open_lane(&run, lane, script->array_bytes);
        has_run = run_calls(&run, script);
    }
    sandbox_close(&run.box);
    return has_run;
}

bool lab_run(const lab_script *script, lab_result *result)
{
    *result = (lab_result){.script = script, .table = lab_make_table(script->table)};
    result->steps = array_of_zeros(script->call_count * LAB_MAX_LANES, sizeof *result->steps);
    for (size_t i = 0; i < LAB_MAX_LANES && script->kinds[i] != NULL; i++) {
        result->lanes[result->lane_count++] =
            (lab_lane){.kind = script->kinds[i], .steps = result->steps + i * script->call_count};
        if (!run_lane(script, &result->lanes[i])) {
            return false;
        }
    }
    return true;
}

void lab_release(lab_result *result)
{
    free(result->steps);
    *result = (lab_result){0};
}

bool lab_fits(const lab_result *result)
{
    for (size_t i = 0; i < result->script->call_count; i++) {
        for (size_t lane = 0; lane < result->lane_count; lane++) {
            if (result->lanes[lane].steps[i].outcome == LAB_FAILED &&
                result->script->calls[i].bytes != 0) {
                return false;
            }
        }
    }
    return true;
}

const char *lab_fault_name(allot_fault fault)
{
    static const char *const names[] = {
        [ALLOT_FAULT_NONE] = "NONE",
        [ALLOT_FAULT_DOUBLE_FREE] = "DOUBLE_FREE",
        [ALLOT_FAULT_FOREIGN_POINTER] = "FOREIGN_POINTER",
        [ALLOT_FAULT_MISALIGNED_POINTER] = "MISALIGNED_POINTER",
        [ALLOT_FAULT_BAD_HEADER] = "BAD_HEADER",
        [ALLOT_FAULT_DAMAGE] = "DAMAGE",
    };
    // The other kinds belong to calls that no script can make.
    return (size_t)fault < sizeof names / sizeof names[0] ? names[fault] : "OTHER";
}
