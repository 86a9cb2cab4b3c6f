#include "report/record.h"

#include "report/number.h"
#include "trace/error.h"

#include <string.h>

void report_record_text(FILE *out, const record_spool *spool, const record_outcome *outcome)
{
    for (const record_file *file = spool->files; file != spool->files + spool->file_count; file++) {
        fprintf(out, "%s: wrote %s: %s of %s", spool->command, file->path,
                counted(file->events, "event").text,
                trace_quote(file->name, strlen(file->name)).text);
        if (file->programs > 1) {
            fprintf(out, " and %s before it", counted(file->programs - 1, "program").text);
        }
        fputs(file->is_cut_short ? ", cut short since it is still running\n" : "\n", out);
    }
    if (spool->files[0].events == 0) {
        fprintf(out, "%s: the program never called malloc, or has its own linked in\n",
                spool->command);
    }
    if (outcome->unrecorded_processes != 0) {
        fprintf(out, "%s: child processes were not recorded%s\n", spool->command,
                spool->board->records_children ? " while too many ran at once"
                                               : "; --children gives each a file");
    }
}
