#include "html/inspect_page.h"

#include "html/dump_blocks.h"
#include "html/page.h"
#include "report/inspect.h"
#include "report/json.h"

enum {
    MOST_ALLOCATORS = 16,
    MOST_LISTED = 12,
};

static void write_text(FILE *out, const void *findings)
{
    report_inspect_text(out, findings, false);
}

static json_t *name_site(uint64_t site, const void *program)
{
    return html_string(describe_site(program, site).text);
}

/// The first few blocks from `first` up to `end` that are used, or only those that are unreachable.
static json_t *list_blocks(const dump_findings *findings, const found_allocator *allocator,
                           size_t first, size_t end, bool is_of_unreachable)
{
    json_t *list = json_array();
    for (size_t i = first; i < end && json_array_size(list) < MOST_LISTED; i++) {
        const found_block *block = &allocator->blocks[i];
        if (block->state == BLOCK_USED && (block->is_unreachable || !is_of_unreachable)) {
            const named_block named = name_block(allocator, block);
            push(list, html_string(describe_block(findings, &named).text));
        }
    }
    return list;
}

static json_t *accounts_of(const found_allocator *allocator)
{
    json_t *list = json_array();
    for (size_t i = 0; i < allocator->account_count; i++) {
        const owner_account *account = &allocator->accounts[i];
        json_t *item =
            json_pack("{s:i, s:I, s:I, s:I, s:o}", "owner", account->owner, "blocks",
                      (json_int_t)account->live_blocks, "bytes", (json_int_t)account->live_bytes,
                      "peak", (json_int_t)account->peak_bytes, "quota",
                      count_or_null(account->quota_bytes != UINT32_MAX, account->quota_bytes));
        push(list, item);
    }
    return list;
}

static void add_figures(json_t *item, const found_allocator *allocator)
{
    const allot_stats *stats = &allocator->stats;
    const block_census *census = &allocator->census;
    const bool has_blocks = knows_blocks(allocator);
    set_count(item, "total_bytes", stats->total_bytes);
    set_count(item, "used_bytes", stats->used_bytes);
    set_count(item, "free_bytes", stats->free_bytes);
    set_count(item, "failures", stats->failures);
    if (allocator->has_low_water) {
        set_count(item, "lowest_free_bytes", stats->lowest_free_bytes);
    }
    if (has_blocks) {
        set_count(item, "used_blocks", census->used_blocks);
    }
    if (has_blocks && allocator->kind != FOUND_ARENA) {
        set_count(item, "free_blocks", census->holes);
    }
    if (has_blocks && has_holes(allocator)) {
        set_count(item, "largest_hole_bytes", census->largest_hole_bytes);
    }
}

static json_t *describe(const dump_findings *findings, const found_allocator *allocator,
                        html_sites *sites)
{
    const found_shortage *shortage = &allocator->shortage;
    json_t *item = json_pack(
        "{s:s, s:s, s:[s, s, s, s], s:I, s:o, s:o, s:o, s:b}", "name",
        describe_allocator(allocator).text, "verdict", verdict_name(allocator->verdict), "notes",
        allocator == findings->subject ? "" : explain_verdict(findings, allocator).text,
        explain_mid_call(allocator).text, explain_last_fault(findings, allocator).text,
        allocator->missing_count == 0 ? "" : "The dump lacks part of it, which was not checked.",
        "blocker_count", (json_int_t)shortage->blocker_count, "blockers",
        list_blocks(findings, allocator, shortage->first_blocker, shortage->end_blocker, false),
        "unreachable", list_blocks(findings, allocator, 0, allocator->block_count, true),
        "accounts", accounts_of(allocator), "is_searched",
        can_show_leaks(findings) && allocator->kind != FOUND_ARENA);
    add_figures(item, allocator);
    html_add_dump_blocks(item, allocator, sites);
    return item;
}

/// The worst first. Counts those that it leaves out.
static void add_allocators(json_t *data, const dump_findings *findings, html_sites *sites)
{
    size_t count = 0;
    for (int verdict = VERDICT_CORRUPT; verdict >= VERDICT_HEALTHY; verdict--) {
        for (size_t i = 0; i < findings->allocator_count; i++) {
            const found_allocator *allocator = &findings->allocators[i];
            if (!allocator->is_stale && (int)allocator->verdict == verdict &&
                ++count <= MOST_ALLOCATORS) {
                append(data, "allocators", describe(findings, allocator, sites));
            }
        }
    }
    set_count(data, "allocator_count", count);
}

bool html_write_inspect(const char *program, const char *path, const char *dump_name,
                        const dump_findings *findings)
{
    html_sites sites = {.name = name_site, .context = findings->program};
    json_t *data = json_pack(
        "{s:s, s:s, s:[s, s], s:I, s:[]}", "verdict", verdict_name(findings->verdict),
        "explanation", explain_findings(findings).text, "notes", explain_match(findings).text,
        explain_roots(findings).text, "dump_bytes", (json_int_t)findings->dump_bytes, "allocators");
    add_allocators(data, findings, &sites);
    set(data, "sites", html_sites_finish(&sites));
    const html_page page = {
        .command = "inspect",
        .subject = dump_name,
        .write_text = write_text,
        .result = findings,
        .data = data,
    };
    return html_page_write(program, path, &page);
}
