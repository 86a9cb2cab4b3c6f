allot_add_test(allocator test_allocator.c test_steps.c makers.c)
set_source_files_properties(test_steps.c PROPERTIES # For the visitor of a check.
    INCLUDE_DIRECTORIES "${allot_SOURCE_DIR}/src;${allot_SOURCE_DIR}")
