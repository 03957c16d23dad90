#pragma acc routine seq
long this_half(int depth, long seed);

#pragma acc routine seq
long other_half(int depth, long seed)
{
    return depth ? (this_half(depth - 1, seed * 3 % 1009) * 7 + seed) % 1000003 : seed;
}
