#include "report/wcet.h"

const char cycle_model_words[] =
    "Cycles are a model of a Cortex-M4, whatever the core, and not a measurement: load 2, store 1, "
    "pair 3, multiple 1 + N, divide 7, taken branch 3, most others 1. The model leaves out wait "
    "states, caches, contention for the bus, and interrupts.";

remark_words words_for(remark_kind kind)
{
    static const remark_words words[] = {
        [REMARK_LOOP] = {"loop", "a loop of unknown count"},
        [REMARK_RECURSION] = {"recursion", "recursion"},
        [REMARK_INDIRECT_JUMP] = {"indirect_jump", "an indirect jump"},
        [REMARK_INDIRECT_CALL] = {"indirect_call", "an indirect call"},
        [REMARK_SUPERVISOR_CALL] = {"supervisor_call", "a supervisor call"},
        [REMARK_WAIT] = {"wait", "a wait or a breakpoint"},
        [REMARK_UNKNOWN_STACK] = {"unknown_stack", "an unknown change of the stack pointer"},
        [REMARK_RETURNS_MASKED] = {"returns_masked", "a mask that may outlast the call"},
        [REMARK_UNKNOWN_INSTRUCTION] = {"unknown_instruction", "an unsupported instruction"},
        [REMARK_NOT_CODE] = {"not_code", "a path into data or out of the file"},
        [REMARK_TOO_COMPLEX] = {"too_complex", "code too complex to follow"},
        [REMARK_NO_RETURN] = {"no_return", "no path that returns"},
        [REMARK_FAULT_HANDLER] = {"fault_handler", "every path into the fault handler"},
        [REMARK_HOOK] = {"hook", "the body of the hook"},
        [REMARK_TRAP] = {"trap", "every path into the trap"},
        [REMARK_BOUNDED_LOOP] = {"loop", "a loop"},
    };
    return words[kind];
}
