# The two generated files, built as users build them.
add_custom_target(test_dist ALL DEPENDS allot_dist)
add_library(frees_twice OBJECT EXCLUDE_FROM_ALL frees_twice.c) # For clang-tidy.
target_include_directories(frees_twice PRIVATE "${ALLOT_DIST_DIR}")

function(test_promises directory)
    foreach(promise IN LISTS ARGN)
        add_test(NAME dist.${promise} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises.sh" ${promise}
            "${directory}" "${ALLOT_WARNINGS}")
    endforeach()
endfunction()

test_promises("${ALLOT_DIST_DIR}"
    compiles_alone_without_warnings
    needs_only_the_mem_functions_and_has_no_mutable_globals
    links_unoptimised_at_each_level_of_checks
    all_code_goes_to_the_chosen_section
    the_header_is_cxx17_too)

# These run only the heap.
test_promises("${ALLOT_LEAN_DIR}"
    layouts_that_differ_fail_to_link
    the_default_fault_handler_stops_the_program
    a_hook_built_without_lto_replaces_the_default_built_with_it)
