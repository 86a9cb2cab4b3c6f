#include "report/flow.h"
#include "report/inspect.h"
#include "report/number.h"

#include <inttypes.h>

enum {
    MAP_CELLS = 64,
    MOST_MAP_ROWS = 4,
    MOST_LISTED = 10,
    INDENT = 2,
};

typedef struct text_report {
    FILE *out;
    const dump_findings *findings;
    bool lists_blocks;
} text_report;

static void print_paragraph(const text_report *report, size_t indent, phrase words)
{
    if (words.text[0] != '\0') {
        flow_paragraph(report->out, indent, words.text);
    }
}

static void print_rest(FILE *out, uint64_t count)
{
    if (count > MOST_LISTED) {
        fprintf(out, "    and %s more\n", grouped(count - MOST_LISTED).text);
    }
}

static void print_named(const text_report *report, const found_allocator *allocator,
                        const found_block *block)
{
    const named_block named = name_block(allocator, block);
    fprintf(report->out, "    %s%s%s\n", describe_block(report->findings, &named).text,
            block->is_host ? ", which another allocator uses" : "",
            block->is_unreachable ? ", unreachable" : "");
}

static void print_blockers(const text_report *report, const found_allocator *allocator)
{
    const found_shortage *shortage = &allocator->shortage;
    size_t listed = 0;
    for (size_t i = shortage->first_blocker; i < shortage->end_blocker && listed < MOST_LISTED;
         i++) {
        if (allocator->blocks[i].state == BLOCK_USED) {
            print_named(report, allocator, &allocator->blocks[i]);
            listed++;
        }
    }
    print_rest(report->out, shortage->blocker_count);
}

static void print_row(FILE *out, const char *label, uint64_t bytes, const char *lead,
                      const char *note)
{
    fprintf(out, "  %-16s%13s bytes%s%s\n", label, grouped(bytes).text, lead, note);
}

static void print_statistics(FILE *out, const found_allocator *allocator)
{
    const allot_stats *stats = &allocator->stats;
    const block_census *census = &allocator->census;
    const bool has_blocks = knows_blocks(allocator);
    const bool has_free_blocks = has_blocks && allocator->kind != FOUND_ARENA;
    print_row(out, "Total", stats->total_bytes, "", "");
    print_row(out, "Used", stats->used_bytes, has_blocks ? "  in " : "",
              has_blocks ? counted(census->used_blocks, "block").text : "");
    print_row(out, "Free", stats->free_bytes, has_free_blocks ? "  in " : "",
              has_free_blocks ? counted(census->holes, has_holes(allocator) ? "hole" : "slot").text
                              : "");
    if (has_blocks && has_holes(allocator)) {
        print_row(out, "Largest hole", census->largest_hole_bytes, "  ", "without its header");
    }
    if (allocator->has_low_water) {
        print_row(out, "Low-water mark", stats->lowest_free_bytes, "  ",
                  "free at the fullest moment");
    }
    if (stats->failures != 0) {
        print_row(out, "Last failure", stats->last_failure.bytes, "  of ",
                  counted(stats->failures, "failed request").text);
    }
    if (census->held_blocks != 0) {
        fprintf(out, "  %-16s%13s %s\n", "In quarantine", grouped(census->held_blocks).text,
                census->held_blocks == 1 ? "block" : "blocks");
    }
}

/// The character for the blocks that overlap `cell`.
static char draw_cell(const found_allocator *allocator, address_range cell)
{
    const found_shortage *shortage = &allocator->shortage;
    if (allocator->damage.what != NULL && range_holds(cell, allocator->damage.address)) {
        return '!';
    }
    const found_block *first = block_below(allocator, cell.start);
    bool has[BLOCK_UNKNOWN + 1] = {false};
    for (size_t i = first == NULL ? 0 : (size_t)(first - allocator->blocks);
         i < allocator->block_count && allocator->blocks[i].start < range_end(cell); i++) {
        const found_block *block = &allocator->blocks[i];
        if (block->start + block->bytes <= cell.start) {
            continue;
        }
        if (block->state == BLOCK_USED && i >= shortage->first_blocker &&
            i < shortage->end_blocker) {
            return 'X';
        }
        has[block->state] = true;
    }
    if (has[BLOCK_UNKNOWN]) {
        return '?';
    }
    return " .#+"[2 * has[BLOCK_USED] + (has[BLOCK_FREE] || has[BLOCK_HELD])];
}

static void print_map(FILE *out, const found_allocator *allocator)
{
    const uint64_t rows =
        has_holes(allocator) && allocator->block_count > MAP_CELLS ? MOST_MAP_ROWS : 1;
    for (size_t i = 0; i < allocator->region_count && i < MOST_LISTED; i++) {
        const address_range region = allocator->regions[i];
        for (uint64_t cell = 0; cell < rows * MAP_CELLS; cell++) {
            const uint64_t from = region.bytes * cell / (rows * MAP_CELLS);
            const uint64_t to = region.bytes * (cell + 1) / (rows * MAP_CELLS);
            if (cell % MAP_CELLS == 0) {
                fprintf(out, "  0x%08" PRIx64 " |", region.start + from);
            }
            fputc(draw_cell(allocator,
                            (address_range){region.start + from, to > from ? to - from : 1}),
                  out);
            fputs((cell + 1) % MAP_CELLS == 0 ? "|\n" : "", out);
        }
    }
    print_rest(out, allocator->region_count);
}

