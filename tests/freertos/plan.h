// In the form that `allot plan` writes.
#ifndef ALLOT_TESTS_FREERTOS_PLAN_H
#define ALLOT_TESTS_FREERTOS_PLAN_H

#define ALLOT_PLAN_TABLE(ROW) ROW(16, 3) ROW(56, 0) ROW(64, 2)
#define ALLOT_PLAN_HEAP_BYTES 6000

#endif
