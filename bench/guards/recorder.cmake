set(notes allot_recorder_note_alloc allot_recorder_note_free allot_recorder_note_realloc)
set(kept ${notes} allot_recorder_now allot_recorder_lost bench_start bench_drain)
allot_add_image(bench_guards recorder CPU m4 ALLOT SOURCES images/recorder.c KEEP ${kept})
allot_add_image(bench_guards recorder-locked CPU m4 ALLOT SOURCES images/recorder.c KEEP ${kept}
    OPTIONS -DALLOT_PORT=ALLOT_PORT_CORTEX_M)
allot_add_image(bench_guards recorder-size CPU m4 ALLOT OPTIONS -Os -DALLOT_PORT=ALLOT_PORT_CORTEX_M
    KEEP ${notes} allot_recorder_now allot_recorder_init allot_recorder_flush)
