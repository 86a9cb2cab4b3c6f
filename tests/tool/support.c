#include "support.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

const char exhausted_trace[] = "a 1 5000\n"
                               "# a comment, so that lines and events differ\n"
                               "a 0x2f 4000\n";

const char fragmented_trace[] = "a 1 2004\na 2 8\na 3 2004\na 4 8\na 5 3000\n"
                                "f 1\nf 3\n"
                                "a 6 3500\n";

// The two holes share a size class, and the smaller one, freed last, is first in it.
const char passed_over_trace[] = "a 1 2100\na 2 8\na 3 2060\na 4 8\na 5 3000\n"
                                 "f 1\nf 3\n"
                                 "a 6 2100\n";

void write_file(const char *path, const char *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

uint8_t *read_file(const char *path, size_t *bytes)
{
    static uint8_t contents[(1 << 20) + 1];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    *bytes = fread(contents, 1, sizeof contents - 1, file);
    contents[*bytes] = '\0';
    fclose(file);
    return contents;
}

void write_trace(const char *text)
{
    write_file(TRACE_PATH, text, strlen(text));
}

static void read_text(const char *path, char *text, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

outcome run_redirected(const char *in_path, const char *out_path, const char *const *argv)
{
    const int replace = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in_path, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path, replace, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err.txt", replace, 0600);
    // posix_spawn does not write to its arguments, but its signature does not say so.
    char *const *arguments = NULL;
    memcpy(&arguments, &argv, sizeof arguments);
    pid_t child = 0;
    assert_int_equal(posix_spawn(&child, argv[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome result = {.status = WEXITSTATUS(status)};
    read_text(out_path, result.out, sizeof result.out);
    read_text("err.txt", result.err, sizeof result.err);
    // A sanitizer exits with 1, which would pass for "does not fit".
    if (!WIFEXITED(status) || strstr(result.err, "Sanitizer") != NULL ||
        strstr(result.err, "runtime error") != NULL) {
        fail_msg("%s crashed:\n%s", argv[0], result.err);
    }
    return result;
}

void assert_contains(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        fail_msg("expected \"%s\" in:\n%s", part, text);
    }
}

void assert_answer(outcome result, int status, const char *part)
{
    assert_string_equal(result.err, "");
    assert_contains(result.out, part);
    assert_int_equal(result.status, status);
}

void assert_error(outcome result, const char *part)
{
    assert_string_equal(result.out, "");
    assert_contains(result.err, part);
    assert_int_equal(result.status, 2);
}

json_t *json_of(outcome result, int status)
{
    assert_answer(result, status, "");
    json_t *const root = json_loads(result.out, 0, NULL);
    assert_non_null(root);
    return root;
}

json_int_t integer_at(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

const char *string_at(const json_t *object, const char *key)
{
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

uint32_t next_random(uint32_t *seed, uint32_t limit)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % limit;
}
