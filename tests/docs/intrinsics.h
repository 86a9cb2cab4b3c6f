/// A STAND-IN, not IAR's header: what the port in docs/porting.md uses, of it and of Allot's core.
#ifndef ALLOT_TESTS_DOCS_INTRINSICS_H
#define ALLOT_TESTS_DOCS_INTRINSICS_H

typedef struct allot_lock allot_lock;

typedef unsigned long __istate_t;
__istate_t __get_interrupt_state(void);
void __set_interrupt_state(__istate_t state);
void __disable_interrupt(void);

#endif
