/* A struct that is passed in one floating register, in spite of what stands between its numbers. */
struct pair {
    float first;
    struct {
    } nothing;
    float second;
};

float second_of(struct pair pair);
struct pair swapped(struct pair pair);
