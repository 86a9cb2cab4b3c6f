/// The two workloads. A file that includes this defines the functions declared first, for its
/// collector, and they are inlined.
#ifndef BENCH_MANAGED_WORKLOADS_H
#define BENCH_MANAGED_WORKLOADS_H

#include "managed/managed_bench.h"
#include "support/support.h"

#include <allot/collector.h>

enum {
    TREE,
    VERTEX,
    TABLE
};

typedef struct tree {
    struct tree *left;
    struct tree *right;
} tree;

typedef struct vertex {
    struct vertex *edges[4];
    uint64_t value;
} vertex;

static inline void *managed_new(uint32_t type, size_t bytes);
/// Stores into any object, or into a scope if `object` is NULL.
static inline void managed_set(const void *object, void *place, const void *value);
/// Stores into the newest object.
static inline void managed_fill(void *object, void *place, const void *value);
static inline void managed_hold(allot_scope *scope, void *pointers, size_t count);
static inline void managed_let_go(allot_scope *scope);

static pause_log *current_log;

static inline void *logged_new(uint32_t type, size_t bytes)
{
    void *const object = managed_new(type, bytes);
    if (current_log != NULL) {
        note_allocation(current_log);
    }
    return object;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tree
static tree *make_tree(size_t nodes)
{
    if (nodes <= 1) {
        return nodes == 0 ? NULL : logged_new(TREE, sizeof(tree));
    }
    tree *halves[2] = {make_tree(nodes / 2), NULL};
    allot_scope scope;
    managed_hold(&scope, halves, 2);
    managed_set(NULL, &halves[1], make_tree((nodes - 1) / 2));
    tree *const top = logged_new(TREE, sizeof *top);
    managed_fill(top, &top->left, halves[0]);
    managed_fill(top, &top->right, halves[1]);
    managed_let_go(&scope);
    return top;
}

static uint64_t count_nodes(const tree *top)
{
    return top == NULL ? 0 : 1 + count_nodes(top->left) + count_nodes(top->right);
}
// NOLINTEND(misc-no-recursion)

/// Builds, counts and drops trees of 31 to 2,047 nodes, with equal allocation for each size.
static inline uint64_t churn_trees(uint64_t allocations)
{
    uint64_t nodes = 0;
    while (nodes < allocations) {
        for (size_t size = 32; size <= 2048; size *= 4) {
            for (size_t i = 0; i < 2048 / size; i++) {
                nodes += count_nodes(make_tree(size - 1));
            }
        }
    }
    return nodes;
}

/// Hubs are in a table and point at random hubs. Each owns a ring of three, whose members also
/// point at the hub and at a random one.
typedef struct graph {
    vertex **hubs;
    size_t count;
    seeded_random random;
} graph;

static inline vertex *random_hub(graph *self)
{
    return self->hubs[random_below(&self->random, self->count)];
}

static inline void replace_ring(graph *self, vertex *hub)
{
    vertex *ring[3];
    for (size_t i = 0; i < 3; i++) {
        ring[i] = logged_new(VERTEX, sizeof(vertex));
        ring[i]->value = self->random.state;
        managed_fill(ring[i], &ring[i]->edges[0], i == 0 ? NULL : ring[i - 1]);
        managed_fill(ring[i], &ring[i]->edges[2], hub);
        managed_fill(ring[i], &ring[i]->edges[3], random_hub(self));
        managed_set(hub, &hub->edges[0], ring[i]);
    }
    managed_set(ring[0], &ring[0]->edges[0], ring[2]);
    for (size_t i = 0; i < 3; i++) {
        managed_set(ring[i], &ring[i]->edges[1], ring[(i + 1) % 3]);
    }
}

static inline void build_graph(graph *self)
{
    for (size_t i = 0; i < self->count; i++) {
        managed_set(self->hubs, &self->hubs[i], managed_new(VERTEX, sizeof(vertex)));
    }
    for (size_t i = 0; i < self->count; i++) {
        replace_ring(self, self->hubs[i]);
        for (size_t edge = 1; edge < 4; edge++) {
            managed_set(self->hubs[i], &self->hubs[i]->edges[edge], random_hub(self));
        }
    }
}

/// Replaces the rings of random hubs, and rewires an edge of each.
static inline void churn_graph(graph *self, uint64_t allocations)
{
    for (uint64_t i = 0; i < allocations / 3; i++) {
        vertex *const hub = random_hub(self);
        replace_ring(self, hub);
        managed_set(hub, &hub->edges[1 + i % 3], random_hub(self));
    }
}

static inline uint64_t sum_graph(const graph *self)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        const vertex *const ring = self->hubs[i]->edges[1]->edges[0];
        sum = sum * 31 + ring->value + ring->edges[0]->value + ring->edges[1]->value;
    }
    return sum;
}

/// Builds the live data, warms up until all the memory has been used, and measures.
static inline void run_workload(const collector_job *job, collector_result *result)
{
    const bool is_graph = job->kind == CYCLIC_GRAPH;
    graph mesh = {.count = job->live_bytes / (4 * sizeof(vertex) + sizeof(void *)), .random = {1}};
    void *kept = is_graph ? managed_new(TABLE, mesh.count * sizeof(void *))
                          : make_tree(job->live_bytes / sizeof(tree));
    allot_scope scope;
    managed_hold(&scope, &kept, 1);
    mesh.hubs = kept;
    if (is_graph) {
        build_graph(&mesh);
        churn_graph(&mesh, job->memory_bytes / sizeof(vertex));
    } else {
        churn_trees(job->memory_bytes / sizeof(tree));
    }

    start_pause_log(&result->pauses, job->allocations);
    current_log = job->logs_pauses ? &result->pauses : NULL;
    const double start_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    if (is_graph) {
        churn_graph(&mesh, job->allocations);
    } else {
        result->checksum = churn_trees(job->allocations);
    }
    result->ns_an_allocation =
        (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start_ns) / (double)job->allocations;
    current_log = NULL;
    result->checksum += is_graph ? sum_graph(&mesh) : count_nodes(kept);
    managed_let_go(&scope);
}

#endif
