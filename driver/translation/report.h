/* What --report prints. */
#ifndef DRIVER_TRANSLATION_REPORT_H
#define DRIVER_TRANSLATION_REPORT_H

#include "ast/unit.h"

/* By file and line; remarks on one line keep the order in which they were made. */
void print_report(const Unit *unit, FILE *stream);

#endif
