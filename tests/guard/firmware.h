/// What the firmware tests of the guards share. Each is one source file.
#ifndef ALLOT_TESTS_GUARD_FIRMWARE_H
#define ALLOT_TESTS_GUARD_FIRMWARE_H

#include "allot.h"
#include "guard/sites.h"

#include <cmocka.h>

// NOLINTBEGIN(misc-definitions-in-headers): see above
static allot_report last_report;
static unsigned fault_count;
static allot_owner current_owner;

void allot_on_report(const allot_report *report)
{
    last_report = *report;
}

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    (void)allocator;
    (void)pointer;
    assert_int_equal(fault, last_report.fault);
    fault_count++;
}

allot_owner allot_current_owner(void)
{
    return current_owner;
}
// NOLINTEND(misc-definitions-in-headers)

static inline allot_report claim_fault(allot_fault fault, const volatile void *block)
{
    assert_int_equal(fault_count, 1);
    assert_int_equal(last_report.fault, fault);
    assert_ptr_equal(last_report.label.block, block);
    fault_count = 0;
    return last_report;
}

static inline allot_label label_of(const void *block)
{
    allot_label label;
    assert_true(allot_read_label(allot_system_as_allocator(), block, &label));
    return label;
}

#endif
