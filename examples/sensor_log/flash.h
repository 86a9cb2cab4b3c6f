/// flash.c stands in for a flash driver, in RAM, with a supply that can be cut.
#ifndef SENSOR_LOG_FLASH_H
#define SENSOR_LOG_FLASH_H

#include <stddef.h>

/// The power fails once so many more bytes have been erased or programmed.
void flash_cut_power_after(size_t bytes);

#endif
