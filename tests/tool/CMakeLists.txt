# The command and its parts, built again under ASan and UBSan.

find_package(PkgConfig REQUIRED)
pkg_check_modules(tool_test_libraries REQUIRED IMPORTED_TARGET cmocka jansson)

# The `small` variant has the target's alignment, and the sanitizers.
if(NOT TARGET allot_small)
    allot_add_library(allot_small JOINED DEFINITIONS ${small_definitions} OPTIONS ${small_options})
endif()
add_library(allot_target32_sanitized ALIAS allot_small)
add_compile_options(-fsanitize=float-cast-overflow)

file(GLOB_RECURSE parts CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/tool/*.c")
list(REMOVE_ITEM parts "${allot_SOURCE_DIR}/tool/main.c" "${allot_SOURCE_DIR}/tool/engine/build.c")
add_library(tool_parts STATIC ${parts})
target_include_directories(tool_parts PUBLIC "${allot_SOURCE_DIR}/tool"
    PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(tool_parts PUBLIC _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_link_libraries(tool_parts PUBLIC m allot_engines allot_html_template allot_target32_sanitized
    PkgConfig::tool_test_libraries PkgConfig::elfutils PkgConfig::capstone)

# Compiling costs more than running. Linked, since only that puts it after the variant's own level.
add_library(tool_barely_optimised INTERFACE)
target_compile_options(tool_barely_optimised INTERFACE -Og)
target_link_libraries(tool_parts PUBLIC tool_barely_optimised)

add_executable(tool_sanitized "${allot_SOURCE_DIR}/tool/main.c")
target_link_libraries(tool_sanitized PRIVATE tool_parts)

# Analysers see these sources once, in the ordinary build.
set_target_properties(tool_parts tool_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(tool_test_support STATIC support.c traces.c)
target_compile_definitions(tool_test_support PUBLIC
    "SOURCE_DIR=\"${allot_SOURCE_DIR}\"" "ALLOT_TOOL=\"$<TARGET_FILE:tool_sanitized>\"")
target_link_libraries(tool_test_support PUBLIC tool_parts)

foreach(name IN ITEMS byte_count command demo lab logs plan replay report sizing trace)
    add_executable(test_tool_${name} test_${name}.c)
    target_link_libraries(test_tool_${name} PRIVATE tool_test_support)
    target_compile_options(test_tool_${name} PRIVATE ${ALLOT_WARNINGS}
        $<$<BOOL:${ALLOT_WERROR}>:-Werror>)
    add_dependencies(test_tool_${name} tool_sanitized)

    # A directory each, for scratch files, so that the tests can run at once.
    set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch/${name}")
    file(MAKE_DIRECTORY "${scratch}")
    add_test(NAME tool.${name} COMMAND test_tool_${name} WORKING_DIRECTORY "${scratch}")
endforeach()

# Not sanitized, since glibc's own malloc has to serve it.
add_executable(mtraced mtraced.c)
target_compile_options(mtraced PRIVATE -g)
target_compile_definitions(tool_test_support PRIVATE "MTRACED_PROGRAM=\"$<TARGET_FILE:mtraced>\"")
add_dependencies(tool_test_support mtraced)

target_sources(test_tool_report PRIVATE browser.c)
target_compile_definitions(test_tool_plan PRIVATE "C_COMPILER=\"${CMAKE_C_COMPILER}\"")
