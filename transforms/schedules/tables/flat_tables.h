/* Pointer tables as arrays. */
#ifndef TABLES_FLAT_TABLES_H
#define TABLES_FLAT_TABLES_H

#include "transforms/program/kernel.h"

typedef struct {
    Symbol *table, *array; /* the kernel's parameter, and what its form takes instead */
    Type *element;
    SymbolList extents; /* of the array's rows, the innermost first; also parameters of the form */
} FlatTable;
/* The parameters of SCHEDULE_FLAT_TABLES. */
typedef LIST(FlatTable) FlatTableList;

/* NULL unless the kernel indexes pointer tables. The loops of its part are not decided yet. */
Variant *flat_tables_variant(Kernel *kernel);

#endif
