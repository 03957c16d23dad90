/* A small project for the tests of builds: a region in main.c calls a device routine in scale.c. */
#ifndef SCALE_H
#define SCALE_H

#define OFFSET 1

#pragma acc routine seq
int scale(int value);

#endif
