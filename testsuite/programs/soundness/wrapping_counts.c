/* The runtime's counts of loops that wrap, against running those loops. */
/* test: self-checking */
/* test: sources parts/wrapping_counts.cu */
int count_wrong_counts(void);

int main(void)
{
    return count_wrong_counts() != 0;
}
