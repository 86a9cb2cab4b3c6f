/// Banks under guard: each heap guards its own blocks, and all keep the first one's books. A wish
/// is the shell's note. Without ALLOT_GUARDS none of this is defined or called.
#ifndef ALLOT_BANKS_GUARDED_H
#define ALLOT_BANKS_GUARDED_H

#include <allot/banks.h>
#include <allot/origin.h>

/// Allocates or, given a `block`, moves it. `alignment` is a power of two.
void *allot_banks_guarded_request(allot_banks *banks, void *block, allot_wish wish,
                                  size_t alignment, size_t bytes, allot_site site);

/// Sets `*wish` if `block` was asked for with one. False after a fault.
bool allot_banks_guarded_wish(allot_banks *banks, const void *block, allot_site site,
                              allot_wish *wish);

#endif
