/* Values that outlast the code at hand: in a variable of static storage, or in a device copy. */
#ifndef FLOW_LASTING_H
#define FLOW_LASTING_H

#include "ast/tree.h"

/* Code of the unit may read what a function leaves in the variable: in a later call, or back in a caller. */
bool global_is_read_after_return(Stmt *root, Symbol *variable);
/* A later directive or region of the function may read the device's copy, whatever the host has assigned. */
bool device_copy_is_read_after(Stmt *function_body, const Stmt *construct, Symbol *variable);

#endif
