#include "guard/fixture.h"

const subject *tested;
allot_allocator allocator;
_Thread_local uint8_t current_owner;

static _Thread_local allot_report last_report;
static _Thread_local unsigned report_count;

allot_owner allot_current_owner(void)
{
    return (allot_owner){current_owner};
}

void allot_on_report(const allot_report *report)
{
    last_report = *report;
    report_count++;
}

int start_guard_promise(void **state)
{
    current_owner = 0;
    report_count = 0;
    return start_promise(state);
}

int open_subject(void **state)
{
    const int status = start_guard_promise(state);
    allocator = tested->open();
    return status;
}

int run_on_subjects(const struct CMUnitTest *tests, size_t count)
{
    int failures = 0;
    for (tested = subjects; tested->name != NULL; tested++) {
        const int failed = _cmocka_run_group_tests(tested->name, tests, count, NULL, NULL);
        if (failed != 0) {
            print_error("Those failed on the %s.\n", tested->name);
        }
        failures += failed;
    }
    return failures;
}

SITE_FUNCTION uint8_t *alloc_here(size_t bytes)
{
    uint8_t *const block = allot_alloc(allocator, bytes);
    NO_TAIL_CALL();
    return block;
}

SITE_FUNCTION uint8_t *alloc_elsewhere(size_t bytes)
{
    uint8_t *const block = allot_calloc(allocator, 1, bytes);
    NO_TAIL_CALL();
    return block;
}

SITE_FUNCTION uint8_t *realloc_here(void *block, size_t old_bytes, size_t bytes)
{
    uint8_t *const resized = allot_realloc(allocator, block, old_bytes, bytes);
    NO_TAIL_CALL();
    return resized;
}

SITE_FUNCTION void free_here(void *block)
{
    allot_free(allocator, block);
    NO_TAIL_CALL();
}

allot_report claim_report(allot_fault fault)
{
    assert_int_equal(report_count, 1);
    assert_string_equal(ALLOT_FAULT_NAME(last_report.fault), ALLOT_FAULT_NAME(fault));
    report_count = 0;
    return last_report;
}

allot_report claim_fault(allot_fault fault, const void *pointer)
{
    const allot_report report = claim_report(fault);
    assert_one_fault(fault, pointer);
    return report;
}

void needs_no_sanitizer(void)
{
    if (ALLOT_SANITIZER || ALLOT_VALGRIND) {
        skip();
    }
}

void needs_reuse(void)
{
    if (tested->is_arena) {
        skip();
    }
}

allot_label label_of(const void *block)
{
    allot_label label;
    assert_true(allot_read_label(allocator, block, &label));
    return label;
}

bool whole_check(void)
{
    allot_check_cursor cursor = {0};
    return allot_check_step(allocator, &cursor, SIZE_MAX) == ALLOT_CHECK_SOUND;
}
