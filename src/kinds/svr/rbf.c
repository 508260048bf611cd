#include "kinds/svr/rbf.h"

#include "numeric/linalg/dense.h"
#include "kinds/svr/svr_kernel.h"

/* The cache of the kernel's rows takes 64 MB, but holds at least the two rows of a step. */
constexpr int CACHE_CELLS = 8 << 20;
constexpr int FEWEST_SLOTS = 2;
/* Kernel values are summed this many at a time, on the stack. */
constexpr int CHUNK = 512;

struct AfcRbf {
    AfcPoints points;
    double gamma;
    double *distances; /* optional */

    /* A subset of a kernel that is cached whole copies from it, and has no x. */
    AfcRbf *whole;
    int *row_in_whole;

    int cells, slots, hand;
    ptrdiff_t stride;
    double *cache;
    int *slot_of, *row_in; /* -1 for none */
    bool *was_used;        /* since the hand last passed */
    int newest;            /* the slot last asked for */
};

static void empty_cache(AfcRbf *rbf)
{
    memset(rbf->slot_of, -1, (size_t)rbf->points.n * sizeof(int));
    memset(rbf->row_in, -1, (size_t)rbf->slots * sizeof(int));
    memset(rbf->was_used, 0, (size_t)rbf->slots * sizeof(bool));
    rbf->hand = 0;
    rbf->newest = -1;
}

static AfcRbf *new_kernel(AfcPoints points, double gamma, int cells)
{
    AfcRbf *rbf = AFC_NEW(AfcRbf, 1);
    int stride = afc_padded(points.n);
    int slots = afc_max(FEWEST_SLOTS, afc_min(points.n, cells / stride));
    *rbf = (AfcRbf){.points = points,
                    .gamma = gamma,
                    .cells = cells,
                    .slots = slots,
                    .stride = stride,
                    .cache = afc_aligned((size_t)slots * (size_t)stride),
                    .slot_of = AFC_NEW(int, points.n),
                    .row_in = AFC_NEW(int, slots),
                    .was_used = AFC_NEW(bool, slots)};
    empty_cache(rbf);
    return rbf;
}

AfcRbf *afc_rbf_new(AfcPoints points, double gamma)
{
    return new_kernel(points, gamma, CACHE_CELLS);
}

static void measure_row(AfcPoints points, int i, double *distances)
{
    double point[AFC_MAX_INPUTS];
    for (ptrdiff_t j = 0; j < points.columns; j++)
        point[j] = points.x[j * points.n + i];
    afc_check_interrupts();
    AFC_DISPATCH(afc_squared_distances)
    (points.x, points.n, points.n, points.columns, point, distances);
}

void afc_rbf_keep_distances(AfcRbf *rbf)
{
    rbf->distances = afc_aligned((size_t)(rbf->points.n * rbf->stride));
    for (int i = 0; i < rbf->points.n; i++)
        measure_row(rbf->points, i, rbf->distances + i * rbf->stride);
}

void afc_rbf_set_gamma(AfcRbf *rbf, double gamma)
{
    if (gamma != rbf->gamma)
        empty_cache(rbf);
    rbf->gamma = gamma;
}

AfcRbf *afc_rbf_subset(AfcRbf *parent, const int *rows, int count)
{
    AfcPoints from = parent->points;
    AfcRbf *subset =
        new_kernel((AfcPoints){count, from.columns, nullptr}, parent->gamma, parent->cells / 2);
    if (parent->whole || parent->slots >= from.n) {
        subset->whole = parent->whole ? parent->whole : parent;
        subset->row_in_whole = AFC_NEW(int, count);
        for (int i = 0; i < count; i++)
            subset->row_in_whole[i] = parent->whole ? parent->row_in_whole[rows[i]] : rows[i];
        return subset;
    }
    double *x = AFC_NEW(double, (size_t)count *(size_t)from.columns);
    for (ptrdiff_t j = 0; j < from.columns; j++) {
        afc_check_interrupts();
        for (int i = 0; i < count; i++)
            x[j * count + i] = from.x[j * from.n + rows[i]];
    }
    subset->points.x = x;
    return subset;
}

static void compute_row(AfcRbf *rbf, int i, double *values)
{
    if (rbf->whole) {
        const double *row = afc_rbf_row(rbf->whole, rbf->row_in_whole[i]);
        for (int k = 0; k < rbf->points.n; k++)
            values[k] = row[rbf->row_in_whole[k]];
        return;
    }
    if (!rbf->distances)
        measure_row(rbf->points, i, values);
    const double *distances = rbf->distances ? rbf->distances + i * rbf->stride : values;
    AFC_DISPATCH(afc_gaussians)(distances, rbf->gamma, rbf->points.n, values);
}

/* The clock algorithm: a row that was used since the hand last passed gets another turn. */
static int free_a_slot(AfcRbf *rbf)
{
    for (;;) {
        int slot = rbf->hand;
        rbf->hand = (slot + 1) % rbf->slots;
        if (!rbf->was_used[slot] && slot != rbf->newest) {
            if (rbf->row_in[slot] >= 0)
                rbf->slot_of[rbf->row_in[slot]] = -1;
            return slot;
        }
        rbf->was_used[slot] = false;
    }
}

const double *afc_rbf_row(AfcRbf *rbf, int i)
{
    int slot = rbf->slot_of[i];
    if (slot < 0) {
        slot = free_a_slot(rbf);
        rbf->slot_of[i] = slot;
        rbf->row_in[slot] = i;
        compute_row(rbf, i, rbf->cache + slot * rbf->stride);
    } else {
        rbf->was_used[slot] = true;
    }
    rbf->newest = slot;
    return rbf->cache + slot * rbf->stride;
}

double afc_rbf_expansion(AfcPoints points, double gamma, const double *coefficients,
                         const double *point)
{
    _Alignas(64) double values[CHUNK];
    double sum = 0;
    for (int from = 0; from < points.n; from += CHUNK) {
        int count = afc_min(CHUNK, points.n - from);
        afc_check_interrupts();
        AFC_DISPATCH(afc_squared_distances)
        (points.x + from, points.n, count, points.columns, point, values);
        AFC_DISPATCH(afc_gaussians)(values, gamma, count, values);
        sum += afc_dot(values, coefficients + from, count);
    }
    return sum;
}
