// usage: lisp [--debug] [TEXT]
// Prints the value of TEXT or, without it, of a program that allocates two million cells. All of
// the Lisp's memory is one array of 32 KiB.
#include "lisp.h"

#include <allot/heap.h>

#include <stdio.h>
#include <string.h>

static const char demonstration[] =
    "(define range (lambda (n list) (if (< 0 n) (range (- n 1) (cons n list)) list)))"
    "(define map (lambda (f from to) (if from (map f (cdr from) (cons (f (car from)) to)) to)))"
    "(define sum (lambda (list total) (if list (sum (cdr list) (+ total (car list))) total)))"
    "(define shift (lambda (k) (lambda (x) (+ k x))))"
    "(define repeat (lambda (n total)"
    "  (if (< 0 n) (repeat (- n 1) (+ total (sum (map (shift n) (range 20 '()) '()) 0))) total)))"
    "(repeat 6000 0)";

#define DEMONSTRATION_VALUE (6000LL * (20 * 21 / 2) + 20LL * (6000 * 6001 / 2))

static int run(const char *text, bool debugs)
{
    static unsigned char memory[32 * 1024];
    static lisp interpreter;
    const allot_allocator heap = allot_heap_as_allocator(allot_heap_init(memory, sizeof memory));
    value result = lisp_open(&interpreter, heap, debugs) ? lisp_run(&interpreter, text) : NULL;
    if (interpreter.error != NULL) {
        fprintf(stderr, "lisp: %s\n", interpreter.error);
        return 1;
    }
    print_value(result);
    if (text != demonstration) {
        return 0;
    }
    const allot_collector_report report = allot_collector_stats(interpreter.collector);
    printf("%lu allocations in 32 KiB: %lu cycles, %lu stalls\n", interpreter.allocations,
           (unsigned long)report.cycles, (unsigned long)report.stalls);
    return number_of(&interpreter, result) == DEMONSTRATION_VALUE && report.stalls == 0 ? 0 : 1;
}

#if defined(__unix__) || defined(__APPLE__)
int main(int argc, char **argv)
{
    const bool debugs = argc > 1 && strcmp(argv[1], "--debug") == 0;
    const int text = debugs ? 2 : 1;
    return run(argc > text ? argv[text] : demonstration, debugs);
}
#else
int main(void)
{
    return run(demonstration, false);
}
#endif
