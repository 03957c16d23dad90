/* Builds the nests from patterns. */
#include "random_nests.h"

Generator generator_for(int seed)
{
    return (Generator){.state = (uint64_t)seed * 0x9e3779b97f4a7c15U};
}

int below(Generator *generator, int limit)
{
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((generator->state >> 33) % (uint64_t)limit);
}

#define PICK(generator, choices) ((choices)[below(generator, COUNT_OF(choices))])

static const char *const subscripts[] = {"I",
                                         "I",
                                         "I",
                                         "J",
                                         "I + C",
                                         "I - C",
                                         "2 * I + C",
                                         "n - 1 - I",
                                         "I + off",
                                         "C",
                                         "I + J",
                                         "I - J",
                                         "3 * I + J",
                                         "I * n + J",
                                         "I * m + J",
                                         "J * m + I",
                                         "(I + C) * m + J - C",
                                         "I * (m + 2) + J + C",
                                         "I * ld + J",
                                         "I * ld",
                                         "I * m + I",
                                         "(long)I * ld + J + off",
                                         "I * 8 + J",
                                         "(2 * I + C) * m + J",
                                         "I * m + m - 1 - J",
                                         "(I * n + J) * m + K",
                                         "I * ld + J * m + K",
                                         "I / 2",
                                         "I % 3",
                                         "(I + 1) % (n + 1)",
                                         "(I - C) / 3",
                                         "(I - 2) >> 1",
                                         "I & 3",
                                         "I ^ 1",
                                         "I > 0 ? I - 1 : 0",
                                         "I < n - 1 ? I + 1 : I",
                                         "idx[I]",
                                         "idx[J] + I",
                                         "off % 2 * m + I",
                                         "I * J",
                                         "I * off",
                                         "(unsigned char)(I - 3)",
                                         "(I << 1) + 1",
                                         "t",
                                         "t + J",
                                         "t * m + J"};
static const char *const guards[] = {"I > 0",
                                     "I < n - 1",
                                     "I == J",
                                     "I != C",
                                     "I + J < m",
                                     "I % 2",
                                     "idx[I] > 1",
                                     "off > 0",
                                     "I == 0",
                                     "2 * I >= J + C",
                                     "I > 0 && J < m - 1",
                                     "!(I == 0 || I == n - 1)",
                                     "I * m + J < ld",
                                     "(unsigned)(I - 1) < 3",
                                     "t > 2"};
static const char *const headers[] = {"int X = 0; X < n; X++",
                                      "int X = 0; X < m; X++",
                                      "int X = 0; X < n; X++",
                                      "int X = 0; X < m; X++",
                                      "int X = 1; X < n - 1; X++",
                                      "int X = n - 1; X >= 0; X--",
                                      "int X = C; X <= m; X += 2",
                                      "long X = m; X > 0; X -= 3",
                                      "int X = 0; X < 4; X++",
                                      "int X = off; X < n; X++",
                                      "int X = 0; X < n; X += ld + 3",
                                      "int X = 0; X < n / 2; X++",
                                      "int X = 0; X < O; X++",
                                      "int X = O + 1; X < n; X++",
                                      "int X = O; X < (O + 2 < m ? O + 2 : m); X++",
                                      "int X = 0; X < idx[O]; X++"};
static const char *const elements[] = {"a[S]",   "a[S]",   "a[S]",           "a[S]",
                                       "b[S]",   "b[S]",   "*(a + (S))",     "row[S]",
                                       "p[S].x", "p[S].y", "((char *)a)[S]", "grid[I + 2][J + 2]"};

static const char *const types[] = {"signed char",   "unsigned char", "short",    "unsigned short",
                                    "int",           "unsigned",      "unsigned", "long",
                                    "unsigned long", "unsigned long"};
