#include "bound_answer.h"

#include "base/array.h"
#include "base/output_file.h"
#include "report/bound.h"
#include "report/caveats.h"
#include "report/json.h"

command_status bound_answer(const char *program, const subject_options *options,
                            const subject *loaded)
{
    bound_report report = {
        .traces = loaded->traces,
        .margin_percent = options->has_margin ? options->margin_percent : 0,
        .header_path = options->output_path,
    };
    const engine_target target = loaded->setup.target;
    if (report.traces.count == 0
            ? !bounds_of_limits(&options->bound.limits, target, &report.found)
            : !bounds_of_traces(report.traces, report.margin_percent, target, &report.found)) {
        out_of_memory();
    }
    const bool has_plan = bound_plan_fits(bounds_plan(&report.found));
    if (has_plan && options->prints_header) {
        report_bound_header(stdout, &report);
        report_all_caveats(stderr, report.traces);
        return COMMAND_YES;
    }
    if (has_plan && options->output_path != NULL &&
        !output_file_write(program, options->output_path, report_bound_header, &report)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        write_json(stdout, report_bound_json(&report));
    } else {
        report_bound_text(options->prints_header ? stderr : stdout, &report);
    }
    const bool wants_plan = options->prints_header || options->output_path != NULL;
    const bool has_heap = bound_heap_fits(report.found.heap_bytes) || report.found.steps != 0;
    return has_plan || (!wants_plan && has_heap) ? COMMAND_YES : COMMAND_NO;
}
