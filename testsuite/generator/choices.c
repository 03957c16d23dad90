#include "testsuite/generator/choices.h"

typedef struct {
    uint64_t key;
    int span;
    LIST(uint64_t) asked;
} Part;

typedef struct {
    const char *site;
    int halves;
} Taste;

static struct Choices {
    bool is_replay;
    uint64_t state;
    Record given, made;
    LIST(Part) open;
    LIST(Taste) tastes;
} choices;

/* The finaliser of SplitMix64. */
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int draw(int count)
{
    choices.state += 0x9e3779b97f4a7c15;
    return count > 1 ? (int)(scramble(choices.state) % (uint64_t)count) : 0;
}

static uint64_t key_for(const char *site)
{
    Part *part = &list_last(choices.open);
    uint64_t question = part->key, repeats = 0;
    for (; *site; site++)
        question = question * 131 + (unsigned char)*site;
    list_each (earlier, part->asked)
        repeats += earlier == question;
    list_add(&part->asked, question);
    return scramble(scramble(question) + repeats);
}

static int recorded(uint64_t key)
{
    list_each (choice, choices.given.choices)
        if (choice.key == key)
            return choice.value;
    return 0;
}

static int answer(uint64_t key, int value)
{
    list_add(&choices.made.choices, (Choice){key, value});
    return value;
}

void choices_from_seed(uint64_t seed)
{
    choices = (struct Choices){.state = scramble(seed)};
    list_add(&choices.open, (Part){0});
}

void choices_from_record(Record record)
{
    choices_from_seed(0);
    choices.is_replay = true;
    choices.given = record;
    choices.made.hoists = record.hoists;
}

Record choices_made(void)
{
    return choices.made;
}

int choose_evenly(const char *site, int count)
{
    uint64_t key = key_for(site);
    return answer(key, choices.is_replay ? recorded(key) % count : draw(count));
}

int choose_by_weight(const char *site, const int *weights, int count)
{
    uint64_t key = key_for(site);
    int value = 0, total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    if (choices.is_replay) {
        value = recorded(key);
        if (value >= count || weights[value] == 0)
            for (value = 0; value < count - 1 && weights[value] == 0;)
                value++;
    } else {
        for (int left = draw(total); value < count - 1 && left >= weights[value]; value++)
            left -= weights[value];
    }
    return answer(key, value);
}

/* How fond this program is of the oddity at `site`, in halves. */
static int taste(const char *site)
{
    static const int halves[] = {0, 0, 0, 1, 2, 2, 4, 7};
    list_each (known, choices.tastes)
        if (known.site == site)
            return known.halves;
    list_add(&choices.tastes, (Taste){site, halves[draw(COUNT_OF(halves))]});
    return list_last(choices.tastes).halves;
}

bool choose_rarely(const char *site, int percent)
{
    uint64_t key = key_for(site);
    return answer(key, choices.is_replay ? recorded(key) != 0 : draw(200) < percent * taste(site));
}

void enter_part(const char *site, const char *maker)
{
    uint64_t key = key_for(site);
    list_each (hoist, choices.given.hoists)
        key = hoist.outer == key ? hoist.inner : key;
    list_add(&choices.open, (Part){.key = key, .span = choices.made.parts.count});
    list_add(&choices.made.parts, (Span){.first = choices.made.choices.count, .key = key, .maker = maker});
}

void leave_part(void)
{
    choices.made.parts.items[list_last(choices.open).span].end = choices.made.choices.count;
    choices.open.count--;
}
