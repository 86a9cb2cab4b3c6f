/// This process's recording, shared by its threads. Every function keeps errno.
#ifndef ALLOT_RECORD_SESSION_H
#define ALLOT_RECORD_SESSION_H

#include <allot/recorder.h>

/// Variables of each thread, which must not be allocated at their first use.
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/// Joins the tool, if this process has not yet tried to. Returns whether it is recorded.
bool session_is_on(void);

/// These three follow a session_is_on that was true.
allot_recorder_moment session_now(void);
void session_note_request(const allot_recorder_realloc *request, const void *block);
void session_note_free(const void *block, allot_site site);

#endif
