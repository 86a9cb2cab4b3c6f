# Bare-metal firmware for a Cortex-M4F. `make run` builds it and runs it under QEMU.

# Where `make dist` put allot_libc.c and allot.h.
ALLOT ?= ../../build/dist
OUT ?= build

CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard --specs=nano.specs \
    -std=c11 -O2 -g -Wall -Wextra -ffunction-sections -fdata-sections -I$(ALLOT)
# rdimon sends stdio and the exit status to the debugger, or to QEMU.
LDFLAGS = --specs=rdimon.specs -nostartfiles -T firmware.ld -Wl,--gc-sections

# The last file is all it takes to replace the C library's allocator.
SOURCES = main.c startup.c $(ALLOT)/allot_libc.c

$(OUT)/firmware.elf: $(SOURCES) startup.h firmware.ld Makefile
	@mkdir -p $(OUT)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SOURCES) -o $@

# The board's Ethernet port gets an isolated network, since QEMU warns of a port that has none.
run: $(OUT)/firmware.elf
	qemu-system-arm -M mps2-an386 -display none -nic user,restrict=on -semihosting \
	    -icount shift=5,sleep=off -kernel $<

clean:
	rm -f $(OUT)/firmware.elf

.PHONY: run clean
