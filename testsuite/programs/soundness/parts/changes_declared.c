extern double level;
#pragma acc declare create(level)

#pragma acc routine seq
void raise_level(void);

void raise_level(void)
{
    level += 1;
}
