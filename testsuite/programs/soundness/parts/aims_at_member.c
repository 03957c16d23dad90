/* Makes pointers of which the file with the regions sees nothing. */
#include "aims_at_member.h"

int main(void)
{
    static double y[N];
    struct Settings settings = {1, 0};
#pragma acc data copy(settings)
    {
        /* A member that the region does not read is fair game. */
        accumulate(&settings, &settings.total, y);
        accumulate(&settings, &settings.scale, y);
    }
}
