#include "numeric/stats/exact_sums.h"

constexpr int LEAST_EXPONENT = -1074; /* place 0 begins at the least double, 2^-1074 */
constexpr int GREATEST_PLACE = 0x7ff / AFC_DIGIT_BITS; /* that of the greatest biased exponent */
constexpr int64_t MOST_TERMS = INT64_C(1) << 35; /* half of what fits, so that two sums can merge */

void afc_sum_raise(AfcExactSum *sum, int64_t lowest)
{
    assert(lowest >= sum->lowest);
    uint64_t by = (uint64_t)(lowest - sum->lowest);
    for (uint64_t i = 0; i < AFC_SUM_PLACES; i++) {
        bool is_kept = by < AFC_SUM_PLACES - i;
        sum->digits[i] = is_kept ? sum->digits[i + by] : 0;
    }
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

AfcSums *afc_sums_new(int method, int width, int64_t count)
{
    AfcSums *sums = afc_alloc(afc_sums_size(count), 1);
    sums->method = method;
    sums->width = width;
    sums->count = count;
    return sums;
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

bool afc_sums_is_valid(const AfcSums *sums, size_t size)
{
    bool valid =
        size >= sizeof *sums && (size_t)sums->count < size && size == afc_sums_size(sums->count);
    for (int64_t k = 0; valid && k < sums->count; k++)
        valid = is_valid_sum(&sums->at[k]);
    return valid;
}

void afc_sums_merge(AfcSums *sums, const AfcSums *other)
{
    for (int64_t k = 0; k < sums->count; k++) {
        AfcExactSum *sum = &sums->at[k], more = other->at[k];
        int64_t lowest = sum->lowest > more.lowest ? sum->lowest : more.lowest;
        afc_sum_raise(sum, lowest);
        afc_sum_raise(&more, lowest);
        for (int i = 0; i < AFC_SUM_PLACES; i++)
            sum->digits[i] += more.digits[i];
        sum->terms += more.terms;
    }
}
