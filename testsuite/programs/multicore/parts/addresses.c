/* Makes pointers that second_names.c cannot see being made. */
extern unsigned total;

unsigned *address_of_total(void)
{
    return &total;
}
