#include "report/bound.h"
#include "report/plan.h"

#include <inttypes.h>

static void print_promise(FILE *out, const bound_report *report)
{
    const bounds *const found = &report->found;
    fputs(
        "// Pools and a heap for Allot, written by `allot size --any-order`. No order of calls can "
        "fail\n// while these limits hold. A realloc counts as its old and its new block "
        "together.\n//\n",
        out);
    if (!found->has_classes) {
        fprintf(out, "//     In all: %s\n", describe_limits(found->totals).text);
        return;
    }
    fputs("//     In each row: at most its count of blocks\n", out);
    if (found->by_class.heap.blocks != 0) {
        fprintf(out, "//     In the heap: %s\n//     " BOUND_HEAP_KEEPS "\n",
                describe_limits(found->by_class.heap).text);
    }
    if (report->traces.count != 0) {
        fprintf(out, "//\n// They are the peaks of these traces, plus %" PRIu32 "%%:\n//\n",
                report->margin_percent);
        report_plan_names(out, report->traces);
    }
}

bool report_bound_header(FILE *out, const void *content)
{
    const bound_report *const report = content;
    const engine_target target = report->found.target;
    const bound_plan *const plan = bounds_plan(&report->found);
    print_promise(out, report);
    // Another alignment sends requests to other rows, and guards make the heap's blocks larger.
    fprintf(out,
            "#if defined(ALLOT_ALIGNMENT) && defined(ALLOT_GUARDS)\n"
            "#if ALLOT_ALIGNMENT != %" PRIu32 " || ALLOT_GUARDS != %d\n"
            "#error \"this plan is proved for another build: give `allot size` its --alignment and "
            "--checks\"\n#endif\n",
            target.alignment, target.checks == 2);
    if (target.checks == 2) {
        fprintf(out,
                "#if ALLOT_QUARANTINE_BLOCKS > %d || ALLOT_OWNERS > %d\n"
                "#error \"this plan has no room for a longer quarantine or more owners\"\n#endif\n",
                ALLOT_QUARANTINE_BLOCKS, ALLOT_OWNERS);
    }
    fputs("#endif\n\n", out);
    const allocator_setup setup = {.kind = &planned_kind, .target = target, .pools = &plan->pools};
    report_plan_macros(out, &setup, (size_t)plan->heap_bytes,
                       plan->heap.blocks != 0 ? "The heap beside them."
                                              : "The least heap, since no request needs one.");
    return true;
}
