#include "html/replay_page.h"

#include "html/page.h"
#include "html/picture.h"
#include "html/trace_data.h"
#include "report/json.h"
#include "report/progress.h"
#include "report/replay.h"

typedef struct replayed {
    const trace_log *trace;
    const replay_result *result;
} replayed;

static void write_text(FILE *out, const void *content)
{
    const replayed *run = content;
    report_replay_text(out, run->trace, run->result);
}

bool html_write_replay(const char *program, const char *path, replayer *runner,
                       const trace_log *trace, const allocator_setup *setup,
                       const replay_result *result)
{
    const bool fits = result->verdict == REPLAY_FITS;
    const html_timeline timeline =
        html_timeline_of(trace, fits ? trace->event_count : result->event);
    html_sites sites = html_sites_of_trace(trace);
    json_t *data = json_object();
    set(data, "failed_site",
        html_site_index(&sites, fits ? 0 : trace_detail_of(trace, result->event).site));
    set(data, "picture", html_picture(&timeline, runner, setup, result, &sites));
    progress_clear();
    html_add_trace_data(data, &timeline, html_events_before_snapshot(result), &sites);
    set(data, "result", report_replay_json(trace, result));

    const replayed run = {trace, result};
    const html_page page = {
        .command = "replay",
        .subject = trace->name,
        .write_text = write_text,
        .result = &run,
        .data = data,
    };
    return html_page_write(program, path, &page);
}
