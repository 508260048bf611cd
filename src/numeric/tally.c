#include "numeric/tally.h"

#define LEAST_EXPONENT (-1074)
#define GREATEST_PLACE (0x7ff / AFC_DIGIT_BITS)
#define MOST_TERMS (INT64_C(1) << 35) /* half of what fits, so that two sums can merge */

void afc_sum_raise(AfcExactSum *sum, int64_t lowest)
{
    int64_t by = lowest - sum->lowest;
    for (int i = 0; i < AFC_SUM_PLACES; i++)
        sum->digits[i] = i + by < AFC_SUM_PLACES ? sum->digits[i + by] : 0;
    sum->lowest = lowest;
}

double afc_sum_mean(const AfcExactSum *sum)
{
    if (sum->terms == 0)
        return NAN;
    double total = 0;
    for (int i = AFC_SUM_PLACES - 1; i >= 0; i--)
        total = total * (1 << AFC_DIGIT_BITS) + (double)sum->digits[i];
    return ldexp(total / (double)sum->terms, (int)sum->lowest * AFC_DIGIT_BITS + LEAST_EXPONENT);
}

AfcTally *afc_tally_new(int method, int width, int64_t count)
{
    AfcTally *tally = afc_alloc(afc_tally_size(count), 1);
    tally->method = method;
    tally->width = width;
    tally->count = count;
    return tally;
}

static bool is_valid_sum(const AfcExactSum *sum)
{
    bool valid = sum->terms >= 0 && sum->terms < MOST_TERMS && sum->lowest >= 0 &&
                 sum->lowest <= GREATEST_PLACE;
    for (int i = 0; valid && i < AFC_SUM_PLACES; i++) {
        int64_t reach = sum->terms << AFC_DIGIT_BITS;
        valid = sum->digits[i] >= -reach && sum->digits[i] <= reach;
    }
    return valid;
}

bool afc_tally_is_valid(const AfcTally *tally, size_t size)
{
    bool valid = size >= sizeof *tally && (size_t)tally->count < size &&
                 size == afc_tally_size(tally->count);
    for (int64_t k = 0; valid && k < tally->count; k++)
        valid = is_valid_sum(&tally->sums[k]);
    return valid;
}

void afc_tally_merge(AfcTally *tally, const AfcTally *other)
{
    for (int64_t k = 0; k < tally->count; k++) {
        AfcExactSum *sum = &tally->sums[k], more = other->sums[k];
        int64_t lowest = sum->lowest > more.lowest ? sum->lowest : more.lowest;
        afc_sum_raise(sum, lowest);
        afc_sum_raise(&more, lowest);
        for (int i = 0; i < AFC_SUM_PLACES; i++)
            sum->digits[i] += more.digits[i];
        sum->terms += more.terms;
    }
}
