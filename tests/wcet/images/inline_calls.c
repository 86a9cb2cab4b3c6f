// A copy of each constant-time call that a header defines inline, for test_constant_time.c.
#include <allot/collector.h>
#include <allot/counted.h>

void *allot_retain_copy(void *object);
void allot_collector_set_copy(allot_collector *collector, void *place, const void *value);
void allot_scope_open_copy(allot_collector *collector, allot_scope *scope, void *pointers,
                           size_t count);
void allot_scope_close_copy(allot_collector *collector, allot_scope *scope);

void *allot_retain_copy(void *object)
{
    return allot_retain(object);
}

void allot_collector_set_copy(allot_collector *collector, void *place, const void *value)
{
    allot_collector_set(collector, place, value);
}

void allot_scope_open_copy(allot_collector *collector, allot_scope *scope, void *pointers,
                           size_t count)
{
    allot_scope_open(collector, scope, pointers, count);
}

void allot_scope_close_copy(allot_collector *collector, allot_scope *scope)
{
    allot_scope_close(collector, scope);
}
