#!/bin/sh
# usage: lisp.sh PROGRAM
# The example's own demonstration, and then programs that end well or badly, in both modes.
set -eu
lisp=$1
"$lisp"

# usage: expect OUTPUT TEXT
expect() {
    for mode in '' --debug; do
        got=$("$lisp" $mode "$2" 2>&1) || true
        [ "$got" = "$1" ] || { echo "$mode $2: got '$got', expected '$1'" >&2 && exit 1; }
    done
}

expect '(1 (2 a) . -3)' "(cons 1 (cons '(2 a) (- 0 3)))"
expect 120 '(define f (lambda (n) (if (< n 2) 1 (* n (f (- n 1)))))) (f 5)'
expect 7 '(((lambda (a) (lambda (b) (+ a b))) 3) 4)'
expect 'lisp: a name has no value' 'nobody'
expect 'lisp: a pair is needed' '(car 1)'
expect 'lisp: a number is needed' "(+ 1 'a)"
expect 'lisp: a function is needed' '(1 2)'
expect 'lisp: a number is too large' '(* 1000000 1000000)'
expect 'lisp: a bracket is missing' '(+ 1'
expect 'lisp: nested too deeply' '(define f (lambda () (+ 1 (f)))) (f)'
expect 'lisp: out of memory' "(define f (lambda (l) (f (cons l (cons l l))))) (f '())"
