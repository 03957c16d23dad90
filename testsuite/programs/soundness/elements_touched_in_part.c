/* Inferred bounds end with the last byte that is touched. The rest of that element is other data. */
/* test: report implicit copy(((char *)series)[16:
 * test: report 'series' has no bounds, so it is taken as ((char *)series)[16:
 * test: report implicit copy(((char *)words)[
 * test: report implicit copy of at most ((char *)series)[
 * test: no-stderr acc2cuda
 * test: also --disable=all */
#include <stdio.h>
#include <stdlib.h>

enum { N = 5 };

struct Series {
    long n;
    double scale;
    int values[];
};

struct Header {
    double origin, step;
};

/* `after` is a neighbour in the same allocation, so a copy too long would always reach it. */
static struct Series *series_before(int **after)
{
    struct Series *series = calloc(1, sizeof *series + (N + 3) * sizeof(int));
    series->n = N;
    *after = &series->values[N];
    return series;
}

static void show(const char *name, struct Series *series, const int *after)
{
    printf("%s:", name);
    for (int i = 0; i < N; i++)
        printf(" %d", series->values[i]);
    printf(", then %d\n", *after);
    free(series);
}

static void add_indices(struct Series *series, int n)
{
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
        series->values[i] += i;
}

static void host_writes_the_neighbour_meanwhile(int n)
{
    int *after;
    struct Series *series = series_before(&after);
    add_indices(series, n);
    *after = 7;
#pragma acc wait(1)
    show("meanwhile", series, after);
}

static void fill_under_a_bare_clause(struct Series *restrict series, int *restrict after, int n)
{
#pragma acc data copy(series)
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            series->values[i] = 2 * i;
        *after = 8;
    }
}

static void clause_has_no_bounds(int n)
{
    int *after;
    struct Series *series = series_before(&after);
    fill_under_a_bare_clause(series, after, n);
    show("no bounds", series, after);
}

static void add_to_present(struct Series *series, int n)
{
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
        series->values[i] += 10;
}

static void neighbour_is_present_too(int n)
{
    int *after;
    struct Series *series = series_before(&after);
#pragma acc data copyin(series[0:1]) copy(series->values[0:n])
#pragma acc data copy(after[0:1])
    {
        add_indices(series, n);
#pragma acc wait(1)
        add_to_present(series, n);
#pragma acc serial present(after[0:1])
        after[0] = 9;
    }
    show("present", series, after);
}

static void data_chooses_the_elements(int n)
{
    struct Series *series = calloc(1, sizeof *series + N * sizeof(int));
    int is_wanted[N + 3] = {1, 0, 1, 0, 1};
#pragma acc parallel loop
    for (int i = 0; i < n + 3; i++)
        if (is_wanted[i])
            series->values[i] = i + 1;
    show("chosen", series, is_wanted);
}

static void payload_follows_a_header(int n)
{
    struct Header *header = calloc(1, sizeof *header + (N + 3) * sizeof(int));
    int *payload = (int *)(header + 1);
    header->step = 3;
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
        ((int *)(header + 1))[i] = (int)header->step * i;
    payload[N] = 11;
#pragma acc wait(1)
    printf("payload: %d, then %d\n", payload[N - 1], payload[N]);
    free(header);
}

static void words_are_seen_as_bytes(int n)
{
    long *words = calloc(2, sizeof *words);
    unsigned char *bytes = (unsigned char *)words;
#pragma acc parallel loop async(1)
    for (int i = 2; i < n + 6; i++)
        ((unsigned char *)words)[i] += (unsigned char)i;
    bytes[1] = 12;
    bytes[N + 6] = 13;
#pragma acc wait(1)
    printf("bytes: %d, %d to %d, %d\n", bytes[1], bytes[2], bytes[N + 5], bytes[N + 6]);
    free(words);
}

static void count_present_bytes(struct Header *header, int first, int end)
{
#pragma acc parallel loop default(present)
    for (int i = first; i < end; i++)
        ((char *)header)[i] = (char)i;
}

static void pointer_lies_in_another_section(int n)
{
    char *bytes = calloc(2, sizeof(struct Header));
#pragma acc data copy(bytes[3:n])
#pragma acc data copy(bytes[0:3])
    count_present_bytes((struct Header *)bytes, 3, 3 + n);
    printf("sections: %d, %d to %d\n", bytes[2], bytes[3], bytes[n + 2]);
    free(bytes);
}

static void inner_clause_names_whole_elements(int n)
{
    struct Header *headers = calloc((size_t)n, sizeof *headers);
#pragma acc data copy(headers)
#pragma acc parallel loop present(headers[0:n])
    for (int i = 0; i < n; i++)
        ((double *)headers)[2L * i + 1] = i;
    printf("whole: %g\n", headers[n - 1].step);
    free(headers);
}

static void fetch_and_drop(struct Series *renamed)
{
    (void)renamed;
#pragma acc exit data copyout(renamed)
}

static void struct_and_member_leave_together(int n)
{
    int *after;
    struct Series *series = series_before(&after);
#pragma acc enter data copyin(series[0:1]) copyin(series->values[0:n])
    add_to_present(series, n);
    fetch_and_drop(series);
    show("together", series, after);
}

int main(void)
{
    host_writes_the_neighbour_meanwhile(N);
    clause_has_no_bounds(N);
    neighbour_is_present_too(N);
    data_chooses_the_elements(N);
    payload_follows_a_header(N);
    words_are_seen_as_bytes(N);
    pointer_lies_in_another_section(N);
    inner_clause_names_whole_elements(N);
    struct_and_member_leave_together(N);
}
