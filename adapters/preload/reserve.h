/// Real-time mode: ALLOT_RESERVE.
#ifndef ALLOT_PRELOAD_RESERVE_H
#define ALLOT_PRELOAD_RESERVE_H

#include "adapters/preload/allot_malloc.h"

extern allot_reserve reserve_status;

/// Maps, touches and locks the reserve, if the environment asks for one. If it cannot be had, says
/// why and ends the program.
void reserve_start(void);

#endif
