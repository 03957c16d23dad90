/* Valid GNU C with no faithful spelling for nvcc is refused by name. */
_Decimal64 price;
register long counter __asm__("r12");
#pragma redefine_extname old_name new_name

int outer(int n)
{
    int inner(int k) { return k + n; }
    struct {
        double row[n];
    } holder;
    __builtin_apply_args();
    return inner(1);
}
