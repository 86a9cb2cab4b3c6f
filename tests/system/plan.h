// Two blocks that the test's heap has no room for.
#define ALLOT_PLAN_TABLE(ROW) ROW(4000, 2)
