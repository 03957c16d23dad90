/* The rows of a pointer table are exchanged on the device by code that never names a pointer type. */
/* test: report table 'table' is indexed as one array */
#include <stdint.h>
#include <stdio.h>

enum { N = 32 };
static double cells[N][N], *rows[N], column[N];

static void print_column(double **table)
{
#pragma acc parallel loop present(table[0:N]) copyout(column)
    for (int i = 0; i < N; i++)
        column[i] = table[i][3];
    printf("%g %g %g\n", column[0], column[1], column[2]);
}

static void exchange_bytes(unsigned char *bytes)
{
#pragma acc parallel loop present(bytes[0:2 * sizeof(double *)])
    for (size_t k = 0; k < sizeof(double *); k++) {
        unsigned char first = bytes[k];
        bytes[k] = bytes[k + sizeof(double *)];
        bytes[k + sizeof(double *)] = first;
    }
}

static void exchange_through_handle(double **table)
{
    uintptr_t handle[1];
#pragma acc data create(handle)
    {
#pragma acc serial present(table[0:N])
        handle[0] = (uintptr_t)(table + 1);
#pragma acc serial
        for (size_t k = 0; k < sizeof(double *); k++) {
            unsigned char *bytes = (unsigned char *)handle[0];
            unsigned char first = bytes[k];
            bytes[k] = bytes[k + sizeof(double *)];
            bytes[k + sizeof(double *)] = first;
        }
    }
}

int main(void)
{
    double **table = rows;
    for (int way = 0; way < 2; way++) {
        for (int i = 0; i < N; i++) {
            rows[i] = cells[i];
            cells[i][3] = i;
        }
#pragma acc data copyin(table[0:N][0:N])
        {
            print_column(table);
            if (way == 0)
                exchange_bytes((unsigned char *)table);
            else
                exchange_through_handle(table);
            print_column(table);
        }
    }
}
