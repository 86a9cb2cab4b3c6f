/// Chooses a table of pools from a summary of demand, without replaying anything.
///
/// A row gains the requests that find a free slot. It costs its pages, less what it takes off the
/// heap at the heap's fullest moment. At a given price of RAM, the best table is a shortest path
/// through the bands.
#ifndef ALLOT_TOOL_PLAN_MODEL_H
#define ALLOT_TOOL_PLAN_MODEL_H

#include "plan/demand.h"

/// A table needs a row, so this has one that leaves its sizes to the heap.
static inline pool_table plan_without_pools(uint32_t step_bytes)
{
    return (pool_table){.rows = {{step_bytes, 0}}, .count = 1};
}

typedef struct plan_model plan_model;

/// `summary` must outlive the model.
plan_model *plan_model_create(const demand *summary);

void plan_model_free(plan_model *self);

/// The table in which each further 1% of RAM serves at least `price` percent of the requests.
pool_table plan_model_choose(const plan_model *self, double price);

#endif
