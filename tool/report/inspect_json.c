#include "report/inspect.h"
#include "report/json.h"

#include <inttypes.h>

typedef struct json_report {
    const dump_findings *findings;
    size_t blocks_left;
    size_t unreachable_left;
} json_report;

/// A string, as many readers of JSON round integers beyond 53 bits.
static json_t *address_of(target_address address)
{
    return json_sprintf("0x%" PRIx64, address);
}

static json_t *handle_of(const found_allocator *allocator)
{
    return allocator == NULL ? json_null() : address_of(allocator->handle);
}

/// A size that overflowed is given as the largest integer that JSON has here.
static json_int_t size_of(uint64_t bytes)
{
    return bytes > INT64_MAX ? INT64_MAX : (json_int_t)bytes;
}

static json_t *ranges_of(const address_range *ranges, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        push(list, json_pack("{s:o, s:I}", "address", address_of(ranges[i].start), "bytes",
                             size_of(ranges[i].bytes)));
    }
    return list;
}

static json_t *site_of(const dump_findings *findings, target_address site)
{
    if (site == 0) {
        return json_null();
    }
    const source_place place =
        findings->program == NULL ? (source_place){0} : elf_place_of_call(findings->program, site);
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "address", address_of(site), "function",
                     text_or_null(place.function.text), "file", text_or_null(place.file.text),
                     "line", count_or_null(place.line != 0, place.line), "inlined_into",
                     text_or_null(place.inlined_into.text));
}

/// In the long lists a site is only its address, which `sites` has the name of.
static json_t *brief_block_of(const named_block *block)
{
    json_t *object = json_pack("{s:o, s:I}", "address", address_of(block->address), "bytes",
                               size_of(block->bytes));
    if (block->origin.is_known) {
        set_count(object, "owner", block->origin.owner);
        set(object, "site_address", address_of(block->origin.site));
    }
    return object;
}

static json_t *block_of(const dump_findings *findings, const named_block *block)
{
    json_t *object = brief_block_of(block);
    set(object, "site", site_of(findings, block->origin.site));
    set(object, "symbol", text_or_null(block->symbol.text));
    return object;
}

static json_t *damage_of(const dump_findings *findings, const found_allocator *allocator)
{
    static const char *const causes[] = {
        [SUSPECT_STRAY_WRITE] = "stray_write",
        [SUSPECT_OVERRUN] = "overrun",
        [SUSPECT_UNDERRUN] = "underrun",
        [SUSPECT_WRITE_AFTER_FREE] = "write_after_free",
    };
    const found_damage *damage = &allocator->damage;
    if (allocator->verdict != VERDICT_CORRUPT) {
        return json_null();
    }
    return json_pack("{s:o, s:s, s:s, s:o, s:o, s:b}", "address", address_of(damage->address),
                     "what", damage->what, "likely_cause", causes[damage->suspicion], "culprit",
                     damage->suspicion == SUSPECT_STRAY_WRITE
                         ? json_null()
                         : block_of(findings, &damage->culprit),
                     "freed_at", site_of(findings, damage->freed_at), "may_be_mid_call",
                     damage->tear != TEAR_NEVER);
}

static json_t *shortage_of(const dump_findings *findings, const found_allocator *allocator)
{
    enum {
        MOST_BLOCKERS = 1000
    };
    static const char *const causes[] = {
        [SHORTAGE_TOO_LITTLE] = "too_little_free",
        [SHORTAGE_TOO_LARGE] = "too_large",
        [SHORTAGE_DENIED] = "denied",
        [SHORTAGE_SCATTERED] = "scattered",
        [SHORTAGE_PASSED_OVER] = "passed_over",
    };
    const found_shortage *shortage = &allocator->shortage;
    if (shortage->cause == SHORTAGE_NONE) {
        return json_null();
    }
    json_t *object = json_pack(
        "{s:s, s:I, s:I, s:I, s:b, s:I, s:I, s:[]}", "cause", causes[shortage->cause],
        "requested_bytes", size_of(shortage->request.bytes), "alignment",
        size_of(shortage->request.alignment), "free_bytes", size_of(shortage->request.free_bytes),
        "fits_now", shortage->fits_now, "blocker_count", size_of(shortage->blocker_count),
        "merged_hole_bytes", size_of(shortage->merged_bytes), "blockers");
    for (size_t i = shortage->first_blocker, listed = 0;
         i < shortage->end_blocker && listed < MOST_BLOCKERS; i++) {
        if (allocator->blocks[i].state == BLOCK_USED) {
            const named_block named = name_block(allocator, &allocator->blocks[i]);
            append(object, "blockers", block_of(findings, &named));
            listed++;
        }
    }
    return object;
}

static json_t *last_fault_of(const dump_findings *findings, const reported_fault *last)
{
    return last->fault == 0
               ? json_null()
               : json_pack("{s:s, s:o, s:i, s:o, s:o}", "fault", fault_name(last->fault), "block",
                           block_of(findings, &last->block), "offset", last->offset, "freed_at",
                           site_of(findings, last->freed_at), "found_at",
                           site_of(findings, last->found_at));
}

static void add_statistics(json_t *object, const found_allocator *allocator)
{
    const allot_stats *stats = &allocator->stats;
    const block_census *census = &allocator->census;
    set_count(object, "total_bytes", stats->total_bytes);
    set_count(object, "used_bytes", stats->used_bytes);
    set(object, "free_bytes", json_integer(size_of(stats->free_bytes)));
    set_count(object, "overhead_bytes", stats->overhead_bytes);
    set(object, "lowest_free_bytes",
        allocator->has_low_water ? json_integer(size_of(stats->lowest_free_bytes)) : json_null());
    set_count(object, "failures", stats->failures);
    set_count(object, "used_blocks", census->used_blocks);
    set_count(object, "holes", census->holes);
    set_count(object, "largest_hole_bytes", census->largest_hole_bytes);
    set_count(object, "quarantined_blocks", census->held_blocks);
}

