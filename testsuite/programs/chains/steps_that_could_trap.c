/* Chains take some of the steps that are too dangerous for a single stencil, and must be as careful. */
/* test: tolerance 0
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: report in one pass
 * test: report a subscript, a divisor or a loop's length depends on what the steps compute */
#include "../stencil/steps_that_could_trap.c" // NOLINT(bugprone-suspicious-include)
