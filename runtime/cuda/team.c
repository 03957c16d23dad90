/* Helper threads for staged transfers. They sleep between jobs, and are left asleep at exit. */
#include "runtime/cuda/calls.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

static pthread_mutex_t owner = PTHREAD_MUTEX_INITIALIZER, lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_posted = PTHREAD_COND_INITIALIZER, work_done = PTHREAD_COND_INITIALIZER;
static size_t helpers, vacancies, working;
static void (*posted_job)(void *);
static void *posted_context;

static void *help(void *unused)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        while (vacancies == 0)
            pthread_cond_wait(&work_posted, &lock);
        vacancies--;
        working++;
        pthread_mutex_unlock(&lock);
        posted_job(posted_context);
        pthread_mutex_lock(&lock);
        if (--working == 0)
            pthread_cond_signal(&work_done);
    }
    return unused;
}

static void start_helpers(void)
{
    cpu_set_t processors;
    int members = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
    /* The program's signals are not for these threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (int i = 1; i < members && i < MOST_TEAM_MEMBERS; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, help, NULL) != 0)
            break;
        pthread_detach(thread);
        helpers++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void a2c_team_run(size_t members, void (*job)(void *context), void *context)
{
    /* Waiting for the team could deadlock: its job may be waiting for the stream that called us. */
    if (members <= 1 || pthread_mutex_trylock(&owner) != 0) {
        job(context);
        return;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_helpers);
    pthread_mutex_lock(&lock);
    posted_job = job;
    posted_context = context;
    vacancies = members - 1 < helpers ? members - 1 : helpers;
    pthread_cond_broadcast(&work_posted);
    pthread_mutex_unlock(&lock);

    job(context);

    pthread_mutex_lock(&lock);
    vacancies = 0;
    while (working > 0)
        pthread_cond_wait(&work_done, &lock);
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&owner);
}
