/* The long loops that a kernel runs in order only because the user said so: those marked `seq`, and those of
 * its `seq` routines. */
#ifndef LOOPS_SEQ_LOOPS_H
#define LOOPS_SEQ_LOOPS_H

#include "transforms/program/kernel.h"

/* If there are any, they lie in `*body`: a copy of the kernel's, with those routines written out in place. */
StmtList long_seq_loops(const Kernel *kernel, Stmt **body);

#endif
