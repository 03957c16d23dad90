/* 98 scalars of two words each. */
#define SEVEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6)
#define SQUARE(X, n)                                                                                         \
    SEVEN(X, n##0) SEVEN(X, n##1) SEVEN(X, n##2) SEVEN(X, n##3) SEVEN(X, n##4) SEVEN(X, n##5) SEVEN(X, n##6)
#define MANY(X, n) SQUARE(X, n##0) SQUARE(X, n##1)

#define PARAMETER(name) __int128 name,
#define TERM(name) (int)name +
