#include "base/compiler.h"

#include <allot/guard.h>

#if ALLOT_GUARDS && ALLOT_DEFAULT_HOOKS
ALLOT_DEFAULT void allot_on_report(const allot_report *report)
{
    (void)report;
}
#endif
