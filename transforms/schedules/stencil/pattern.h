/* A kernel seen as a box of points, each of which touches fields at fixed offsets from itself. */
#ifndef STENCIL_PATTERN_H
#define STENCIL_PATTERN_H

#include "transforms/schedules/band/band.h"

enum { MOST_AXES = 3 };

/* One access. Axes are counted slowest first, and offsets from the point that the first write goes to. */
typedef struct {
    const Access *access;
    int low[MOST_AXES], high[MOST_AXES]; /* they differ within a loop over offsets */
    Expr *offsets[MOST_AXES];            /* ints */
} Tap;
typedef LIST(Tap *) TapList;

/* The element for a point is base[start + the sum of index * stride], and the last stride is 1. */
typedef struct {
    Expr *base, *start;
    Expr *strides[MOST_AXES];
    Type *type;
    TapList taps;
    bool is_read, is_written;
} Field;
typedef LIST(Field *) FieldList;

typedef struct {
    Kernel *kernel;
    Band *band;
    int rank;
    NestLoop *axes[MOST_AXES];
    FieldList fields;
    AccessList others; /* reads that are not of that form */
    Map filed_fields;  /* by their bases and starts */
} Pattern;

/* The parallel loops must make a box, every write must be to a field, and all other loops must be short.
 * Returns NULL, or why not. */
const char *pattern_find(Kernel *kernel, Pattern *pattern);
/* The iterations of a loop with constant bounds that is short enough to unroll; else 0. */
int short_loop_count(const LoopShape *shape);

bool tap_is_centred(const Tap *tap);
/* How many different offsets it is read at. */
int field_points(const Field *field);
int field_radius(const Field *field, int axis);
int field_largest_radius(const Field *field);
const char *field_name(const Field *field);

/* ---- For the launcher. */

/* A copy that compares with every index of a modest box as `value` does, and leaves room to compute with. */
Expr *as_mark(const Expr *value);
/* Whether it can evaluate this even where a condition keeps the kernel from doing so. */
bool host_can_always_evaluate(const Pattern *pattern, Expr *expr);
/* The address of a base, or NULL if the launcher cannot work it out. */
Expr *base_address(const Pattern *pattern, const Expr *base);
/* Whether it can work out where the field's elements are. */
bool field_is_known_to_host(const Pattern *pattern, const Field *field);

#endif
