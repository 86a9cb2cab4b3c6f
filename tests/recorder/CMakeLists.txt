# The recorder is tested through its reader, which is built again for each variant's word size.
file(GLOB reader "${allot_SOURCE_DIR}/tool/trace/*.c")
allot_add_test(recorder test_recorder.c test_stream.c test_damage.c test_threads.c fixture.c
    ${reader} VARIANTS m32 locked)
foreach(target IN ITEMS test_recorder_m32 test_recorder_locked)
    if(TARGET ${target})
        target_include_directories(${target} PRIVATE
            "${allot_SOURCE_DIR}/tool" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
        target_compile_definitions(${target} PRIVATE "HERE=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
    endif()
endforeach()
