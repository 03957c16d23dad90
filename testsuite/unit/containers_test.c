/* Maps and sets, across the sizes at which they change their form. */
#include "support/set.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { COUNT = 1000 };

static const char keys[COUNT + 1];

static void copies_of_a_map_share_what_is_added_later(void **state)
{
    (void)state;
    Map map = {0};
    assert_null(map_get(&map, NULL));
    map_put(&map, NULL, &map);
    Map copy = map;
    for (int i = 0; i < COUNT; i++) {
        assert_null(map_get(&copy, &keys[i]));
        map_put(&map, &keys[i], &copy);
        map_put(&map, &keys[i], (void *)&keys[i + 1]);
    }
    for (int i = 0; i < COUNT; i++)
        assert_ptr_equal(map_get(&copy, &keys[i]), &keys[i + 1]);
    assert_ptr_equal(map_get(&copy, NULL), &map);
}

static void a_set_keeps_each_once_and_in_order(void **state)
{
    (void)state;
    SET(StringList) set = {0};
    for (int i = 0; i < COUNT; i++) {
        assert_false(set_has(set, &keys[i]));
        set_add(&set, &keys[i]);
        set_add(&set, &keys[i / 2]);
        assert_true(set_has(set, &keys[0]));
        assert_true(set_has(set, &keys[i]));
    }
    assert_int_equal(set.list.count, COUNT);
    list_each (key, set.list)
        assert_ptr_equal(key, &keys[key_index]);
}

static void rewinding_gives_back_zeroed_memory_and_keeps_the_rest(void **state)
{
    (void)state;
    enum { BLOCKS = 400, BYTES = 1 << 16, LARGE = 1 << 21 }; /* many chunks, of every kind */
    static const char zeros[BYTES];
    char *blocks[BLOCKS];
    const char *small = arena_copy("small", sizeof "small");
    const char *large = memcpy(arena_allocate(LARGE), "large", sizeof "large");
    ArenaMark mark = arena_mark();
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = memset(arena_allocate(BYTES), 1, BYTES);
    memset(arena_allocate(LARGE), 1, LARGE);
    arena_rewind(mark);
    for (int i = 0; i < BLOCKS; i++) {
        assert_ptr_equal(arena_allocate(BYTES), blocks[i]);
        assert_int_equal(memcmp(blocks[i], zeros, BYTES), 0);
    }
    assert_string_equal(small, "small");
    assert_string_equal(large, "large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_a_map_share_what_is_added_later),
        cmocka_unit_test(a_set_keeps_each_once_and_in_order),
        cmocka_unit_test(rewinding_gives_back_zeroed_memory_and_keeps_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
