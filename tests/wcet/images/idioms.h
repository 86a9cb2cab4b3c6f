#ifndef TESTS_WCET_IMAGES_IDIOMS_H
#define TESTS_WCET_IMAGES_IDIOMS_H

#include <stdint.h>

uint32_t dense_switch(uint32_t a, uint32_t b);
uint32_t switches_in_a_loop(uint32_t a, uint32_t b);
uint32_t divides(uint32_t a, uint32_t b);
uint32_t calls_by_table(uint32_t a, uint32_t b);
uint32_t shares_a_local(uint32_t a, uint32_t b);
uint32_t sums_an_array(uint32_t a, uint32_t b);
uint32_t sums_any_number(uint32_t a, uint32_t b);

#endif
