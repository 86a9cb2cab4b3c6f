#include "schema/compile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/// Returns the header or else the error, for the caller to free.
static char *compile(const char *path, const char *text)
{
    char *message = NULL;
    size_t bytes = 0;
    schema_source source = {.path = path, .text = text, .bytes = strlen(text)};
    source.errors = open_memstream(&message, &bytes);
    schema_output output;
    if (schema_compile(&source, "<allot/store.h>", &output)) {
        fputs(output.header, source.errors);
    }
    fclose(source.errors);
    schema_release(&output);
    return message;
}

static void assert_says(const char *path, const char *text, const char *part)
{
    char *const said = compile(path, text);
    if (strstr(said, part) == NULL) {
        fail_msg("%s\ngave\n%.300s\nand not: %s", text, said, part);
    }
    free(said);
}

static void an_error_has_the_file_line_column_and_source_line(void **state)
{
    (void)state;
    assert_says("dir/s.schema", "\xEF\xBB\xBF// a\r\nclass A {\r\n\t/*\xC3\xA9*/ int8 int;\r\n}",
                "dir/s.schema:3:13: error: the C name 'int' is a keyword of C or C++\n"
                "    \t/*\xC3\xA9*/ int8 int;\n"
                "    \t           ^\n");
}

static void each_mistake_is_named_where_it_stands(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", ":1:1: error: expected a class"},
        {"class A {}", ":1:7: error: 'A' is empty"},
        {"class A { int8 x }", ":1:17: error: expected ';'"},
        {"class A { int8 x;", ":1:18: error: expected '}'"},
        {"class A { int x; }", ":1:11: error: expected a type"},
        {"class A { int8 x; int8 x; }", ":1:24: error: A has 'x' on line 1"},
        {"class A { int8 x; } class A { int8 y; }", ":1:27: error: 'A' is also defined"},
        {"struct S { S s; } class A { S s; }", ":1:12: error: expected a type"},
        {"class A { int8 x = 128; }", ":1:20: error: this number must be from 0 to 127"},
        {"class A { uint8 x = -1; }", ":1:21: error: 'x' is unsigned"},
        {"class A { uint8 x = 010; }", "octal"},
        {"class A { string<4> x = \"caf\xE9\"; }", ":1:29: error: this is not UTF-8"},
        {"// \xE9\n/// \xE9\nclass A { int8 x; }", ":2:5: error: this is not UTF-8"},
        {"class A { int8 x[2]; drop x[2]; }", "'A.x[2]' is both dropped and defined"},
        {"class A { uint64 x = 18446744073709551616; }", "must be from"},
        {"class A { float x = 1e39; }", "a float cannot hold"},
        {"class A { string x; }", "string<15>"},
        {"class A { string<1> x = \"ab\"; }", ":1:27: error: 'x' holds at most 1"},
        {"class A { string<1> x = \"\\x00\"; }", "zero byte"},
        {"class A { string<1> x = \"a; }", "does not end"},
        {"class A { int8 x[1] = {1, 2}; }", "at most 1 values"},
        {"class A { string<4095> x[32768]; }", "more than 32768 bytes"},
        {"class A { int8 x[2]; hash h(x); }", "neither an array"},
        {"class A { string<129> x; hash h(x); }", "at most 128 bytes"},
        {"class A { int8 x; drop x; }", "both dropped and defined"},
        {"class A { int8 x; } drop class A;", "both dropped and defined"},
        {"enum E { X = 1, Y = 1 } class A { E e; }", "'X' has the value 1"},
        {"class A { int8 x; } /*", "never ends"},
        {"class A { int8 \xC3\xA9; }", ":1:16: error: this character"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_says("s.schema", cases[i][0], cases[i][1]);
    }
}

static void a_name_that_would_clash_in_c_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"class A { int8 new; }", ":1:16: error: the C name 'new' is a keyword"},
        {"class A { int8 errno; }", "'errno' is a macro"},
        {"class A { int8 uint8_t; }", "'uint8_t' ends in _t"},
        {"class A { int8 _x; }", "'_x' is reserved"},
        {"class A_ { int8 x; }", "'A__data' is reserved"},
        {"enum INT8 { MAX } class A { int8 x; }", ":1:13: error: the C name 'INT8_MAX' is a macro"},
        {"class time { int8 x; }", "'time' is a name of the C library"},
        {"class allot { int8 x; }", "'allot_data' starts as Allot's"},
        {"class txn { int8 x; }", "'txn' is a parameter"},
        {"class key_x { int8 x; hash h(x); }", "'key_x' also comes from line 1"},
        {"class A { int8 x; }\nclass A_get_x { int8 y; }", ":2:7: error: the C name 'A_get_x'"},
        {"class A { int8 x; hash h(x);\nhash h(x); }", ":2:6: error: the C name 'A_find_h'"},
        {"class A { int8 x; } class a2 { A A; }", "'A' also comes"},
        {"class s_open { int8 x; }", "also comes from the file's name"},
        {"struct P { int8 x; } class A { P p; int8 p_x; hash h(p.x, p_x); }", "'key_p_x'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_says("s.schema", cases[i][0], cases[i][1]);
    }
}

static void a_file_name_that_cannot_be_c_is_refused(void **state)
{
    (void)state;
    static const char *const paths[] = {"2.schema",      "a\"b.schema",  "a\nb.schema", ".schema",
                                        "string.schema", "allot.schema", "a--b.schema"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        assert_says(paths[i], "class A { int8 x; }", "; rename the file");
    }
    assert_says("*/my log-2.schema", "class A { int8 x; }", "#define MY_LOG_2_BYTES(");
}

static void a_schema_gives_the_same_code_however_it_was_saved(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "\xEF\xBB\xBF/// One.\r\n/// Two.\r\nclass A {\r\n\tint8\tx;\r\n}\r\n\r\n",
        "/// One. \r/// Two.\t\rclass A{int8_t x;};",
        "/// One.\n\xC2\xA0/// Two.\nclass A {\xC2\xA0int8\xC2\xA0x; }",
    };
    char *const clean = compile("s.schema", "/// One.\n/// Two.\nclass A {\n    int8 x;\n};\n");
    assert_non_null(strstr(clean, "/// One.\n/// Two.\ntypedef struct A {"));
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        assert_says("s.schema", forms[i], clean);
    }
    free(clean);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_the_file_line_column_and_source_line),
        cmocka_unit_test(each_mistake_is_named_where_it_stands),
        cmocka_unit_test(a_name_that_would_clash_in_c_is_refused),
        cmocka_unit_test(a_file_name_that_cannot_be_c_is_refused),
        cmocka_unit_test(a_schema_gives_the_same_code_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
