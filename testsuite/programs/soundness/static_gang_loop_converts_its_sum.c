/* A conversion in a reduction does not make a gang(static:) loop serial, which would lose its gangs' values.
 */
/* test: self-checking
 * test: needs device
 * test: report 'total' is converted between 'int' and 'float' at each step, so the gangs' result may differ */
int main(void)
{
    float amounts[2] = {33, 40};
    int total = 3, kept[2] = {0};
#pragma acc parallel num_gangs(2) copy(total)
    {
        int mine = 0;
#pragma acc loop gang(static : 1) reduction(+ : total)
        for (int i = 0; i < 2; i++) {
            mine = i + 5;
            total += amounts[i];
        }
#pragma acc loop gang(static : 1)
        for (int i = 0; i < 2; i++)
            kept[i] = mine;
    }
    return total != 76 || kept[0] != 5 || kept[1] != 6;
}