static const char *const edge_subscripts[] = {"I",
                                              "I",
                                              "J",
                                              "I + C",
                                              "I - C",
                                              "I + off",
                                              "I - off",
                                              "I - m",
                                              "n - 1 - I",
                                              "I * m + J",
                                              "(I + 1) * m + J - 1",
                                              "(T)I * m + J",
                                              "I * ld",
                                              "(T)(I + off)",
                                              "(T)I",
                                              "(T)(I * m + J)",
                                              "(T)(I - off) + J",
                                              "(I + off) % 7",
                                              "(I + off) / 2",
                                              "(I + off) % 8",
                                              "(I - C) % (T)5",
                                              "(I - off) & 7",
                                              "(I + off) >> 1",
                                              "(I << 30) >> 30",
                                              "(I << 1) + 1",
                                              "(I * ld) >> 28",
                                              "I + -1u",
                                              "I + (T)-1",
                                              "-I",
                                              "~I + n",
                                              "I > 0 ? I - 1 : 0",
                                              "I + 1 < n ? I + 1 : I",
                                              "t",
                                              "t + J",
                                              "idx[I - off]"};
static const char *const edge_guards[] = {
    "I > 0",          "I < n - 1", "I + 1 < n",         "I >= m",      "I < off",
    "I != off",       "I == J",    "I - 1 < m",         "I + off < n", "(T)(I + off) < (T)n",
    "(T)(I - 1) < 3", "I > -1",    "I * m + J < ld",    "I <= (T)-2",  "m > ld",
    "m - ld > 2",     "t > 2",     "I > 0 && J < m - 1"};
static const char *const edge_headers[] = {
    "T X = 0; X < n; X++",           "T X = 0; X < m; X++",           "T X = 0; X < 5; X++",
    "T X = 1; X < n - 1; X++",       "T X = 0; X <= n; X++",          "T X = off; X < n; X++",
    "T X = off; X < off + 6; X++",   "T X = off; X <= n; X += 2",     "T X = off; X < n; X += 3",
    "T X = off; X < n; X += ld",     "T X = 0; X < n - m; X++",       "T X = 0; X < n * m; X++",
    "T X = off; X != n; X++",        "T X = 0; X != n; X++",          "T X = n; X != off; X--",
    "T X = off; X != n; X += 3",     "T X = off; X != n; X += ld",    "T X = n; X > 0; X--",
    "T X = n; X > off; X--",         "T X = n - 1; X >= off; X -= 3", "T X = n - 1; X < n; X--",
    "T X = n - 1; X < n; X -= ld",   "T X = n; X > off; X += ld",     "T X = n; X > m; X += -1u",
    "T X = off; (T)X < n; X++",      "T X = n; (T)X > (T)m; X--",     "T X = off; X < n; X = X + (T)1",
    "T X = 0; X < n; X += 3L << 59", "T X = O + 1; X < n; X++",       "T X = O; X < O + 3; X++",
    "T X = 0; X < O; X++",           "T X = O - 1; X <= O + 1; X++"};
static const char *const edge_elements[] = {"a[S]", "a[S]", "a[S]", "b[S]", "*(a + (S))"};

typedef struct {
    const char *const *patterns;
    int count;
} Choices;
#define CHOICES(table)                                                                                       \
    {                                                                                                        \
        table, COUNT_OF(table)                                                                               \
    }

typedef struct Grammar {
    Choices subscripts, guards, headers, elements;
    const char *opening; /* of each loop's body */
} Grammar;

static const char *pick(Generator *generator, Choices choices)
{
    return choices.patterns[below(generator, choices.count)];
}

/* T is a type. I, J and K are indices in scope, X the new one and O the one before it; C is a constant, S a
 * subscript. */
static void expand(Generator *generator, const char *pattern)
{
    static const char *const names[] = {"i", "j", "k"};
    int depth = generator->depth;
    int turn = depth ? below(generator, 4) == 0 : 0;
    for (; *pattern; pattern++) {
        char c = *pattern;
        if (c == 'I' || c == 'J' || c == 'K')
            text_append(&generator->text, names[(c - 'I' + turn) % (depth ? depth : 1)]);
        else if (c == 'X' || c == 'O')
            text_append(&generator->text, c == 'X' ? names[depth] : depth ? names[depth - 1] : "off");
        else if (c == 'C')
            text_printf(&generator->text, "%d", below(generator, 3));
        else if (c == 'T')
            text_append(&generator->text,
                        below(generator, 3) ? generator->favourite_type : PICK(generator, types));
        else if (c == 'S')
            expand(generator, pick(generator, generator->grammar->subscripts));
        else if (c == 'G')
            expand(generator, pick(generator, generator->grammar->guards));
        else if (c == 'E')
            expand(generator, pick(generator, generator->grammar->elements));
        else
            text_append_bytes(&generator->text, pattern, 1);
    }
}

