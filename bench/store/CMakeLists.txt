pkg_check_modules(STORE_PEERS REQUIRED IMPORTED_TARGET lmdb sqlite3)

allot_add_benchmark(store SOURCES allot.c footprint.c lmdb.c main.c sqlite.c)
allot_add_schema(bench_store records.schema)
target_link_libraries(bench_store PRIVATE PkgConfig::STORE_PEERS)

set(core allot_store_init allot_store_share allot_store_withdraw allot_store_measure
    allot_txn_begin allot_txn_commit allot_txn_rollback allot_store_insert allot_store_delete
    allot_store_read allot_store_write allot_store_write_string allot_store_find allot_cursor_open
    allot_cursor_open_all allot_cursor_advance)
set(snapshots allot_store_save allot_store_load allot_snapshot_check)
set(rest allot_store_add_memory allot_store_move_undo allot_store_create allot_store_grow
    allot_store_release allot_store_delete_all allot_store_check)
set(options -Os -DALLOT_PORT=ALLOT_PORT_CORTEX_M)

# The images are built only for a run of the benchmark.
allot_add_image(bench-store store_core CPU m4 ALLOT KEEP ${core} OPTIONS ${options})
allot_add_image(bench-store store_snapshots CPU m4 ALLOT KEEP ${core} ${snapshots} OPTIONS ${options})
allot_add_image(bench-store store_everything CPU m4 ALLOT KEEP ${core} ${snapshots} ${rest}
    OPTIONS ${options})

allot_generate_schema(records.schema)
allot_add_image(bench-store store_small CPU m4 ALLOT SOURCES images/small_store.c
    KEEP small_store_open small_store_insert small_store_find small_store_delete
        small_store_stack_bytes
    OPTIONS ${options} -iquote "${schema_directory}" "${schema_source}")
add_dependencies(image_store_small ${schema_target})
add_dependencies(bench_image_sources ${schema_target})
target_include_directories(bench_image_sources PRIVATE "${schema_directory}")
