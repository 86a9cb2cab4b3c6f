#include "console.h"
#include "kernel.h"

/// As most do, it neither returns nor thinks of the recording.
void vApplicationMallocFailedHook(void)
{
    board_exit(0);
}
