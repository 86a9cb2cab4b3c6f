// Each call whose header says "Time: constant" has no loop in its machine code, but for what
// `allowances` lists. A new call is covered as soon as it is documented.
#include "command.h"

#include <ctype.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_CALLS = 128,
    NAME_BYTES = 64,
};

/// What a call may do besides straight code.
typedef struct allowance {
    const char *call;
    const char *slow_paths[3]; ///< Functions that it leaves the rest to.
    size_t most_loops;
    bool calls_pointers; ///< To the user's functions.
    bool moves_nothing;  ///< Not even by memset or memcpy, which a compiler may make of a loop.
} allowance;

static const allowance allowances[] = {
    {"allot_arena_alloc", .slow_paths = {"allot_arena_serve_from_parent"}},
    {"allot_arena_aligned_alloc", .slow_paths = {"allot_arena_serve_from_parent"}},
    {"allot_arena_resize", .slow_paths = {"allot_arena_verify_block"}},
    {"allot_arena_rewind_to", .slow_paths = {"allot_arena_unwind"}},
    {"allot_cache_alloc", .slow_paths = {"cache_grow"}},
    {"allot_cache_free", .slow_paths = {"cache_replace_spare"}},
    {"allot_local_alloc",
     .slow_paths = {"allot_local_serve", "allot_local_attempt", "local_insist"}},
    {"allot_local_free", .slow_paths = {"allot_local_dispose"}},
    {"allot_scope_close_copy", .slow_paths = {"allot_scope_close_slowly"}},
    {"allot_txn_begin", .slow_paths = {"allot_store_wait_to_enter"}, .calls_pointers = true},
    {"allot_collector_set_copy", .calls_pointers = true},
    {"allot_recorder_note_alloc", .slow_paths = {"send_chunks"}, .calls_pointers = true},
    {"allot_recorder_note_aligned_alloc", .slow_paths = {"send_chunks"}, .calls_pointers = true},
    {"allot_recorder_note_realloc", .slow_paths = {"send_chunks"}, .calls_pointers = true},
    {"allot_recorder_note_free", .slow_paths = {"send_chunks"}, .calls_pointers = true},

    // An atomic operation is tried again if another core or an interrupt comes between.
    {"allot_retain_copy", .most_loops = 4},
    {"allot_release_later", .most_loops = 2},
    {"allot_counted_upgrade", .most_loops = 2},

    // Over the heap's regions.
    {"allot_local_post", .slow_paths = {"allot_local_send"}, .most_loops = 1},
    {"allot_local_usable_size", .most_loops = 1},

    // Of a fixed count, as is libgcc's division on a Cortex-M0.
    {"allot_cache_create", .slow_paths = {"allot_heap_walk_shells"}, .most_loops = 2},
    {"allot_collector_stats", .most_loops = 1},

    // Their headers give their time by naming another call.
    {.call = "allot_heap_aligned_realloc"},
    {.call = "allot_slab_aligned_realloc"},
};

/// These exist only with guards, and do their work through an allocator's table of functions.
static bool is_out_of_reach(const char *call)
{
    return strcmp(call, "allot_read_label") == 0 || strcmp(call, "allot_take_checkpoint") == 0;
}

typedef struct call_list {
    char names[MAX_CALLS][NAME_BYTES];
    size_t count;
} call_list;

static const allowance *allowance_for(const char *call)
{
    for (size_t i = 0; i < COUNT_OF(allowances); i++) {
        if (strcmp(allowances[i].call, call) == 0) {
            return &allowances[i];
        }
    }
    return NULL;
}

/// What a header defines itself is in images/inline_calls.c.
static void add_declared(call_list *calls, const char *declaration)
{
    const char *end = strchr(declaration, '(');
    assert_non_null(end);
    const char *start = end;
    while (start > declaration && (isalnum((unsigned char)start[-1]) || start[-1] == '_')) {
        start--;
    }
    const bool is_inline = declaration[0] == '#' || strstr(declaration, "_INLINE ") != NULL;
    assert_true(calls->count < MAX_CALLS);
    char *name = calls->names[calls->count];
    snprintf(name, NAME_BYTES, "%.*s%s", (int)(end - start), start, is_inline ? "_copy" : "");
    for (char *each = name; *each != '\0'; each++) {
        *each = (char)tolower((unsigned char)*each);
    }
    calls->count += allowance_for(name) == NULL && !is_out_of_reach(name);
}

static void read_header(call_list *calls, const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    bool is_constant = false;
    for (char line[256]; fgets(line, sizeof line, file) != NULL;) {
        char word[16];
        if (sscanf(line, "/// Time: %15[a-z]", word) == 1) {
            is_constant = strcmp(word, "constant") == 0;
        } else if (is_constant && line[0] != '/') {
            add_declared(calls, line);
            is_constant = false;
        }
    }
    fclose(file);
}

