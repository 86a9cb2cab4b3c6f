pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
set(example "${allot_SOURCE_DIR}/examples/sensor_log")

# As allot_add_test, with the schemas. The tests' own code is not worth optimising.
function(add_store_test name)
    allot_add_test(${name} fixture.c ${ARGN})
    foreach(variant IN LISTS ALLOT_TEST_VARIANTS)
        set(target test_${name}_${variant})
        if(TARGET ${target})
            allot_add_schema(${target} shop.schema)
            allot_add_schema(${target} later.schema)
            allot_add_schema(${target} numbers.schema)
            target_include_directories(${target} PRIVATE "${allot_SOURCE_DIR}"
                "${allot_SOURCE_DIR}/src" "${example}" ../freertos/stand_in)
            target_compile_definitions(${target} PRIVATE
                "FIXTURE_PATH=\"${CMAKE_CURRENT_SOURCE_DIR}/version-1.snapshot\"")
            if(name STREQUAL "store_oracle")
                target_link_libraries(${target} PRIVATE PkgConfig::SQLITE)
            endif()
        endif()
    endforeach()
endfunction()

file(GLOB test_sources test_*.c)
set_source_files_properties(${test_sources} PROPERTIES COMPILE_OPTIONS -O0)
add_store_test(store test_store.c test_cursors.c test_freertos.c test_memory.c test_numbers.c
    test_objects.c test_snapshots.c test_txn.c "${example}/flash.c" "${example}/slots.c"
    VARIANTS host m32 plain small)
add_store_test(store_oracle test_oracle.c VARIANTS host small)
add_store_test(store_threads test_threads.c VARIANTS guarded_locked)

# The example, on the host and on a Cortex-M4.
set(sources "${example}/flash.c" "${example}/sensor_log.c" "${example}/slots.c")
add_executable(example_sensor_log ${sources})
allot_add_schema(example_sensor_log "${example}/sensors.schema")
target_link_libraries(example_sensor_log PRIVATE allot_host)
allot_strict(example_sensor_log)
add_test(NAME example.sensor_log COMMAND sh -ec "\"$0\" >sensor_log.out; diff \"$1\" sensor_log.out"
    $<TARGET_FILE:example_sensor_log> "${CMAKE_CURRENT_SOURCE_DIR}/sensor_log.txt")

allot_generate_schema("${example}/sensors.schema")
allot_add_firmware(sensor_log BOARD m4f OPTIONS -Os "-I${schema_directory}"
    SOURCES ${sources} "${schema_source}" "${ALLOT_DIST_DIR}/allot.c")
get_target_property(objects firmware_sensor_log MANUALLY_ADDED_DEPENDENCIES)
list(FILTER objects INCLUDE REGEX "^object_sensor")
foreach(object IN LISTS objects)
    add_dependencies(${object} ${schema_target})
endforeach()
