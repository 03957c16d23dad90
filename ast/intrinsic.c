#include "ast/intrinsic.h"

#define INTRINSIC_ROW(id, name, role) [INTRINSIC_##id] = {name, role},
static const struct {
    const char *spelling;
    enum { OTHER, QUERY, TYPE } role;
} intrinsics[INTRINSIC_COUNT] = {INTRINSICS(INTRINSIC_ROW)};

const char *intrinsic_spelling(Intrinsic intrinsic)
{
    return intrinsics[intrinsic].spelling;
}

bool intrinsic_is_query(Intrinsic intrinsic)
{
    return intrinsics[intrinsic].role == QUERY;
}
