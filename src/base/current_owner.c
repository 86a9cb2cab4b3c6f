#include "base/compiler.h"

#include <allot/origin.h>

#if ALLOT_DEFAULT_HOOKS
ALLOT_DEFAULT allot_owner allot_current_owner(void)
{
    return (allot_owner){.number = 0};
}
#endif
