/* File-scope forms that C++ lacks, and names that it or CUDA takes, against a file compiled as C. */
/* test: sources parts/plain_partner.c */
/* test: flags -w */
#include <complex.h>
#include <stdio.h>

const int limit = 3;
int class = 5;
int tentative[];
int twice_declared;
int twice_declared;
const int zero;
extern double y1;
int max(long a, int b);
int without_prototype();
float complex rotated(float complex z, double complex by);
long double complex widened(double complex z);
int read_back(void);
double sqrt(double);

static struct link {
    struct link *next;
    int value;
} second;
static struct link first = {&second, 1};
static struct link second = {&first, 2};
static int late[];
static int use_late(void)
{
    return late[1];
}
static int late[] = {7, 8};

struct flexible {
    int count;
    short items[];
} filled = {3, {1, 2, 3}};
union padded {
    struct {
        int length;
        char text[];
    } string;
    char room[16];
};
#ifdef __clang_analyzer__ /* clang-tidy would visit every element, and clang lacks the other form */
union padded padded;
int sparse[100000000];
#else
union padded padded = {{2, "ab"}};
int sparse[100000000] = {[99999999] = 1};
#endif
static const int *const file_literal = (int[]){4, 5};

typedef struct node *node;
struct node {
    node node;
    int this, EXIT_SUCCESS;
};
typedef int bool, wchar_t_;
enum { false, true, M_PI = 3, INT_MAX };
_Thread_local int per_thread = 6;

int new (int template)
{
    return template + 1;
}

inline int exported_inline(int x)
{
    return 10 * x;
}
extern int exported_inline(int x);

implicit_int(x)
{
    auto truncated = 2.5;
    return x + truncated;
}

static void release(int *value)
{
    printf("released %d\n", *value);
}

_Noreturn static void finish(void)
{
    exit(0);
}

int main(void)
{
    int released __attribute__((cleanup(release))) = 1;
    {
        int inner __attribute__((cleanup(release))) = 2;
        int limit = 9;
        {
            extern const int limit; // NOLINT(readability-redundant-declaration)
            printf("%d\n", limit);
        }
        printf("%d\n", limit);
    }
    printf("%d %d %g %d %d\n", read_back(), max(7, 2), y1, without_prototype((char)1, 1.5F), implicit_int(1));
    printf("%d %d %d %d\n", first.next->next->value, use_late(), sparse[99999999] + sparse[5],
           file_literal[1]);
    printf("%g %Lg\n", cimag(rotated(2, I)), cimagl(widened(3 * I)));
    puts(padded.string.text);
    struct node delete = {&delete, 1, 2};
    bool operator= true;
    printf("%d %d %d\n", delete.node->this + delete.EXIT_SUCCESS, operator+ M_PI + INT_MAX,
           per_thread + zero);

    /* A kernel uses this function's own types, and the names that kernels rely on. */
    typedef struct {
        enum { LOW, HIGH } level;
    } dim3;
    dim3 blockIdx[4];
    int acc2cuda = 2, threadIdx = 1, region = 3;
#pragma acc parallel loop copyout(blockIdx)
    for (int gridDim = 0; gridDim < 4; gridDim++)
        blockIdx[gridDim] = (dim3){sqrt(gridDim * acc2cuda) > threadIdx + region - 2 ? HIGH : LOW};
    printf("%d %d %s\n", blockIdx[1].level, blockIdx[3].level, __func__);
    goto try;
    try : finish()
        ;
}
