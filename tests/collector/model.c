#include "collector/model.h"

#include <string.h>

enum {
    NODES = 512, ///< Node 0 stands for NULL.
    MOST_EDGES = 24,
    SCOPES = 6,
    SCOPE_SLOTS = 3,
    WEAKS = 8,
    OPERATIONS_A_CHECK = 64,
    OPERATIONS_A_CENSUS = 2048,
};

typedef struct node {
    record *object; ///< NULL while the node is not in use.
    uintptr_t id;
    uint16_t edges[MOST_EDGES];
    uint16_t edge_count;
    bool is_reachable;
} node;

/// A pointer, and the oracle's copy of it.
typedef struct place {
    void *pointer;
    uint16_t *node;
} place;

static struct model {
    uint32_t seed;
    void (*between)(uint32_t *seed);
    uintptr_t ids;
    node nodes[NODES];
    uint16_t root_nodes[ROOTS];
    size_t open_scopes;
    allot_scope scopes[SCOPES];
    record *held[SCOPES][SCOPE_SLOTS];
    uint16_t held_nodes[SCOPES][SCOPE_SLOTS];
    allot_collector_weak *weaks[WEAKS];
    uintptr_t weak_ids[WEAKS];
} model;

static uint32_t roll(uint32_t limit)
{
    return random_below(&model.seed, limit);
}

static place edge_of(node *from, uint32_t edge)
{
    record *const object = from->object;
    return (place){edge == 0 ? &object->target : &object->entries[edge - 1].target,
                   &from->edges[edge]};
}

static void assert_holds(place at)
{
    assert_ptr_equal(*(record **)at.pointer, model.nodes[*at.node].object);
}

/// The end of a short random walk from a root or a scope.
static place random_place(void)
{
    const uint32_t root = roll(ROOTS);
    place at = {&roots[root], &model.root_nodes[root]};
    if (model.open_scopes != 0 && roll(3) == 0) {
        const uint32_t scope = roll((uint32_t)model.open_scopes);
        at = (place){&model.held[scope][root % SCOPE_SLOTS],
                     &model.held_nodes[scope][root % SCOPE_SLOTS]};
    }
    while (*at.node != 0 && roll(24) != 0) {
        at = edge_of(&model.nodes[*at.node], roll(model.nodes[*at.node].edge_count));
    }
    return at;
}

static void store(place at, uint16_t target)
{
    allot_collector_set(gc, at.pointer, model.nodes[target].object);
    *at.node = target;
}

static void reach(uint16_t *queue, size_t *count, uint16_t target)
{
    if (target != 0 && !model.nodes[target].is_reachable) {
        model.nodes[target].is_reachable = true;
        queue[(*count)++] = target;
    }
}

static void find_reachable(void)
{
    static uint16_t queue[NODES];
    size_t count = 0;
    for (size_t i = 0; i < NODES; i++) {
        model.nodes[i].is_reachable = false;
    }
    for (size_t i = 0; i < ROOTS; i++) {
        reach(queue, &count, model.root_nodes[i]);
    }
    for (size_t i = 0; i < model.open_scopes * SCOPE_SLOTS; i++) {
        reach(queue, &count, model.held_nodes[i / SCOPE_SLOTS][i % SCOPE_SLOTS]);
    }
    for (size_t done = 0; done < count; done++) {
        const node *const from = &model.nodes[queue[done]];
        for (uint32_t edge = 0; edge < from->edge_count; edge++) {
            reach(queue, &count, from->edges[edge]);
        }
    }
}

static bool count_reachable(const allot_block *block, void *count)
{
    const record *const object = block->address;
    const node *const mirror = &model.nodes[object->id % NODES];
    *(size_t *)count += mirror->is_reachable && mirror->id == object->id ? 1 : 0;
    return true;
}

/// All that is reachable is allocated and intact. The other nodes are forgotten. Returns how many
/// are left.
static size_t check_live_objects(void)
{
    find_reachable();
    size_t live = 0;
    for (node *each = &model.nodes[1]; each != &model.nodes[NODES]; each++) {
        if (!each->is_reachable) {
            *each = (node){0};
            continue;
        }
        live++;
        assert_int_equal(each->object->id, each->id);
        for (uint32_t edge = 0; edge < each->edge_count; edge++) {
            assert_holds(edge_of(each, edge));
        }
    }
    size_t seen = 0;
    allot_collector_walk(gc, count_reachable, &seen);
    assert_int_equal(seen, live);
    return live;
}

