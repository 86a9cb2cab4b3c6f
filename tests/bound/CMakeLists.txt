# These run on the tool's engines, which are the library as built for every alignment, with and
# without guards.
set(adversaries "${allot_SOURCE_DIR}/bench/bounds")
add_executable(test_bound test_bound.c test_command.c test_heap.c test_pools.c
    "${adversaries}/game.c" "${adversaries}/strategies.c")
target_include_directories(test_bound PRIVATE .. "${allot_SOURCE_DIR}/bench")
target_compile_definitions(test_bound PRIVATE _DEFAULT_SOURCE "C_COMPILER=\"${CMAKE_C_COMPILER}\"")
target_link_libraries(test_bound PRIVATE tool_test_support)
add_dependencies(test_bound tool_sanitized)

set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch")
file(MAKE_DIRECTORY "${scratch}")
add_test(NAME bound COMMAND test_bound WORKING_DIRECTORY "${scratch}")
