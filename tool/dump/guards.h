/// Reading what ALLOT_CHECKS=2 adds.
#ifndef ALLOT_TOOL_DUMP_GUARDS_H
#define ALLOT_TOOL_DUMP_GUARDS_H

#include "dump/reader.h"

static inline void read_guards(dump_reader *reader)
{
    (void)reader;
}

#endif