static void add_node(void)
{
    const uint16_t index = (uint16_t)(1 + roll(NODES - 1));
    const uint32_t type = roll(2) == 0 ? KNOT : RECORD;
    const uint16_t edges =
        (uint16_t)(type == KNOT ? KNOT_EDGES : 1 + roll(roll(4) == 0 ? MOST_EDGES : 4));
    if (model.nodes[index].object != NULL) {
        return;
    }
    record *const object =
        allot_collector_alloc(gc, type, sizeof *object + (edges - 1U) * sizeof(entry));
    if (object == NULL) {
        return;
    }
    object->id = ++model.ids * NODES + index;
    for (uint32_t edge = 1; edge < edges; edge++) {
        object->entries[edge - 1].number = 8; // Marking would crash on it.
    }
    model.nodes[index] = (node){.object = object, .id = object->id, .edge_count = edges};
    model.between(&model.seed);
    const place at = random_place();
    store(edge_of(&model.nodes[index], 0), *at.node);
    store(at, index);
}

/// The move that an incremental collector is most likely to lose.
static void move_pointer(void)
{
    const place from = random_place();
    const uint16_t moved = *from.node;
    store(from, 0);
    model.between(&model.seed);
    store(random_place(), moved);
}

static void open_or_close_scope(void)
{
    if (model.open_scopes < SCOPES && (model.open_scopes == 0 || roll(3) != 0)) {
        const size_t scope = model.open_scopes;
        for (size_t i = 0; i < SCOPE_SLOTS; i++) {
            model.held_nodes[scope][i] = *random_place().node;
            model.held[scope][i] = model.nodes[model.held_nodes[scope][i]].object;
        }
        allot_scope_open(gc, &model.scopes[scope], model.held[scope], SCOPE_SLOTS);
        model.open_scopes++;
        return;
    }
    const uint32_t scope = roll((uint32_t)model.open_scopes);
    const uint16_t result = model.held_nodes[scope][roll(SCOPE_SLOTS)];
    allot_scope_close(gc, &model.scopes[scope]);
    // As a stack frame would be.
    memset(&model.scopes[scope], 0xA4, (SCOPES - scope) * sizeof model.scopes[0]);
    memset(model.held[scope], 0xA4, (SCOPES - scope) * sizeof model.held[0]);
    model.open_scopes = scope;
    model.between(&model.seed);
    store(random_place(), result);
}

static void use_weak_reference(void)
{
    const uint32_t which = roll(WEAKS);
    const record *const read = allot_collector_read_weak(gc, model.weaks[which]);
    const uint16_t index = (uint16_t)(model.weak_ids[which] % NODES);
    const bool is_known = index != 0 && model.nodes[index].id == model.weak_ids[which];
    if (read != NULL) {
        model.between(&model.seed);
        assert_int_equal(read->id, model.weak_ids[which]);
    } else if (is_known) {
        find_reachable();
        assert_false(model.nodes[index].is_reachable);
    }
    if (read != NULL && is_known) {
        store(random_place(), index);
    }
    const node *const next = &model.nodes[*random_place().node];
    ALLOT_COLLECTOR_SET(gc, model.weaks[which], allot_collector_weaken(gc, next->object));
    model.weak_ids[which] = model.weaks[which] == NULL ? 0 : next->id;
}

static void operate(void)
{
    const uint32_t choice = roll(32);
    if (choice < 16) {
        add_node();
    } else if (choice < 22) {
        move_pointer();
    } else if (choice < 26) {
        const uint16_t target = *random_place().node;
        store(random_place(), target);
    } else if (choice < 29) {
        open_or_close_scope();
    } else if (choice < 31) {
        use_weak_reference();
    } else {
        allot_collector_step(gc, 1 + roll(40));
    }
}

void run_model(uint32_t seed, uint32_t operations, void (*between)(uint32_t *seed))
{
    model = (struct model){.ids = model.ids};
    model.seed = seed;
    model.between = between;
    allot_scope weak_roots;
    allot_collector_add_roots(gc, &weak_roots, model.weaks, WEAKS);
    for (uint32_t done = 1; done <= operations; done++) {
        operate();
        between(&model.seed);
        if (done % OPERATIONS_A_CHECK == 0) {
            check_live_objects();
        }
        if (done % OPERATIONS_A_CENSUS == 0) {
            const uint32_t cycles = allot_collector_stats(gc).cycles;
            while (allot_collector_stats(gc).cycles - cycles < 2) {
                allot_collector_step(gc, 50);
            }
            assert_int_equal(count_objects(), check_live_objects());
        }
    }
    allot_collector_remove_roots(gc, &weak_roots);
    if (model.open_scopes != 0) {
        allot_scope_close(gc, &model.scopes[0]);
    }
    for (size_t i = 0; i < ROOTS; i++) {
        ALLOT_COLLECTOR_SET(gc, roots[i], NULL);
    }
}
