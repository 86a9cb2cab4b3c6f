/// The pool under guard, whose blocks are shells. Without ALLOT_GUARDS none of this is defined or
/// called.
#ifndef ALLOT_POOL_GUARDED_H
#define ALLOT_POOL_GUARDED_H

#include "guard/ward.h"
#include "pool/layout.h"

guard_ward allot_pool_ward(allot_pool *pool);

void *allot_pool_guarded_request(allot_pool *pool, void *block, size_t alignment, size_t bytes,
                                 allot_site site);
void allot_pool_guarded_free(allot_pool *pool, void *block, allot_site site);

// The pool's calls as they are without guards, on whole shells.

void allot_pool_free_shell(allot_pool *pool, void *shell);
bool allot_pool_walk_shells(allot_pool *pool, allot_visitor *visit, void *context);
allot_check_status allot_pool_check_shells(allot_pool *pool, allot_check_cursor *cursor,
                                           allot_visitor *visit, void *context);

#endif
