# The ordinary tool, since it finds its library beside itself, on programs with glibc's own malloc.
enable_language(CXX)
add_executable(recorded subject.c)
set_target_properties(recorded PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(recorded PRIVATE _GNU_SOURCE)
target_compile_options(recorded PRIVATE -g -fno-builtin)
target_link_libraries(recorded PRIVATE Threads::Threads -pie)

add_executable(recorded_cxx subject.cpp)
target_compile_options(recorded_cxx PRIVATE -g)
add_executable(recorded_static static.c)
target_link_options(recorded_static PRIVATE -static)

add_executable(test_record test_record.c)
target_compile_definitions(test_record PRIVATE "TOOL=\"$<TARGET_FILE:allot_tool>\""
    "LIBRARY=\"$<TARGET_FILE:allot_record>\"" "SUBJECT=\"$<TARGET_FILE:recorded>\"")
target_link_libraries(test_record PRIVATE tool_test_support)
add_dependencies(test_record allot_tool recorded recorded_cxx recorded_static)

set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch")
file(MAKE_DIRECTORY "${scratch}")
add_test(NAME record COMMAND test_record WORKING_DIRECTORY "${scratch}")