static bool keeps_to(const json_t *entry, const allowance *allowed)
{
    const json_t *obstacles = json_object_get(entry, "unbounded");
    size_t loops = json_array_size(json_object_get(entry, "bounded_loops"));
    size_t others = 0;
    for (size_t i = 0; i < json_array_size(obstacles); i++) {
        const char *kind = string_at(json_array_get(obstacles, i), "kind");
        if (strcmp(kind, "loop") == 0) {
            loops++;
        } else {
            others += !allowed->calls_pointers || strcmp(kind, "indirect_call") != 0;
        }
    }
    return loops <= allowed->most_loops && others == 0;
}

static const char *const images[] = {WHOLE_IMAGES};

/// Names and counts the calls, in each image, that do not keep to `allowed`.
static size_t count_breaches(const call_list *calls, const allowance *allowed, bool is_expected)
{
    // The headers allow for zeroing and copying, and so does a struct's assignment.
    char path[4096];
    const char *arguments[MAX_CALLS + 16] = {path, "--hook=memset", "--hook=memcpy",
                                             "--hook=memmove"};
    size_t count = allowed->moves_nothing ? 1 : 4;
    for (size_t i = 0; i < COUNT_OF(allowed->slow_paths) && allowed->slow_paths[i] != NULL; i++) {
        arguments[count++] = "--hook";
        arguments[count++] = allowed->slow_paths[i];
    }
    for (size_t i = 0; i < calls->count; i++) {
        arguments[count++] = calls->names[i];
    }
    arguments[count] = NULL;
    size_t breaches = 0;
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        snprintf(path, sizeof path, IMAGE("%s"), images[i]);
        json_t *root = wcet_json(ALLOT_PLAIN_TOOL, arguments);
        assert_int_equal(json_array_size(root), calls->count);
        for (size_t j = 0; j < calls->count; j++) {
            const bool is_breach = !keeps_to(json_array_get(root, j), allowed);
            breaches += is_breach;
            if (is_breach && !is_expected) {
                print_error("not constant: see `allot wcet %s %s`\n", path, calls->names[j]);
            }
        }
        json_decref(root);
    }
    return breaches;
}

static void no_constant_time_call_has_a_loop(void **state)
{
    (void)state;
    static call_list calls;
    glob_t headers;
    assert_int_equal(glob(SOURCE_DIR "/include/allot/*.h", 0, NULL, &headers), 0);
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        read_header(&calls, headers.gl_pathv[i]);
    }
    globfree(&headers);
    assert_true(calls.count >= 36);
    assert_int_equal(count_breaches(&calls, &(allowance){0}, false), 0);
}

static void no_call_loops_beyond_its_allowance(void **state)
{
    (void)state;
    static call_list one = {.count = 1};
    size_t breaches = 0;
    for (size_t i = 0; i < COUNT_OF(allowances); i++) {
        snprintf(one.names[0], NAME_BYTES, "%s", allowances[i].call);
        breaches += count_breaches(&one, &allowances[i], false);
    }
    assert_int_equal(breaches, 0);
}

static void alloc_and_free_neither_fill_nor_copy(void **state)
{
    (void)state;
    static const call_list calls = {{"allot_heap_alloc", "allot_heap_aligned_alloc",
                                     "allot_heap_free", "allot_pool_alloc", "allot_pool_free",
                                     "allot_slab_alloc", "allot_slab_free"},
                                    7};
    const allowance strict = {.moves_nothing = true};
    assert_int_equal(count_breaches(&calls, &strict, false), 0);
    assert_int_equal(count_breaches(&(call_list){{"allot_heap_calloc"}, 1}, &strict, true),
                     COUNT_OF(images));
}

static void the_loops_of_a_linear_call_are_found(void **state)
{
    (void)state;
    static const call_list calls = {{"allot_heap_check", "allot_list_heap_alloc"}, 2};
    assert_int_equal(count_breaches(&calls, &(allowance){.calls_pointers = true}, true),
                     2 * COUNT_OF(images));
}

int run_constant_time_tests(void)
{
    const struct CMUnitTest constant_time[] = {
        cmocka_unit_test(no_constant_time_call_has_a_loop),
        cmocka_unit_test(no_call_loops_beyond_its_allowance),
        cmocka_unit_test(alloc_and_free_neither_fill_nor_copy),
        cmocka_unit_test(the_loops_of_a_linear_call_are_found),
    };
    return cmocka_run_group_tests(constant_time, NULL, NULL);
}
