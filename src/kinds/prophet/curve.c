/* The curve's values and derivatives. */
#include "kinds/prophet/curve.h"

#include "numeric/linalg/dense.h"

constexpr int CHUNK = AFC_CURVE_CHUNK;

void afc_curve_trend(const AfcCurve *curve, const double *parameters, double *trend)
{
    const double *changes = parameters + afc_curve_changes_at(curve);
    double offset = parameters[AFC_CURVE_OFFSET], rate = parameters[AFC_CURVE_RATE];
    for (int j = 0, from = 0; j <= curve->knot_count; j++) {
        int to = curve->slots;
        if (j < curve->knot_count)
            to = (int)afc_clamp(ceil(curve->knots[j] * curve->span - curve->first), from, to);
        for (int i = from; i < to; i++)
            trend[i] = offset + rate * afc_curve_time(curve, i);
        from = to;
        if (j < curve->knot_count) {
            offset -= changes[j] * curve->knots[j];
            rate += changes[j];
        }
    }
    if (curve->growth != AFC_LOGISTIC_GROWTH)
        return;
    for (int i = 0; i < curve->slots; i++) {
        afc_check_interrupts();
        trend[i] = curve->capacity / (1 + exp(-trend[i]));
    }
}

void afc_curve_effect(const AfcCurve *curve, const double *parameters, int from, int to,
                      double *effect)
{
    memset(effect, 0, (size_t)curve->slots * sizeof *effect);
    for (int j = from; j < to;) {
        int cycle = curve->x[j].cycle;
        afc_check_interrupts();
        if (cycle == 0) {
            afc_axpy(parameters[AFC_CURVE_BETA + j], curve->x[j].values, effect, curve->slots);
            j++;
            continue;
        }
        /* The columns of a season are summed over one cycle, and the sum is repeated. */
        int length = afc_min(cycle, curve->slots);
        double sum[AFC_CURVE_LONGEST_CYCLE];
        assert(cycle <= AFC_CURVE_LONGEST_CYCLE);
        memset(sum, 0, (size_t)length * sizeof *sum);
        for (; j < to && curve->x[j].cycle == cycle; j++)
            afc_axpy(parameters[AFC_CURVE_BETA + j], curve->x[j].values, sum, length);
        for (int t = 0; t < curve->slots; t += cycle)
            afc_axpy(1, sum, effect + t, afc_min(cycle, curve->slots - t));
    }
}

/*
 * Between two knots every column of the line is a mix of two: a level, and a ramp from the knot.
 * So products are summed for those two only, from the last knot back. The sums lie in a matrix
 * over the level, the ramp, the columns of X and the errors.
 */
enum { LEVEL, RAMP };

typedef struct Sums {
    int width;
    double *all;
    double *rows, *products; /* of one chunk, without the columns that are zero in it */
    int *places;             /* of the chunk's columns in `all` */
} Sums;

static bool is_zero(const double *values, int n)
{
    uint64_t any = 0;
    for (int i = 0; i < n; i++) {
        uint64_t bits;
        memcpy(&bits, values + i, sizeof bits);
        any |= bits;
    }
    return any == 0;
}

static void add_chunk(Sums *sums, const AfcCurve *curve, const AfcCurveFit *fit,
                      const double *weights, int from, int rows, double knot)
{
    double scale[CHUNK];
    double *level = sums->rows, *ramp = level + CHUNK;
    for (int i = 0; i < rows; i++) {
        int slot = from + i;
        level[i] = weights[slot] * afc_curve_derivative(curve, fit->trend[slot], fit->effect[slot]);
        ramp[i] = level[i] * (afc_curve_time(curve, slot) - knot);
        scale[i] = curve->multiplicative ? weights[slot] * fit->trend[slot] : weights[slot];
    }
    int count = AFC_CURVE_BETA;
    for (int j = 0; j < curve->columns; j++) {
        const double *x = afc_column_from(curve->x[j], from);
        if (x[0] == 0 && is_zero(x, rows))
            continue;
        double *restrict column = sums->rows + (size_t)count * CHUNK;
        for (int i = 0; i < rows; i++)
            column[i] = scale[i] * x[i];
        sums->places[count++] = AFC_CURVE_BETA + j;
    }
    memcpy(sums->rows + (size_t)count * CHUNK, fit->error + from, (size_t)rows * sizeof(double));
    sums->places[count++] = sums->width - 1;

    afc_gram(sums->rows, CHUNK, rows, count, sums->products);
    for (int a = 0; a < count; a++)
        for (int b = a; b < count; b++)
            sums->all[sums->places[a] * sums->width + sums->places[b]] +=
                sums->products[a * count + b];
}

