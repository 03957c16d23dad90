/* Settles what each loop does with scalars, so that only memory can still tie its iterations together. */
#ifndef LOOPS_SETTLE_H
#define LOOPS_SETTLE_H

#include "transforms/program/program.h"

/* Offloaded code, and what lies around it. */
typedef struct {
    Program *program;
    Stmt *body;
    ReductionList reductions; /* of the construct, which its loops inherit */
    /* Whether the value that `body` leaves in a variable can be read afterwards. */
    bool (*is_read_at_end)(Symbol *variable, bool is_loop_index, void *context);
    void *context;
    /* Optional. Asked when a gang loop carries a scalar from one iteration to the next: whether that is a
     * gang's own running value, which is no dependence. */
    bool (*is_gang_state)(Symbol *variable, void *context);
    Stmt *function_body; /* all the code that can see the function's variables, as the user wrote it */
    /* Which gang an iteration goes to may show, so that any value it leaves for later may be such state. */
    bool tells_gangs_apart;
} Offloaded;

/* Afterwards indices and private variables are declared where they are private, and no plan has privates.
 * A loop that is not serial is counted, and lists all that it reduces (in the form of variable_as_span); any
 * other outer scalar that it writes is meant to be shared. Loops that cannot be made so become serial. */
void settle_loops(const Offloaded *code);

/* Makes the loop serial, with a line in the report; and a warning, if the user said otherwise. */
void keep_serial(Unit *unit, Report *report, Stmt *loop, const char *reason);
/* Takes that line back, for a loop that runs in another `form`, such as "a scan". */
void withdraw_serial_note(Unit *unit, const Stmt *loop, const char *form);
/* Those warnings say how the loop runs, so they wait for this call, which follows the search for scans. */
void warn_of_wrong_marks(Unit *unit);
SymbolSet variables_updated_atomically(Stmt *stmt);
/* For a loop that runs in parallel in another way. */
void withdraw_no_scan_note(Unit *unit, const Stmt *loop);

#endif
