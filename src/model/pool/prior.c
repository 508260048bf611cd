#include "model/pool/mixture.h"

#include "model/pool/prior.def"

const AfcWeights *afc_starting_weights(bool has_capacity, bool is_seasonal)
{
    if (has_capacity)
        return &LOAD_FACTORS;
    return is_seasonal ? &TRAFFIC : &WITHOUT_SEASONS;
}
