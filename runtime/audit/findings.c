/* Prints what --check finds. */
#include "runtime/audit/account.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    Site site;
    Finding kind;
    const char *subject;
} Reported;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Reported) reported;

void a2c_report(const Site *site, Finding kind, const char *subject, const char *format, ...)
{
    pthread_mutex_lock(&lock);
    bool is_new = true;
    vector_each (earlier, &reported)
        is_new &= !same_site(&earlier->site, site) || earlier->kind != kind ||
                  strcmp(earlier->subject, subject) != 0;
    if (is_new) {
        *vector_add(&reported) = (Reported){*site, kind, subject};
        char text[1024];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        fprintf(stderr, "acc2cuda: check: %s: %s\n", a2c_site_name(site).text, text);
    }
    pthread_mutex_unlock(&lock);
}

bool a2c_has_findings(void)
{
    pthread_mutex_lock(&lock);
    bool any = reported.count > 0;
    pthread_mutex_unlock(&lock);
    return any;
}
