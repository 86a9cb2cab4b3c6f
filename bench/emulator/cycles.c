#include "emulator/cycles.h"

#include "support/support.h"

arm_decoder must_open_decoder(void)
{
    arm_decoder decoder;
    if (!arm_decoder_open(&decoder)) {
        errx(EXIT_BROKEN, "this Capstone cannot decode Arm code");
    }
    return decoder;
}

cost cost_of_code(arm_decoder *decoder, instruction_set set, const image *program, uint32_t address,
                  uint32_t bytes)
{
    cost sum = {0};
    for (uint32_t at = address; at < address + bytes;) {
        const encoding next =
            arm_decode(decoder, set, at, &program->code[at - IMAGE_CODE], address + bytes - at);
        if (next.kind == ENCODING_UNKNOWN) {
            errx(EXIT_BROKEN, "cannot decode the code at %#x", at);
        }
        sum = cost_sum(sum, (cost){1, next.cycles});
        at += next.bytes;
    }
    return sum;
}

cost cost_of_riscv_code(const image *program, uint32_t address, uint32_t bytes)
{
    cost sum = {0};
    for (uint32_t at = address; at < address + bytes;) {
        sum = cost_sum(sum, (cost){1, 1});
        at += (program->code[at - IMAGE_CODE] & 3U) == 3U ? 4U : 2U;
    }
    return sum;
}

void tally_add(tally *self, cost call)
{
    self->calls++;
    self->total.instructions += call.instructions;
    self->total.cycles += call.cycles;
    self->worst = cost_max(self->worst, call);
}

double tally_mean_cycles(tally calls)
{
    return (double)calls.total.cycles / (double)calls.calls;
}
