/* Gives a thread several neighbouring iterations of a streaming loop, with 16-byte accesses. */
#ifndef SCHEDULES_VECTORISE_H
#define SCHEDULES_VECTORISE_H

#include "transforms/planning/kernel.h"

Schedule schedule_vectorise;

#endif
