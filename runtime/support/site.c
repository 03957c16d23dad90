/* See site.h. */
#include "runtime/support/site.h"

#include <stdio.h>

SiteName a2c_site_name(const Site *site)
{
    SiteName name;
    if (!site->file)
        snprintf(name.text, sizeof name.text, "%s", site->directive);
    else
        snprintf(name.text, sizeof name.text, "%s:%d: %s%s%s", site->file, site->line, site->directive,
                 site->function ? " in " : "", site->function ? site->function : "");
    return name;
}
