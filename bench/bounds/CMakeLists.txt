file(GLOB traces CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/traces/*.trace")
allot_add_benchmark(bounds SOURCES game.c main.c strategies.c ARGUMENTS ${traces})
target_link_libraries(bench_bounds PRIVATE allot_sizing)
