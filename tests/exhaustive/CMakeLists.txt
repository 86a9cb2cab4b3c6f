# The worlds are cut for blocks in steps of 8 bytes.
add_compile_definitions(_GNU_SOURCE)
include_directories("${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
allot_add_test(exhaustive explore.c heap_model.c heap_world.c pool_world.c test_exhaustive.c
    VARIANTS m32 plain)

if(TARGET test_exhaustive_plain)
    add_custom_target(exhaustive COMMAND test_exhaustive_plain "*" USES_TERMINAL VERBATIM)
endif()
