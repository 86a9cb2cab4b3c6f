/// Says where the program and its libraries are loaded, so that call sites can be looked up.
#ifndef ALLOT_RECORD_MODULES_H
#define ALLOT_RECORD_MODULES_H

#include <allot/recorder.h>

/// Gives `write`, which takes all or nothing, a chunk for each, the program first. It must come
/// before any event.
void modules_describe(allot_recorder_write *write, void *context);

#endif
