# The adapters' shared heap, with the test as its only adapter.
file(GLOB system_files CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/adapters/system/*.c")
if("locked" IN_LIST ALLOT_TEST_VARIANTS)
    add_library(system_sources OBJECT ${system_files})
    target_include_directories(system_sources PUBLIC "${allot_SOURCE_DIR}" "${allot_SOURCE_DIR}/src")
    target_link_libraries(system_sources PRIVATE allot_locked)
    allot_strict(system_sources)
    set_source_files_properties(${system_files} PROPERTIES COMPILE_OPTIONS -fno-lto) # To be analysed.

    allot_add_test(system test_system.c VARIANTS locked)
    target_link_libraries(test_system_locked PRIVATE system_sources)
endif()

allot_add_test(system_planned test_planned.c ${system_files} VARIANTS locked guarded_locked)
foreach(target IN ITEMS test_system_planned_locked test_system_planned_guarded_locked)
    if(TARGET ${target})
        target_include_directories(${target} PRIVATE "${allot_SOURCE_DIR}" "${allot_SOURCE_DIR}/src")
        target_compile_definitions(${target} PRIVATE "ALLOT_PLAN_HEADER=\"tests/system/plan.h\"")
    endif()
endforeach()
