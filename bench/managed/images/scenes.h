/// Heaps that each make one part of a cycle as dear as it can be.
#ifndef BENCH_MANAGED_IMAGES_SCENES_H
#define BENCH_MANAGED_IMAGES_SCENES_H

typedef enum scene {
    SCENE_LISTS,      ///< Cells that die at random, so that every chunk needs sweeping.
    SCENE_ARRAY,      ///< One long array, with each of its objects in another chunk than the last.
    SCENE_ROOTS,      ///< The same as one set of roots.
    SCENE_SCOPES,     ///< The same with a scope for each.
    SCENE_VECTORS,    ///< Short arrays.
    SCENE_LARGE,      ///< Objects that each go back to the parent.
    SCENE_WEAK,       ///< Weak references, half of whose objects die.
    SCENE_FINALISERS, ///< Objects with finalisers that do nothing.
    SCENES
} scene;

#endif