static void generate_loop(Generator *generator, int levels)
{
    static const char *const statements[] = {
        "E = 1 + I;",    "E = E;",  "if (G) E = 1; else E = t;", "E += b[S];",       "E = b[S] + b[S];",
        "if (G) E = I;", "E += I;", "if (G) E = E; else E = J;", "E = G ? b[S] : 0;"};
    static const char *const preludes[] = {"",
                                           "",
                                           "",
                                           "",
                                           "t = I + C;",
                                           "t = idx[I];",
                                           "if (G) continue;",
                                           "if (G) t = I; else t = 0;",
                                           "t++;",
                                           "if (G) break;"};
    expand(generator, "for (");
    expand(generator, pick(generator, generator->grammar->headers));
    generator->depth++;
    expand(generator, generator->grammar->opening);
    expand(generator, PICK(generator, preludes));
    if (levels > 1)
        generate_loop(generator, levels - 1);
    if (levels == 1 || below(generator, 5) == 0)
        expand(generator, PICK(generator, statements));
    generator->depth--;
    expand(generator, "\n}\n");
}

/* So many references of one kind, in two inner loops, that they are compared as families. */
static void generate_crowded_loop(Generator *generator)
{
    static const char *const statements[] = {"a[C * n + i] += 1;",
                                             "a[3 * i + C] += 1;",
                                             "a[2 * i + C] = j;",
                                             "a[C * (m + 1) + i] += 1;",
                                             "a[C * m - C * ld + i] = j;",
                                             "a[(3 * i + C) * m + j] += 1;",
                                             "a[(C * n + i) * m + j] += 1;",
                                             "a[8 * i + j + C] += 1;",
                                             "a[i * m + j] = a[i * m + C];",
                                             "a[4 * C + i] += b[C];",
                                             "if (G) a[i * ld + j + C] = i;",
                                             "grid[i + 2][j + C + 2] += 1;",
                                             "p[C * n + i].x = p[i + C].y;",
                                             "a[i] = a[off + C * n + i];",
                                             "if (i == C) a[C] += 1;"};
    const char *statement = PICK(generator, statements);
    expand(generator, "for (int i = 0; i < n; i++) {\n");
    for (int loop = 0; loop < 2; loop++) {
        generator->depth = 1;
        expand(generator, "for (");
        expand(generator, PICK(generator, headers));
        generator->depth = 2;
        expand(generator, ") {\n");
        /* The test keeps them from counting as repeats. */
        for (int i = 0; i < 14; i++) {
            text_printf(&generator->text, "if (j != %d) ", i + 3);
            expand(generator, statement);
        }
        expand(generator, "\n}\n");
    }
    expand(generator, "}\n");
}

const char *random_nest(Generator *generator, bool is_crowded)
{
    static const Grammar plain = {CHOICES(subscripts), CHOICES(guards), CHOICES(headers), CHOICES(elements),
                                  ") {\nint *row = a + I * m;\n"};
    generator->grammar = &plain;
    text_append(&generator->text,
                "struct point { int x, y; };\n"
                "void f(int n, int m, int ld, int off, int t, int *a, int *b, int *restrict idx,\n"
                "       struct point *restrict p, int (*restrict grid)[200]) {\n");
    if (is_crowded)
        generate_crowded_loop(generator);
    else
        generate_loop(generator, 1 + below(generator, 3));
    text_append(&generator->text, "}\n");
    return text_string(&generator->text);
}

const char *random_nest_of_any_types(Generator *generator)
{
    static const Grammar mixed = {CHOICES(edge_subscripts), CHOICES(edge_guards), CHOICES(edge_headers),
                                  CHOICES(edge_elements), ") {\n"};
    generator->grammar = &mixed;
    generator->favourite_type = PICK(generator, types);
    expand(generator, "void f(T n, T m, T ld, T off, T t, int *a, int *b, int *restrict idx) {\n");
    generate_loop(generator, 1 + below(generator, 2));
    text_append(&generator->text, "}\n");
    return text_string(&generator->text);
}

int64_t random_edge(Generator *generator)
{
    static const int64_t edges[] = {0,       0,         1 << 7,    1 << 8,           1 << 15,
                                    1 << 16, INT32_MAX, INT32_MAX, INT64_C(1) << 32, INT64_MAX};
    return PICK(generator, edges);
}
