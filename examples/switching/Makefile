# The steps of docs/walkthrough.md, on a Cortex-M4F under QEMU.

# Where `make` put the tool, and `make dist` the library.
TOOL ?= ../../build
ALLOT ?= $(TOOL)/dist
OUT ?= build
BOARD = ../firmware

# The board's start-up code wants a handler for a timer that this firmware never starts.
build = mkdir -p $(OUT) && arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 \
    -mfloat-abi=hard --specs=nano.specs --specs=rdimon.specs -std=c11 -O2 -g -I$(ALLOT) \
    -ffunction-sections -fdata-sections -nostartfiles -T $(BOARD)/firmware.ld -Wl,--gc-sections \
    -Wl,--defsym=systick_handler=abort -o $(OUT)/$@.elf main.c $(BOARD)/startup.c
qemu = qemu-system-arm -M mps2-an386 -display none -serial none -monitor none \
    -nic user,restrict=on -kernel $@.elf
run = cd $(OUT) && $(qemu) -semihosting

# Stops at a fault or at the end, and asks about the heap.
inspect = cd $(OUT) && gdb-multiarch -q -batch $@.elf -x "$(abspath $(TOOL))/allot-gdb.py" \
    -ex 'target remote | $(qemu) -semihosting-config enable=on,target=gdb -S -gdb stdio' \
    -ex 'break _exit' -ex continue -ex 'allot inspect' -ex disconnect

record:
	$(build) recording.c $(ALLOT)/allot_wrap.c @$(ALLOT)/allot_wrap_libc.rsp
	$(run)

switch:
	$(build) $(ALLOT)/allot_libc.c $(if $(HEAP),-DALLOT_LIBC_HEAP_BYTES=$(HEAP))
	$(run)

overrun:
	$(build) $(ALLOT)/allot_libc.c -DALLOT_CHECKS=2 -DPLANT_OVERRUN=1
	$(inspect)

leak:
	$(build) $(ALLOT)/allot_libc.c -DALLOT_CHECKS=2 -DPLANT_LEAK=1
	$(inspect)

.PHONY: record switch overrun leak