static void print_origins(const text_report *report, const found_allocator *allocator)
{
    FILE *out = report->out;
    for (size_t i = 0; i < allocator->account_count; i++) {
        const owner_account *account = &allocator->accounts[i];
        fprintf(out, "  Owner %u has %s in %s, and had %s at most", account->owner,
                counted(account->live_bytes, "byte").text,
                counted(account->live_blocks, "block").text, grouped(account->peak_bytes).text);
        fprintf(out, account->quota_bytes == UINT32_MAX ? "%.0s\n" : ", of a quota of %s\n",
                grouped(account->quota_bytes).text);
    }
    fputs(allocator->site_count != 0 ? "  Live blocks by call site:\n" : "", out);
    for (size_t i = 0; i < allocator->site_count && i < MOST_LISTED; i++) {
        const site_tally *site = &allocator->sites[i];
        fprintf(out, "    %11s bytes in %-12s %s", grouped(site->bytes).text,
                counted(site->blocks, "block").text,
                describe_site(report->findings->program, site->site).text);
        fprintf(out, site->unreachable_blocks == 0 ? "%.0s\n" : ", %s unreachable\n",
                grouped(site->unreachable_blocks).text);
    }
    print_rest(out, allocator->site_count);
}

static void print_unreachable(const text_report *report, const found_allocator *allocator)
{
    const block_census *census = &allocator->census;
    if (census->unreachable_blocks == 0) {
        return;
    }
    fprintf(report->out, "  Nothing points to %s in %s:\n",
            counted(census->unreachable_bytes, "byte").text,
            counted(census->unreachable_blocks, "block").text);
    for (size_t i = 0, listed = 0; i < allocator->block_count && listed < MOST_LISTED; i++) {
        if (allocator->blocks[i].is_unreachable) {
            print_named(report, allocator, &allocator->blocks[i]);
            listed++;
        }
    }
    print_rest(report->out, census->unreachable_blocks);
}

static void print_heading(FILE *out, const found_allocator *allocator)
{
    fprintf(out, "\n%s: %s\n", describe_allocator(allocator).text,
            verdict_name(allocator->verdict));
    fprintf(out, "  %" PRIu32 "-bit, alignment %" PRIu32, 8 * allocator->pointer_bytes,
            allocator->alignment);
    if (!is_kernel_heap(allocator)) {
        fprintf(out, ", ALLOT_CHECKS=%" PRIu32, allocator->checks);
    }
    if (allocator->parent != NULL) {
        fprintf(out, ", inside the %s", describe_allocator(allocator->parent).text);
    }
    if (allocator->banks != NULL) {
        fprintf(out, ", one of the %s", describe_allocator(allocator->banks).text);
    }
    fputc('\n', out);
}

static void print_allocator(const text_report *report, const found_allocator *allocator)
{
    FILE *out = report->out;
    print_heading(out, allocator);
    if (allocator != report->findings->subject) {
        print_paragraph(report, INDENT, explain_verdict(report->findings, allocator));
        print_blockers(report, allocator);
    }
    print_paragraph(report, INDENT, explain_mid_call(allocator));
    print_paragraph(report, INDENT, explain_last_fault(report->findings, allocator));
    for (size_t i = 0; i < allocator->missing_count; i++) {
        fprintf(out, "  The dump lacks 0x%" PRIx64 " to 0x%" PRIx64 ", which was not checked.\n",
                allocator->missing[i].start, range_end(allocator->missing[i]));
    }
    if (allocator->stats.total_bytes != 0) {
        print_statistics(out, allocator);
    }
    print_map(out, allocator);
    print_origins(report, allocator);
    print_unreachable(report, allocator);
    for (size_t i = 0; report->lists_blocks && i < allocator->block_count; i++) {
        fprintf(out, "  %-11s", block_state_name((block_state)allocator->blocks[i].state));
        print_named(report, allocator, &allocator->blocks[i]);
    }
}

void report_inspect_text(FILE *out, const dump_findings *findings, bool lists_blocks)
{
    const text_report report = {out, findings, lists_blocks};
    print_paragraph(&report, 0, explain_findings(findings));
    if (findings->subject != NULL && findings->verdict == VERDICT_FRAGMENTED) {
        print_blockers(&report, findings->subject);
    }
    print_paragraph(&report, 0, explain_match(findings));
    for (size_t i = 0; i < findings->allocator_count; i++) {
        if (!findings->allocators[i].is_stale) {
            print_allocator(&report, &findings->allocators[i]);
        }
    }
    fputs("\nMap: # used  . free  + both  X in the way  ! inconsistent  ? unreadable\n", out);
    for (size_t i = 0; i < findings->allocator_count; i++) {
        if (findings->allocators[i].is_stale) {
            fprintf(out, "Left out as stale: the %s.\n",
                    describe_allocator(&findings->allocators[i]).text);
        }
    }
    print_paragraph(&report, 0, explain_roots(findings));
}
