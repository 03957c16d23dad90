/* What every back end must do, tried by hand-written CUDA against the runtime's own interface. */
/* test: self-checking */
/* test: sources parts/back_end.cu */

int back_end_failures(void);

int main(void)
{
    return back_end_failures() != 0;
}