static void add_origins(json_t *object, const dump_findings *findings,
                        const found_allocator *allocator)
{
    set(object, "owners", json_array());
    set(object, "sites", json_array());
    for (size_t i = 0; i < allocator->account_count; i++) {
        const owner_account *account = &allocator->accounts[i];
        append(object, "owners",
               json_pack("{s:i, s:I, s:I, s:I, s:o}", "owner", account->owner, "live_blocks",
                         size_of(account->live_blocks), "live_bytes", size_of(account->live_bytes),
                         "peak_bytes", size_of(account->peak_bytes), "quota_bytes",
                         count_or_null(account->quota_bytes != UINT32_MAX, account->quota_bytes)));
    }
    for (size_t i = 0; i < allocator->site_count && i < INSPECT_JSON_MAX_BLOCKS; i++) {
        const site_tally *site = &allocator->sites[i];
        append(object, "sites",
               json_pack("{s:o, s:I, s:I, s:I}", "site", site_of(findings, site->site), "blocks",
                         size_of(site->blocks), "bytes", size_of(site->bytes), "unreachable_blocks",
                         size_of(site->unreachable_blocks)));
    }
}

static void add_blocks(json_t *object, json_report *report, const found_allocator *allocator)
{
    json_t *unreachable =
        can_show_leaks(report->findings)
            ? json_pack("{s:I, s:I, s:[]}", "count", size_of(allocator->census.unreachable_blocks),
                        "bytes", size_of(allocator->census.unreachable_bytes), "blocks")
            : json_null();
    const size_t listed =
        allocator->block_count < report->blocks_left ? allocator->block_count : report->blocks_left;
    report->blocks_left -= listed;
    set(object, "unreachable", unreachable);
    set_count(object, "blocks_omitted", allocator->block_count - listed);
    set(object, "blocks", json_array());
    for (size_t i = 0; i < listed; i++) {
        const named_block named = name_block(allocator, &allocator->blocks[i]);
        json_t *block = brief_block_of(&named);
        const char *state = block_state_name((block_state)allocator->blocks[i].state);
        set(block, "state", json_string(state));
        append(object, "blocks", block);
    }
    for (size_t i = 0; i < allocator->block_count && report->unreachable_left != 0; i++) {
        if (allocator->blocks[i].is_unreachable) {
            const named_block named = name_block(allocator, &allocator->blocks[i]);
            append(unreachable, "blocks", brief_block_of(&named));
            report->unreachable_left--;
        }
    }
}

static json_t *allocator_of(json_report *report, const found_allocator *allocator)
{
    static const char *const signs[] = {
        [MID_CALL_NO] = "",
        [MID_CALL_BY_STATE] = "state",
        [MID_CALL_BY_LOCK] = "lock",
        [MID_CALL_BY_PC] = "pc",
    };
    const dump_findings *findings = report->findings;
    json_t *object = json_pack("{s:s, s:o}", "kind", kind_name(allocator->kind), "address",
                               handle_of(allocator));
    if (allocator->is_stale) {
        return object;
    }
    set(object, "verdict", json_string(verdict_name(allocator->verdict)));
    set(object, "explanation", text_or_null(explain_verdict(findings, allocator).text));
    set(object, "symbol", text_or_null(allocator->symbol.text));
    set(object, "inside", handle_of(allocator->parent));
    set(object, "banks", handle_of(allocator->banks));
    set_count(object, "pointer_bytes", allocator->pointer_bytes);
    set_count(object, "alignment", allocator->alignment);
    set(object, "checks", count_or_null(!is_kernel_heap(allocator), allocator->checks));
    add_statistics(object, allocator);
    set(object, "failure", shortage_of(findings, allocator));
    set(object, "damage", damage_of(findings, allocator));
    set(object, "mid_call", text_or_null(signs[allocator->mid_call]));
    set(object, "last_fault", last_fault_of(findings, &allocator->last_fault));
    set(object, "regions", ranges_of(allocator->regions, allocator->region_count));
    set(object, "missing", ranges_of(allocator->missing, allocator->missing_count));
    add_origins(object, findings, allocator);
    add_blocks(object, report, allocator);
    return object;
}

bool report_inspect_json(FILE *out, const dump_findings *findings)
{
    static const char *const roots[] = {
        [ROOTS_UNKNOWN] = "unknown",
        [ROOTS_LACKING] = "lacking",
        [ROOTS_WITHOUT_REGISTERS] = "without_registers",
        [ROOTS_COMPLETE] = "complete",
    };
    static const char *const matches[] = {
        [PROGRAM_NOT_GIVEN] = "",
        [PROGRAM_ACCEPTED] = "accepted",
        [PROGRAM_DOUBTED] = "doubted",
        [PROGRAM_REJECTED] = "rejected",
    };
    json_report report = {findings, INSPECT_JSON_MAX_BLOCKS, INSPECT_JSON_MAX_BLOCKS};
    json_t *root = json_pack(
        "{s:s, s:s, s:o, s:I, s:o, s:s, s:o, s:[], s:[]}", "verdict",
        verdict_name(findings->verdict), "explanation", explain_findings(findings).text, "subject",
        handle_of(findings->subject), "dump_bytes", size_of(findings->dump_bytes), "elf",
        text_or_null(matches[findings->match]), "roots", roots[findings->roots], "missing_roots",
        ranges_of(findings->missing_roots, findings->missing_root_count), "allocators", "stale");
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        append(root, allocator->is_stale ? "stale" : "allocators",
               allocator_of(&report, allocator));
    }
    write_json(out, root);
    return !ferror(out);
}
