/// Chooses the size classes whose peak counts, in some traces, take least memory as pools.
#ifndef ALLOT_TOOL_BOUND_MEASURED_H
#define ALLOT_TOOL_BOUND_MEASURED_H

#include "bound/claims.h"

/// Each row's count is the most claims that it ever has. There is no row if there is no claim.
/// Returns false if memory runs out.
///
/// Time: two passes over the claims for each round, of which there are typically under 20.
bool measured_pools(const claims *made, engine_target target, pool_table *pools);

#endif
