/* Tuning's choices for given times, and its file. */
#include "testsuite/runtime/helpers.h"

#include "runtime/tuning/file.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static Contest contest_of(int shapes)
{
    Contest contest = {0};
    for (int i = 0; i < shapes; i++)
        a2c_enter_shape(&contest, (acc2cuda_shape){32 << i, 1, 1, 1});
    return contest;
}

/* Launch number n of shape s takes microseconds[s] * work[n % works]. Returns the number of trials. */
static int hold(Contest *contest, const double *microseconds, const double *work, int works)
{
    int trials = 0;
    for (int entrant; (entrant = a2c_next_entrant(contest)) != NO_ENTRANT; trials++)
        a2c_add_time(contest, entrant, (long)(1e3 * microseconds[entrant] * work[trials % works]));
    assert_true(contest->is_decided);
    return trials;
}

static const double EVEN[] = {1};

static int winner_of(double usual, double other)
{
    Contest contest = contest_of(2);
    hold(&contest, (double[]){usual, other}, EVEN, 1);
    return contest.winner;
}

TEST(the_fastest_wins_and_the_hopeless_drop_out)
{
    Contest contest = contest_of(5);
    assert_int_equal(hold(&contest, (double[]){1000, 2000, 900, 880, 1100}, EVEN, 1), 5 + 1 + 3 + 3 + 2);
    assert_int_equal(contest.winner, 3);
}

TEST(a_small_gain_is_no_win)
{
    assert_int_equal(winner_of(1000, 985), 0);
    assert_int_equal(winner_of(1000, 975), 1);
    assert_int_equal(winner_of(4, 3.85), 0);
    assert_int_equal(winner_of(4, 3.75), 1);
}

TEST(a_short_kernel_gets_more_trials)
{
    Contest contest = contest_of(2);
    assert_int_equal(hold(&contest, (double[]){20, 20}, EVEN, 1), 9 + 7);
}

TEST(luck_and_shrinking_work_make_no_winner)
{
    const double alike[] = {1000, 1000, 1000};
    Contest lucky = contest_of(3), shrinking = contest_of(3);
    hold(&lucky, alike, (double[]){1, 1, 1, 0.5, 1, 1, 1, 1, 1, 1, 1}, 11);
    hold(&shrinking, alike, (double[]){1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5}, 11);
    assert_int_equal(lucky.winner, 0);
    assert_int_equal(shrinking.winner, 0);
}

TEST(alternating_work_makes_no_winner)
{
    for (int shapes = 2; shapes <= 4; shapes++) {
        Contest two = contest_of(shapes), three = contest_of(shapes);
        hold(&two, (double[]){1000, 1020, 1020, 1020}, (double[]){4, 1}, 2);
        hold(&three, (double[]){1000, 1020, 1020, 1020}, (double[]){4, 2, 1}, 3);
        assert_int_equal(two.winner, 0);
        assert_int_equal(three.winner, 0);
    }
}

TEST(one_delay_does_not_cost_the_win)
{
    Contest contest = contest_of(2);
    hold(&contest, (double[]){1000, 900}, (double[]){1, 1, 1, 1.4, 1, 1, 1, 1}, 8);
    assert_int_equal(contest.winner, 1);
}

TEST(running_trials_count)
{
    Contest contest = contest_of(2);
    const int order[] = {0, 0, 0, 1, 0, 1, 0, 1};
    for (int trial = 0; trial < 8; trial++) {
        assert_int_equal(a2c_next_entrant(&contest), order[trial]);
        contest.entrants[order[trial]].running++;
    }
    assert_int_equal(a2c_next_entrant(&contest), NO_ENTRANT);
    assert_false(contest.is_decided);
}

TEST(one_shape_needs_no_trial)
{
    Contest contest = contest_of(1);
    assert_int_equal(a2c_enter_shape(&contest, contest.entrants[0].shape), 0);
    assert_int_equal(hold(&contest, EVEN, EVEN, 1), 0);
}

/* ---- The file */

static Record *record_of(Records *records, char *build, char *kernel, int shapes)
{
    Contest fresh = contest_of(shapes);
    return a2c_record_for(records, &(RecordName){"program", build, "a\tcard", kernel, "100"}, &fresh);
}

static char *text_of_one_contest(void)
{
    Records records = {0};
    hold(&record_of(&records, "1", "kernel", 2)->contest, (double[]){1000, 500}, EVEN, 1);
    char *text = a2c_records_as_text(&records);
    a2c_free_records(&records);
    return text;
}

