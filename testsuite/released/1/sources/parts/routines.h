/* Device routines and data that another file defines. */
enum { N = 2000 };

extern int gain, linked[N];
#pragma acc declare create(gain) link(linked)

#pragma acc routine seq
int amplified(int i);
#pragma acc routine vector
void scale_row(int *row, int length);
#pragma acc routine seq nohost
int device_only(int i);
