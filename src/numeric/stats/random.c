#include "numeric/stats/random.h"

#include <assert.h>

/* Marsaglia and Bray, "A convenient method for generating normal variables": two at a time. */
void afc_random_normals(AfcRandom *random, double *values, int count)
{
    for (int i = 0; i < count;) {
        double u = 2 * afc_random_uniform(random) - 1;
        double v = 2 * afc_random_uniform(random) - 1;
        double square = u * u + v * v;
        if (square >= 1)
            continue;
        double scale = sqrt(-2 * log(square) / square);
        values[i++] = u * scale;
        if (i < count)
            values[i++] = v * scale;
    }
}

/* Marsaglia and Tsang, "A simple method for generating gamma variables", which needs shape >= 1. */
static double random_gamma(AfcRandom *random, double shape)
{
    assert(shape >= 1 && isfinite(shape));
    double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);
    while (true) {
        double z;
        afc_random_normals(random, &z, 1);
        double root = 1 + c * z, v = root * root * root;
        if (v > 0 && log(afc_random_uniform(random)) < z * z / 2 + d * (1 - v + log(v)))
            return d * v;
    }
}

double afc_random_chi_square(AfcRandom *random, double freedom)
{
    /* Gamma(a) is Gamma(a + 1) * U^(1 / a), which serves a shape under 1 too. */
    double shape = freedom / 2, gamma = random_gamma(random, shape + 1);
    return 2 * gamma * pow(afc_random_uniform(random), 1 / shape);
}
