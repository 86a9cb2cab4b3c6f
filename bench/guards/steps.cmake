target_sources(bench_guards PRIVATE ../firmware/mask_meter.c)
target_compile_definitions(bench_guards PRIVATE "PORT_IMAGE_DIR=\"${ALLOT_IMAGE_DIR}\"")
target_sources(bench_image_sources PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/images/steps.c")
allot_add_flat_image(bench-guards steps m4 "${CMAKE_CURRENT_SOURCE_DIR}/images/steps.c"
    "${ALLOT_DIST_DIR}/allot.c" -I "${allot_SOURCE_DIR}/include" -DALLOT_PORT=ALLOT_PORT_CORTEX_M
    -Wl,--require-defined=bench_check_step)