TEST(a_winner_comes_back_for_the_same_shapes_only)
{
    char *text = text_of_one_contest();
    assert_non_null(strstr(text, "\ta card\tkernel\t100\t64x1x1*1\t32x1x1*1 1000000 1000000 "));
    Records records = {0};
    assert_int_equal(a2c_records_from_text(&records, text, strlen(text)), TEXT_IS_SOUND);
    assert_int_equal(record_of(&records, "1", "kernel", 2)->contest.winner, 1);
    assert_int_equal(a2c_count_times(&record_of(&records, "1", "kernel", 3)->contest), 0);
    assert_int_equal(a2c_count_times(&record_of(&records, "2", "kernel", 2)->contest), 0);
    a2c_free_records(&records);
    free(text);
}

TEST(any_cut_or_changed_byte_is_noticed)
{
    char *whole = text_of_one_contest();
    size_t bytes = strlen(whole);
    for (size_t place = 1; place < bytes; place++) {
        Records records = {0};
        char *cut = strndup(whole, place), *changed = strdup(whole);
        changed[place] ^= 1;
        assert_int_equal(a2c_records_from_text(&records, cut, place), TEXT_IS_DAMAGED);
        assert_int_not_equal(a2c_records_from_text(&records, changed, bytes), TEXT_IS_SOUND);
        assert_int_equal(records.count, 0);
        free(cut);
        free(changed);
    }
    free(whole);
}

/* A line as a user might write it, under the right checksum. */
static TextState read_edited(Records *records, const char *winner_and_shapes)
{
    char text[512];
    int bytes = sprintf(text, "acc2cuda tuning 1\nprogram\t1\ta card\tkernel\t100\t%s\n", winner_and_shapes);
    bytes += sprintf(text + bytes, "checksum %016llx\n",
                     (unsigned long long)hash_of_bytes(0, text, (size_t)bytes));
    return a2c_records_from_text(records, text, (size_t)bytes);
}

TEST(an_edited_line_brings_in_no_shape_of_its_own)
{
    const char *const sound[] = {
        "2048x1x1*1\t32x1x1*1\t64x1x1*1",
        "2048x1x1*1\t32x1x1*1 900000 900000 900000 900000 900000\t2048x1x1*1 200000 200000 200000",
        "64x1x1*1\t64x1x1*1 1 1 1 1 1 1 1 1 1 1 1 1\t32x1x1*1\t32x1x1*1 99999999999999999"};
    const char *const damaged[] = {"32x1x1*1",
                                   "undecided\t0x1x1*1",
                                   "undecided\t32x1x1*-1",
                                   "undecided\t32x1x1*1 5x",
                                   "undecided\t32x1x1*4294967297",
                                   "undecided\t32x1x1*1 99999999999999999999"};
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++) {
        Records records = {0};
        assert_int_equal(read_edited(&records, sound[i]), TEXT_IS_SOUND);
        const Contest *contest = &record_of(&records, "1", "kernel", 2)->contest;
        assert_int_equal(contest->entrants[contest->winner].shape.x, 32);
        a2c_free_records(&records);
    }
    for (size_t i = 0; i < sizeof damaged / sizeof *damaged; i++)
        assert_int_equal(read_edited(&(Records){0}, damaged[i]), TEXT_IS_DAMAGED);
}

static void save_times(const char *path, char *build, char *kernel, int times)
{
    Records records = {0};
    Record *record = record_of(&records, build, kernel, 2);
    for (int i = 0; i < times; i++)
        a2c_add_time(&record->contest, i % 2, 1000000);
    record->is_changed = true;
    a2c_save_records(&records, path);
    a2c_free_records(&records);
}

TEST(processes_lose_nothing_of_each_other)
{
    enum { PROCESSES = 8 };
    char path[] = "tuning-XXXXXX";
    close(mkstemp(path));
    save_times(path, "old", "shared", 5);
    for (int process = 0; process < PROCESSES; process++) {
        if (fork() == 0) {
            save_times(path, "new", (char[]){(char)('a' + process), 0}, 1);
            save_times(path, "new", "shared", 1 + process % 4);
            _exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;
    Records records = {0};
    assert_true(a2c_load_records(&records, path));
    unlink(path);
    assert_int_equal(records.count, PROCESSES + 1);
    assert_int_equal(a2c_count_times(&record_of(&records, "new", "shared", 2)->contest), 4);
    a2c_free_records(&records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_wins_and_the_hopeless_drop_out),
        cmocka_unit_test(a_small_gain_is_no_win),
        cmocka_unit_test(a_short_kernel_gets_more_trials),
        cmocka_unit_test(luck_and_shrinking_work_make_no_winner),
        cmocka_unit_test(alternating_work_makes_no_winner),
        cmocka_unit_test(one_delay_does_not_cost_the_win),
        cmocka_unit_test(running_trials_count),
        cmocka_unit_test(one_shape_needs_no_trial),
        cmocka_unit_test(a_winner_comes_back_for_the_same_shapes_only),
        cmocka_unit_test(any_cut_or_changed_byte_is_noticed),
        cmocka_unit_test(an_edited_line_brings_in_no_shape_of_its_own),
        cmocka_unit_test(processes_lose_nothing_of_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
