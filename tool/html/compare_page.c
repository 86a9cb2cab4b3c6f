#include "html/compare_page.h"

#include "html/page.h"
#include "html/trace_data.h"
#include "report/compare.h"
#include "report/json.h"
#include "report/progress.h"

static bool write_text(FILE *out, const void *result)
{
    report_compare_text(out, result);
    return true;
}

static bool write_result(FILE *out, const void *result)
{
    return report_compare_json(out, result);
}

static json_t *pictures_of(const comparison *result, const html_timeline *timeline,
                           replayer *runner)
{
    json_t *pictures = json_object();
    bool complete = true;
    for (size_t i = 0; i < COMPARISON_ROWS && complete; i++) {
        const comparison_row *row = &result->rows[i];
        replay_result replayed;
        complete = row->status != REPLAY_SERVED ||
                   (replayer_run(runner, result->trace, &row->setup, row->heap_bytes, &replayed) ==
                        REPLAY_SERVED &&
                    set(pictures, row->setup.kind->name,
                        html_picture(timeline, runner, &row->setup, &replayed, NULL)));
    }
    progress_clear();
    return if_complete(pictures, complete);
}

bool html_write_compare(const char *program, const char *path, replayer *runner,
                        const comparison *result)
{
    const trace_log *trace = result->trace;
    const html_timeline timeline = html_timeline_of(trace, trace->event_count);
    html_sites sites = html_sites_of_trace(trace);
    json_t *data = json_pack("{s:o}", "pictures", pictures_of(result, &timeline, runner));
    const html_page page = {
        .command = "compare",
        .subject = trace->name,
        .write_text = write_text,
        .write_json = write_result,
        .result = result,
        .data = html_add_trace_data(data, &timeline, trace->peak_event + 1, &sites),
    };
    return html_page_write(program, path, &page);
}
