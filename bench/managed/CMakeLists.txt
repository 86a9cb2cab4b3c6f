enable_language(CXX)
pkg_check_modules(BOEHM REQUIRED IMPORTED_TARGET bdw-gc)

allot_add_benchmark(managed
    SOURCES main.c collectors.c on_allot.c on_boehm.c pauses.c counts.c emulated.c)
add_library(bench_shared_ptr OBJECT shared_ptr.cpp) # Apart, since the warnings are C's.
set_target_properties(bench_shared_ptr PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_include_directories(bench_shared_ptr PRIVATE ..)
target_link_libraries(bench_managed PRIVATE bench_shared_ptr PkgConfig::BOEHM)

set(scenes CPU m4 ALLOT SOURCES images/scenes.c KEEP bench_begin bench_mutate bench_cons
    bench_store bench_stalls bench_counted bench_retain bench_release allot_collector_step)
allot_add_image(bench_managed managed-m4 ${scenes})
allot_add_image(bench_managed managed-m4-small ${scenes} OPTIONS -Os)

set(core allot_collector_init allot_collector_alloc_slowly allot_collector_set_slowly
    allot_scope_close_slowly allot_scope_refuse allot_collector_add_roots allot_collector_step)
allot_add_image(bench_managed collector-core-size CPU m4 ALLOT OPTIONS -Os KEEP ${core})
allot_add_image(bench_managed collector-size CPU m4 ALLOT OPTIONS -Os KEEP ${core}
    allot_collector_remove_roots allot_collector_background_step allot_collector_collect
    allot_collector_finalise allot_collector_weaken allot_collector_read_weak)
allot_add_image(bench_managed counted-size CPU m4 ALLOT OPTIONS -Os KEEP allot_counter_init
    allot_counter_drain allot_counted_new allot_retain_slowly allot_release_slowly
    allot_release_later allot_counted_weaken allot_counted_upgrade allot_counted_drop)
