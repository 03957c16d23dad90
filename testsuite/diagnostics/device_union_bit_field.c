/* nvcc cannot compile these initializers for the device. */
union small {
    signed bits : 2;
};

#pragma acc routine seq
int bits(int i)
{
    static const union small table[] = {{1}, {-1}};
    union small chosen = {i};
    return table[i].bits + chosen.bits + (union small){i}.bits;
}
