/* What the files of the heat programs share. */
typedef struct {
    int n;
    double rate;
} Plate;

void step(Plate plate, const double *from, double *to);
void swap(double **a, double **b);
double now(void);
