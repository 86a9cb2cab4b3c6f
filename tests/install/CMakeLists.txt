# Each way to get Allot, followed from outside the checkout. user/ is the project that gets it.
add_custom_target(test_install DEPENDS allot_installed)

set(promises
    the_two_files_serve_alone
    fetched_it_serves_the_host
    fetched_it_serves_firmware
    the_tool_builds_within_a_directory_named_allot
    installed_it_serves_the_host
    installed_it_serves_firmware
    pkg_config_finds_it
    a_sanitized_program_never_gets_unwatched_blocks
    an_installation_passes_its_switches_on
    each_header_compiles_alone_as_c11_and_cxx17
    the_tool_and_gdb_find_their_files
    the_man_page_says_what_help_says)
if(EXISTS /etc/debian_version)
    list(APPEND promises the_deb_holds_the_tool_and_names_what_it_needs)
endif()
foreach(promise IN LISTS promises)
    add_test(NAME install.${promise} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises.sh" ${promise}
        "${allot_BINARY_DIR}" "${ALLOT_WARNINGS}")
endforeach()

# For clang-tidy.
add_library(install_sources OBJECT EXCLUDE_FROM_ALL
    user/heap.c user/kernel.c user/malloc.c user/pool.c user/store.c)
target_include_directories(install_sources PRIVATE
    "${ALLOT_DIST_DIR}" ../freertos/stand_in "${allot_SOURCE_DIR}/adapters/preload")
target_link_libraries(install_sources PRIVATE allot)
allot_add_schema(install_sources user/notes.schema)
allot_lint_as_firmware(BOARD m4f LIBC newlib-nano SOURCES user/adapters.cpp)
