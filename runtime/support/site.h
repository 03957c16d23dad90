/* The place in the program that a message names. */
#ifndef RUNTIME_SUPPORT_SITE_H
#define RUNTIME_SUPPORT_SITE_H

#include <stdbool.h>

/* A directive, or with no file, the library routine named by `directive`. */
typedef struct {
    const char *file, *function, *directive;
    int line;
} Site;

static inline bool same_site(const Site *a, const Site *b)
{
    return a->line == b->line && a->file == b->file && a->directive == b->directive;
}

typedef struct {
    char text[320];
} SiteName;
/* "heat.c:12: parallel loop in main" */
SiteName a2c_site_name(const Site *site);

#endif
