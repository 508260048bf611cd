#include "kinds/theta/search.h"

#include "base/host.h"

void AFC_KERNEL(afc_theta_sums)(const AfcThetaSeries *series, const double *alphas,
                                AfcThetaSums *sums)
{
    for (int j = 0; j < AFC_MAX_LANES; j += AFC_LANES) {
        AfcVector alpha = afc_load(alphas + j), keep = 1 - alpha, zero = {};
        AfcVector level = zero, decay = afc_splat(1), growth = decay;
        AfcVector ee = zero, ed = zero, ez = zero, dd = zero, dz = zero, zz = zero;
        afc_check_interrupts();
        for (int t = 0; t < series->n; t++) {
            if (series->counts[t] > 0) {
                AfcVector e = series->y[t] - level;
                AfcVector z = decay * series->intercept[t] + growth * series->slope[t];
                ee += e * e;
                ed += e * decay;
                ez += e * z;
                dd += decay * decay;
                dz += decay * z;
                zz += z * z;
            }
            level = keep * level + alpha * series->y[t];
            decay = afc_select(decay > AFC_THETA_FORGOTTEN, decay * keep, zero);
            growth += decay;
        }
        afc_store(sums->ee + j, ee);
        afc_store(sums->ed + j, ed);
        afc_store(sums->ez + j, ez);
        afc_store(sums->dd + j, dd);
        afc_store(sums->dz + j, dz);
        afc_store(sums->zz + j, zz);
    }
}
