add_executable(test_schema test_compiler.c)
target_link_libraries(test_schema PRIVATE allot_schema PkgConfig::CMOCKA)
add_test(NAME schema.compiler COMMAND test_schema)

foreach(promise IN ITEMS generated_code_has_no_warning_in_c_or_cxx defaults_and_comments_stay_text
        handles_of_two_classes_do_not_mix both_files_are_written_or_neither)
    add_test(NAME schema.${promise} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises.sh" ${promise}
        $<TARGET_FILE:allot_tool> "${ALLOT_WARNINGS}")
endforeach()