/* Makes the ramp start earlier: it gains `distance` times the level. */
static void move_ramp(Sums *sums, double distance)
{
    double *level = sums->all, *ramp = sums->all + sums->width;
    ramp[RAMP] += distance * (2 * level[RAMP] + distance * level[LEVEL]);
    level[RAMP] += distance * level[LEVEL];
    afc_axpy(distance, level + AFC_CURVE_BETA, ramp + AFC_CURVE_BETA, sums->width - AFC_CURVE_BETA);
}

/* Change j's column is the present ramp; an earlier change's is that plus some of the level. */
static void write_change(const Sums *sums, const AfcCurve *curve, int j, double *row,
                         double *descent)
{
    const double *level = sums->all, *ramp = sums->all + sums->width;
    int changes_at = afc_curve_changes_at(curve);
    row[AFC_CURVE_OFFSET] = level[RAMP];
    row[AFC_CURVE_RATE] = ramp[RAMP] + curve->knots[j] * level[RAMP];
    memcpy(row + AFC_CURVE_BETA, ramp + AFC_CURVE_BETA, (size_t)curve->columns * sizeof *row);
    for (int i = 0; i <= j; i++)
        row[changes_at + i] = ramp[RAMP] + (curve->knots[j] - curve->knots[i]) * level[RAMP];
    descent[changes_at + j] = ramp[sums->width - 1];
}

void afc_curve_normal_equations(const AfcCurve *curve, const AfcCurveFit *fit,
                                const double *weights, double *curvature, double *descent)
{
    AfcScope *scope = afc_scope_open();
    int size = afc_curve_size(curve), changes_at = afc_curve_changes_at(curve);
    int width = changes_at + 1;
    Sums sums = {.width = width,
                 .all = AFC_NEW(double, width *width),
                 .rows = AFC_NEW(double, width *CHUNK),
                 .products = AFC_NEW(double, width *width),
                 .places = AFC_NEW(int, width)};
    sums.places[RAMP] = RAMP;
    for (int j = curve->knot_count - 1, end = curve->slots; j >= -1; j--) {
        double knot = j < 0 ? 0 : curve->knots[j];
        int begin = j < 0 ? 0 : (int)afc_clamp(ceil(knot * curve->span - curve->first), 0, end);
        if (j + 1 < curve->knot_count)
            move_ramp(&sums, curve->knots[j + 1] - knot);
        for (int from = begin; from < end; from += CHUNK) {
            afc_check_interrupts();
            add_chunk(&sums, curve, fit, weights, from, afc_min(CHUNK, end - from), knot);
        }
        end = begin;
        if (j >= 0)
            write_change(&sums, curve, j, curvature + (size_t)(changes_at + j) * (size_t)size,
                         descent);
    }
    for (int a = 0; a < changes_at; a++) {
        descent[a] = sums.all[a * width + changes_at];
        for (int b = 0; b <= a; b++)
            curvature[a * size + b] = sums.all[b * width + a];
    }
    for (int a = 0; a < size; a++)
        for (int b = 0; b < a; b++)
            curvature[b * size + a] = curvature[a * size + b];
    afc_scope_close(scope);
}
