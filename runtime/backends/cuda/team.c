/* Helper threads for staged transfers. They sleep between jobs, and are left asleep at exit. */
#include "runtime/backends/cuda/calls.h"

#include "runtime/support/helper_thread.h"

#include <sched.h>

struct Team {
    pthread_mutex_t owner, lock;
    pthread_cond_t work_posted, work_done;
    bool started;
    size_t helpers, vacancies, working;
    void (*job)(void *);
    void *context;
};

#define IDLE_TEAM                                                                                            \
    {                                                                                                        \
        .owner = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER,                               \
        .work_posted = PTHREAD_COND_INITIALIZER, .work_done = PTHREAD_COND_INITIALIZER                       \
    }
Team a2c_transfer_team = IDLE_TEAM, a2c_delivery_team = IDLE_TEAM;

static _Noreturn void *help(void *argument)
{
    Team *team = argument;
    pthread_mutex_lock(&team->lock);
    for (;;) {
        while (team->vacancies == 0)
            pthread_cond_wait(&team->work_posted, &team->lock);
        team->vacancies--;
        team->working++;
        pthread_mutex_unlock(&team->lock);
        team->job(team->context);
        pthread_mutex_lock(&team->lock);
        if (--team->working == 0)
            pthread_cond_signal(&team->work_done);
    }
}

static void start_helpers(Team *team)
{
    cpu_set_t processors;
    int members = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
    for (int i = 1; i < members && i < MOST_TEAM_MEMBERS; i++) {
        pthread_t thread;
        if (!a2c_start_helper(&thread, help, team))
            break;
        pthread_detach(thread);
        team->helpers++;
    }
    team->started = true;
}

void a2c_team_run(Team *team, size_t members, void (*job)(void *context), void *context)
{
    if (members <= 1 || pthread_mutex_trylock(&team->owner) != 0) {
        job(context);
        return;
    }
    if (!team->started)
        start_helpers(team);
    pthread_mutex_lock(&team->lock);
    team->job = job;
    team->context = context;
    team->vacancies = members - 1 < team->helpers ? members - 1 : team->helpers;
    pthread_cond_broadcast(&team->work_posted);
    pthread_mutex_unlock(&team->lock);

    job(context);

    pthread_mutex_lock(&team->lock);
    team->vacancies = 0;
    while (team->working > 0)
        pthread_cond_wait(&team->work_done, &team->lock);
    pthread_mutex_unlock(&team->lock);
    pthread_mutex_unlock(&team->owner);
}
