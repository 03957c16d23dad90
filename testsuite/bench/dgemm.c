/* The textbook matrix product in double precision. */
/* test: arguments 70
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#define REAL double
#define NAME "dgemm"
#include "sgemm.c"
