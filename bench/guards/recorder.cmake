set(notes allot_recorder_note_alloc allot_recorder_note_free allot_recorder_note_realloc)
set(kept ${notes} allot_recorder_now allot_recorder_lost bench_start bench_drain)
allot_add_image(bench-guards recorder CPU m4 ALLOT SOURCES images/recorder.c KEEP ${kept})
allot_add_image(bench-guards recorder-locked CPU m4 ALLOT SOURCES images/recorder.c KEEP ${kept}
    OPTIONS -DALLOT_PORT=ALLOT_PORT_CORTEX_M)
allot_add_image(bench-guards recorder-size CPU m4 ALLOT OPTIONS -Os -DALLOT_PORT=ALLOT_PORT_CORTEX_M
    KEEP ${notes} allot_recorder_now allot_recorder_init allot_recorder_flush)
allot_add_image(bench-guards recorder-wrap CPU m4 SOURCES images/unwrapped.c
    KEEP __wrap_pvPortMalloc __wrap_vPortFree __wrap_malloc __wrap_free
        allot_wrap_read allot_wrap_lost
    OPTIONS "${ALLOT_DIST_DIR}/allot_wrap.c" "@${ALLOT_DIST_DIR}/allot_wrap_freertos.rsp"
        -Wl,--wrap=malloc,--wrap=free,--wrap=_malloc_r,--wrap=_free_r)
add_dependencies(image_recorder-wrap allot_dist)
add_custom_command(OUTPUT "${ALLOT_IMAGE_DIR}/recorder-wrap.elf" APPEND
    DEPENDS "${ALLOT_DIST_DIR}/allot_wrap.c")
