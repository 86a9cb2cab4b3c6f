#include "report/record.h"

#include "report/json.h"
#include "trace/error.h"

#include <string.h>
#include <sys/wait.h>

static json_t *file_json(const record_file *file)
{
    return json_pack("{s:o, s:s, s:i, s:I, s:I, s:b}", "path", path_or_null(file->path), "program",
                     trace_quote(file->name, strlen(file->name)).text, "pid", (int)file->process,
                     "programs", (json_int_t)file->programs, "events", (json_int_t)file->events,
                     "cut_short", file->is_cut_short);
}

json_t *report_record_json(const record_spool *spool, const record_outcome *outcome)
{
    const int status = outcome->wait_status;
    json_t *root = json_pack("{s:i, s:b, s:[]}", WIFSIGNALED(status) ? "signal" : "exit_status",
                             WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                             "unrecorded_children", outcome->unrecorded_processes != 0, "files");
    for (size_t i = 0; i < spool->file_count; i++) {
        append(root, "files", file_json(&spool->files[i]));
    }
    return root;
}
