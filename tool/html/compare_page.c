#include "html/compare_page.h"

#include "html/page.h"
#include "html/picture.h"
#include "html/trace_data.h"
#include "report/compare.h"
#include "report/json.h"
#include "report/progress.h"

static void write_text(FILE *out, const void *result)
{
    report_compare_text(out, result);
}

static json_t *pictures_of(const comparison *result, const html_timeline *timeline,
                           replayer *runner)
{
    json_t *pictures = json_object();
    for (size_t i = 0; i < COMPARISON_ROWS; i++) {
        const comparison_row *row = &result->rows[i];
        if (row->status == REPLAY_SERVED) {
            replay_result replayed;
            replayer_run(runner, result->trace, &row->setup, row->heap_bytes, &replayed);
            set(pictures, row->setup.kind->name,
                html_picture(timeline, runner, &row->setup, &replayed, NULL));
        }
    }
    progress_clear();
    return pictures;
}

bool html_write_compare(const char *program, const char *path, replayer *runner,
                        const comparison *result)
{
    const trace_log *trace = result->trace;
    const html_timeline timeline = html_timeline_of(trace, trace->event_count);
    html_sites sites = html_sites_of_trace(trace);
    json_t *data = json_object();
    set(data, "pictures", pictures_of(result, &timeline, runner));
    html_add_trace_data(data, &timeline, trace->peak_event + 1, &sites);
    set(data, "result", report_compare_json(result));
    const html_page page = {
        .command = "compare",
        .subject = trace->name,
        .write_text = write_text,
        .result = result,
        .data = data,
    };
    return html_page_write(program, path, &page);
}
