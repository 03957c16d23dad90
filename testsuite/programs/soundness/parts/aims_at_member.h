enum { N = 100 };

struct Settings {
    double scale, total;
};

void accumulate(const struct Settings *settings, double *sum, double *y);
