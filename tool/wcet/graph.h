/// A function's control-flow graph, with a node for each instruction, and the order to run them in.
///
/// Edges that the instructions spell out are found by decoding. The analysis adds the others, such
/// as those of a jump table, as it comes upon them.
#ifndef ALLOT_TOOL_WCET_GRAPH_H
#define ALLOT_TOOL_WCET_GRAPH_H

#include "wcet/machine.h"

typedef struct node node;

/// What the analysis keeps at a node.
typedef struct node_work {
    machine *waiting;
    machine *invariant; ///< At the head of a loop that has no bound: covers every turn.
    uint32_t last_test; ///< A digest of what a conditional instruction last tested,
    bool may_count;     ///< and whether that may be counting the turns of a loop.
} node_work;

struct node {
    code_pointer place;
    uint8_t it_state;
    instruction instruction;
    node **successors;
    size_t successor_count;
    size_t sorted_count; ///< Of the successors, at the last graph_sort.
    node **predecessors;
    size_t predecessor_count;

    size_t position; ///< In the order.
    size_t loop_end; ///< At the head of a loop, the position after its last node. Otherwise 0.
    size_t mark;     ///< For graph_sort.

    node_work work;
};

typedef struct graph {
    arm_decoder *decoder;
    const code_map *code;
    node *entry;
    /// After graph_sort, each loop lies together behind its head, and only edges to the head of a
    /// loop from within it lead backwards.
    node **order;
    size_t count;
    size_t expanded; ///< How many have been decoded.
    void *index;     ///< For tsearch.
} graph;

graph graph_of(arm_decoder *decoder, const code_map *code, code_pointer entry);

void graph_release(graph *self);

/// The successor of `from` at `place`, or NULL if there was no such edge at the last sort.
node *graph_successor(const node *from, code_pointer place);

void graph_add_edge(graph *self, node *from, code_pointer place);

/// Follows the new edges and orders the nodes. False if they are too many, or too deeply nested.
bool graph_sort(graph *self);

/// Whether `call` is a BL into its own function: a far jump, or a call of a local subroutine.
bool is_local_call(const code_map *code, const instruction *call);

/// Whether what follows `call` looks like more of its function, as it does not if the compiler
/// knew that the callee never returns.
bool code_follows_call(const code_map *code, const instruction *call);

#endif
