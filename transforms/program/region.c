#include "transforms/program/region.h"

#include "ast/edit/build.h"

Symbol *region_variable(void)
{
    return symbol_variable("region", type_pointer_to(type_intrinsic(INTRINSIC_REGION, NO_EXPRS)));
}
