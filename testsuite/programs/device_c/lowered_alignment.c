/* Members lie in the same places on both sides when a typedef or #pragma pack lowers their alignment. */
#include <stdio.h>

typedef long long Loose __attribute__((aligned(4)));
typedef double Looser __attribute__((aligned(2)));

struct Plain {
    int tag;
    Loose count;
    char mark;
    Looser values[3];
};

#pragma pack(push, 2)
struct Packed {
    char tag;
    Loose count;
    char mark;
    int wide __attribute__((aligned(16)));
};
#pragma pack(pop)

int main(void)
{
    struct Plain plain[2] = {{0}};
    struct Packed packed[2] = {{0}};
#pragma acc serial copy(plain, packed)
    {
        plain[1].count = 5;
        plain[1].values[2] = 3;
        packed[1].count = 9;
        packed[1].wide = 7;
    }
    printf("%lld %g %lld %d\n", plain[1].count, plain[1].values[2], packed[1].count, packed[1].wide);
}
