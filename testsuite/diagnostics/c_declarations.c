int n = 3;
int n = 4;
int k;
double k;
static int f(void);
int f(int x);
double grid[n];
int negative[-1];
int copy = n;
unsigned float word;
extern static int classes;
restrict int *pointer;
struct pair {
    int a, a;
    int bits : 33;
    double tail[];
    struct pair inner;
};
union pair u;
enum { ONE = n };
int list[2] = {[2] = 1};
char text[2] = "long";
int few[1] = {1, 2};
_Static_assert(sizeof(int) == 2, "int has 16 bits");

int statements(int x)
{
    int x;
    int sized[n] = {0};
    break;
    goto nowhere;
    goto inside;
    {
        double row[n];
    inside:
    inside:;
    }
    switch (x) {
    case 1 ... 5:
    case 3:
    case n:
        continue;
    }
default:
    return 0;
}

void prototype(int rows[][*]);
void definition(int rows[][*]) {}
register int classed(void);
typedef int spread __attribute__((aligned(8)));
spread gaps[2];
