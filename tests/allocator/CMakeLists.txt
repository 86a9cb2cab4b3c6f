include_directories("${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}") # For visitors and layouts.
allot_add_test(allocator test_allocator.c test_steps.c makers.c)
allot_add_test(allocator_state test_state.c spoil.c VARIANTS host guarded)
