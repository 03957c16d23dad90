/* Matrix products, and near misses of them. */
#include "testsuite/generator/program.h"

enum { ROW, COLUMN, TERM, AXES };

typedef struct {
    Object *object;
    int axes[2];
} Matrix;

typedef struct {
    Matrix left, right, result;
    int extents[AXES];
    Value positions[AXES];
    const char *scale; /* NULL for none */
    bool is_extreme;   /* the factors are out of range unless the scale comes first */
} Product;

static Matrix new_matrix(const Product *product, const Type *type, int first, int second, Contents contents)
{
    bool is_transposed = chance(30);
    Matrix matrix = {.axes = {is_transposed ? second : first, is_transposed ? first : second}};
    Object shape = {type, 2, .contents = contents, .is_reserved = true};
    for (int i = 0; i < 2; i++)
        shape.extent[i] = product->extents[matrix.axes[i]] + weighted(4, 1, 0, 1);
    matrix.object = new_object(shape);
    return matrix;
}

static const char *entry(const Product *product, Matrix matrix, bool writes)
{
    Value subscripts[] = {product->positions[matrix.axes[0]], product->positions[matrix.axes[1]]};
    touch(matrix.object, writes);
    return rarely(10) ? reach(matrix.object, subscripts, writes) : element(matrix.object, subscripts);
}

static void scale_fill(Object *object, int exponent)
{
    object->fill = string_format("(%s) * 0x1p%d", object->fill, exponent);
}

static void choose_scale(Product *product, const Type *type)
{
    product->is_extreme = type->is_floating && rarely(25);
    if (product->is_extreme) {
        /* The exponents of the factors and of the scale. */
        static const int exponents[2][2][2] = {{{511, -1022}, {-540, 1020}}, {{63, -126}, {-78, 126}}};
        const int *chosen = exponents[type == &float_type][choose(2)];
        scale_fill(product->left.object, chosen[0]);
        scale_fill(product->right.object, chosen[0]);
        scale_fill(product->result.object, 2 * chosen[0] + chosen[1]);
        product->scale = new_constant(type, string_format("0x1p%d", chosen[1]));
    } else if (chance(40)) {
        product->scale = new_constant(type, text_of("2", "3", "-1", "0"));
    }
}

static const char *added(const Product *product, const char *sum)
{
    const char *left = entry(product, product->left, false), *right = entry(product, product->right, false);
    const char *term = string_format("%s * %s", left, right);
    if (product->scale && !product->is_extreme && chance(40))
        term = string_format("%s * %s", term, product->scale);
    else if (product->scale)
        term = string_format("%s * %s", product->scale, term);
    if (!product->is_extreme && chance(25))
        term = string_format("%s + %s * %s", term, right, left);
    const char *statement =
        text_of(string_format("%s += %s;\n", sum, term), string_format("%s -= %s;\n", sum, term),
                string_format("%s = %s + %s;\n", sum, sum, term));
    return rarely(8) ? headed(string_format("if (%s)", PART(any_condition()).text), statement) : statement;
}

static Loop *open_axis(Product *product, int axis, Iterations iterations, int tight)
{
    bool is_triangular = axis != TERM && program.loops.count && chance(30);
    Loop *loop =
        open_loop((LoopRequest){0, product->extents[axis], iterations, tight, !is_triangular && !rarely(8),
                                !rarely(30), .is_triangular = is_triangular});
    product->positions[axis] = loop->position;
    return loop;
}

static const char *terms_innermost(Product *product)
{
    int first = choose(2);
    open_axis(product, first, ITERATIONS_INDEPENDENT, 1);
    open_axis(product, 1 - first, ITERATIONS_INDEPENDENT, 0);
    const char *result = entry(product, product->result, true), *sum = result, *before = "", *after = "";
    bool is_local = chance(60), is_reduced = is_local && chance(40);
    if (is_local) {
        sum = new_name("sum", false);
        before = string_format("%s %s = 0;\n", product->result.object->type->name, sum);
        after = text_of(string_format("%s = %s;\n", result, sum),
                        string_format("%s = 2 * %s + %s;\n", result, result, sum),
                        string_format("%s = %s > 0 ? %s : 0;\n", result, sum, sum));
    } else if (chance(50)) {
        before = string_format("%s %s;\n", result, text_of("= 0", "*= 2"));
    }
    Loop *loop = open_axis(product, TERM, is_reduced ? ITERATIONS_INDEPENDENT : ITERATIONS_FREE, 0);
    if (is_reduced)
        add_clause(loop, string_format("reduction(+:%s)", sum));
    return string_format("%s%s%s", before, close_loop(added(product, sum)), after);
}

static const char *terms_outside(Product *product)
{
    int first = choose(2), place = program.region == REGION_KERNELS ? choose(2) : 1;
    for (int depth = 0, axis = first; depth < AXES; depth++) {
        open_axis(product, depth == place ? TERM : axis,
                  depth == place ? ITERATIONS_FREE : ITERATIONS_INDEPENDENT, 0);
        axis = depth == place ? axis : 1 - axis;
    }
    return added(product, entry(product, product->result, true));
}

const char *matrix_product(void)
{
    open_region(any_region_kind());
    const Type *type =
        one_of(const Type *, &double_type, &float_type, &double_type, &int_type, &unsigned_type);
    /* Register tiles are used only if there are enough of them for the device. */
    int side = !chance(85) ? 3 : program.is_large ? 380 : type == &double_type ? 46 : 64;
    Product product = {0};
    product.extents[ROW] = side + choose(9);
    product.extents[COLUMN] = side + choose(9);
    product.extents[TERM] = between(16, 35);
    product.left = new_matrix(&product, type, ROW, TERM, CONTENTS_SMALL);
    product.right = new_matrix(&product, type, TERM, COLUMN, CONTENTS_SMALL);
    product.result = new_matrix(&product, type == &float_type && rarely(15) ? &double_type : type, ROW,
                                COLUMN, CONTENTS_SUMS);
    choose_scale(&product, type);
    const char *nest =
        close_loops(0, chance(30) ? PART(terms_outside(&product)) : PART(terms_innermost(&product)));
    product.result.object->sums_left = MOST_SUMS / 2;
    product.left.object->is_reserved = product.right.object->is_reserved =
        product.result.object->is_reserved = product.is_extreme;
    return close_region(nest);
}
