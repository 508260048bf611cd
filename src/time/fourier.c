#include "time/fourier.h"

/* An angle is that of a multiple of BLOCK steps plus that of the rest, so few need libm. */
constexpr int BLOCK = 32;

int afc_fourier_count(double period, int order)
{
    /* Harmonics past half the period repeat earlier ones, and the sine at exactly half is zero. */
    double count = 2 * fmin(order, floor(period / 2));
    return (int)(count - (count == period));
}

void afc_fourier_harmonics(double *x, size_t stride, int rows, int columns)
{
    const double *cos_1 = x, *sin_1 = x + stride;
    for (int j = 2; j < columns; j++) {
        const double *cos_k = x + (size_t)(j / 2 - 1) * 2 * stride, *sin_k = cos_k + stride;
        double *restrict column = x + (size_t)j * stride;
        afc_check_interrupts();
        if (j % 2 == 0)
            for (int t = 0; t < rows; t++)
                column[t] = cos_k[t] * cos_1[t] - sin_k[t] * sin_1[t];
        else
            for (int t = 0; t < rows; t++)
                column[t] = sin_k[t] * cos_1[t] + cos_k[t] * sin_1[t];
    }
}

/* `cycle` is the number of steps after which the angles repeat, or 0. */
static void first_harmonic(int64_t position, double period, int64_t cycle, int rows,
                           double *cosines, double *sines)
{
    double cos_rest[BLOCK], sin_rest[BLOCK];
    for (int rest = 0; rest < BLOCK && (!cycle || rest < cycle); rest++) {
        cos_rest[rest] = cos(2 * M_PI * rest / period);
        sin_rest[rest] = sin(2 * M_PI * rest / period);
    }
    for (int t = 0; t < rows;) {
        int64_t at = cycle ? afc_floor_mod(position + t, cycle) : position + t;
        int rest = (int)afc_floor_mod(at, BLOCK);
        int64_t base = at - rest;
        double angle = 2 * M_PI * fmod((double)base, period) / period;
        double cos_base = cos(angle), sin_base = sin(angle);
        for (; t < rows && rest < BLOCK && (!cycle || base + rest < cycle); t++, rest++) {
            cosines[t] = cos_base * cos_rest[rest] - sin_base * sin_rest[rest];
            if (sines)
                sines[t] = sin_base * cos_rest[rest] + cos_base * sin_rest[rest];
        }
    }
}

void afc_fourier_terms(int64_t start, int length, double period, int order, double *x,
                       size_t stride)
{
    int columns = afc_fourier_count(period, order);
    if (columns == 0)
        return;
    int cycle = period == floor(period) && period <= AFC_MAX_LENGTH ? (int)period : 0;
    int rows = cycle ? afc_min(cycle, length) : length;
    first_harmonic(start, period, cycle, rows, x, columns > 1 ? x + stride : nullptr);
    afc_fourier_harmonics(x, stride, rows, columns);
    for (int j = 0; j < columns; j++) {
        double *column = x + (size_t)j * stride;
        afc_check_interrupts();
        for (int done = rows; done < length; done *= 2)
            memcpy(column + done, column, (size_t)afc_min(done, length - done) * sizeof *column);
    }
}
