# `make run` runs the Lisp on this machine, and `make qemu` on an emulated Cortex-M4F.

# Where `make dist` put allot.c and allot_libc.c.
ALLOT ?= ../../build/dist
OUT ?= build
BOARD = ../firmware

SOURCES = main.c evaluate.c read.c values.c
FLAGS = -std=c11 -O2 -Wall -Wextra -I../../include
ARM_FLAGS = -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard --specs=nano.specs \
    --specs=rdimon.specs -nostartfiles -ffunction-sections -Wl,--gc-sections

run: $(OUT)/lisp
	$<

qemu: $(OUT)/lisp.elf
	qemu-system-arm -M mps2-an386 -display none -nic user,restrict=on -semihosting -kernel $<

$(OUT)/lisp: $(SOURCES) lisp.h
	@mkdir -p $(OUT)
	$(CC) $(FLAGS) $(SOURCES) $(ALLOT)/allot.c -o $@

# The firmware example's board, with room for the 32 KiB and a deeper stack, and no timer.
$(OUT)/lisp.elf: $(SOURCES) lisp.h
	@mkdir -p $(OUT)
	sed 's/LENGTH = 32K/LENGTH = 64K/; s/STACK_BYTES = 4K/STACK_BYTES = 24K/' \
	    $(BOARD)/firmware.ld >$(OUT)/lisp.ld
	arm-none-eabi-gcc $(FLAGS) $(ARM_FLAGS) -T $(OUT)/lisp.ld -Wl,--defsym=systick_handler=abort \
	    $(SOURCES) $(BOARD)/startup.c $(ALLOT)/allot_libc.c -o $@

.PHONY: run qemu
