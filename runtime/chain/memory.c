#include "runtime/chain/memory.h"

#include <pthread.h>
#include <string.h>

enum {
    REMEMBERED = 8,
    /* A survey can take a millisecond, so beyond the first few, each must be earned by this many offers. */
    SURVEY_PRICE = 256,
    MOST_CREDIT = 2 * REMEMBERED * SURVEY_PRICE,
    LONGEST_REST = 1024,
};

typedef struct {
    const Device *device;
    Setting setting;
    const char *why_not;
    Layout layout;
} Verdict;

typedef struct Memory {
    Verdict *verdicts[REMEMBERED];
    int next;
    int debt;
    int rest, failures; /* offers to let pass, and how often in a row holding has not gained */
} Memory;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Memory *lock_memory(Chain *chain)
{
    pthread_mutex_lock(&lock);
    if (!chain->memory)
        chain->memory = a2c_allocate(sizeof(Memory));
    return chain->memory;
}

bool a2c_keys_agree(const Stage *stage, const acc2cuda_word *a, const acc2cuda_word *b)
{
    vector_each (word, &stage->key)
        if (a[*word] != b[*word])
            return false;
    return true;
}

bool a2c_is_worth_holding(Chain *chain, const acc2cuda_word *arguments)
{
    Memory *memory = lock_memory(chain);
    int declined = 0, accepted = 0;
    memory->debt -= memory->debt > 0;
    for (int i = 0; i < REMEMBERED && memory->verdicts[i]; i++) {
        const Verdict *verdict = memory->verdicts[i];
        if (a2c_keys_agree(chain->links.items[0].stage, arguments, verdict->setting.round.words))
            ++*(verdict->why_not ? &declined : &accepted);
    }
    bool is_worth =
        memory->rest == 0 && (accepted || (!declined && memory->debt + SURVEY_PRICE <= MOST_CREDIT));
    memory->rest -= memory->rest > 0;
    pthread_mutex_unlock(&lock);
    return is_worth;
}

void a2c_note_outcome(Chain *chain, bool has_gained)
{
    Memory *memory = lock_memory(chain);
    memory->failures = has_gained ? 0 : (int)least(memory->failures + 1, LONGEST_REST);
    if (memory->failures > 2)
        memory->rest = (int)least((long)memory->failures * memory->failures, LONGEST_REST);
    pthread_mutex_unlock(&lock);
}

static bool settings_agree(const Chain *chain, const Setting *a, const Setting *b)
{
    for (size_t link = 0; link < chain->links.count; link++)
        if (!a2c_keys_agree(chain->links.items[link].stage, round_arguments(&a->round, link),
                            round_arguments(&b->round, link)))
            return false;
    return memcmp(a->loose, b->loose, sizeof(Range) * (size_t)a->loose_count) == 0;
}

static bool recall(Chain *chain, Verdict *wanted)
{
    Memory *memory = lock_memory(chain);
    bool is_found = false;
    for (int age = 1; !is_found && age <= REMEMBERED; age++) {
        const Verdict *verdict = memory->verdicts[(memory->next + REMEMBERED - age) % REMEMBERED];
        is_found = verdict && verdict->device == wanted->device &&
                   settings_agree(chain, &verdict->setting, &wanted->setting);
        if (is_found)
            *wanted = *verdict;
    }
    pthread_mutex_unlock(&lock);
    return is_found;
}

static void remember(Chain *chain, const Verdict *verdict, bool was_surveyed)
{
    Memory *memory = lock_memory(chain);
    Verdict **slot = &memory->verdicts[memory->next];
    memory->next = (memory->next + 1) % REMEMBERED;
    *slot = *slot ? *slot : a2c_allocate(sizeof **slot);
    **slot = *verdict;
    memory->debt += was_surveyed ? SURVEY_PRICE : 0;
    pthread_mutex_unlock(&lock);
}

const char *a2c_recall_layout(Region *region, Chain *chain, const Setting *setting, Layout *layout)
{
    Verdict verdict = {.device = region->device, .setting = *setting};
    if (!recall(chain, &verdict) || (!verdict.why_not && !a2c_layout_stands(region, &verdict.layout))) {
        const char *is_hopeless = verdict.why_not =
            a2c_why_not_worth_a_survey(region, chain, &setting->round);
        if (!verdict.why_not)
            verdict.why_not = a2c_lay_out(region, chain, &setting->round, setting->loose, &verdict.layout);
        if (!verdict.why_not)
            verdict.why_not = a2c_weigh_layout(region, chain, &verdict.layout);
        remember(chain, &verdict, !is_hopeless);
    }
    *layout = verdict.layout;
    return verdict.why_not;
}
