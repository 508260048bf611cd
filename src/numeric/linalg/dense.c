#include "numeric/linalg/dense.h"

#include "base/util.h"

/* A band of this many rows stays in the cache while all its pairs of columns are multiplied. */
constexpr int BAND_ROWS = 512;
constexpr int BAND_COLUMNS = 64;

void afc_gram(const double *x, int stride, int rows, int columns, double *gram)
{
    size_t size = (size_t)columns;
    memset(gram, 0, size * size * sizeof *gram);
    for (int top = 0; top < rows; top += BAND_ROWS) {
        for (int left = 0; left < columns; left += BAND_COLUMNS) {
            int right = afc_min(left + BAND_COLUMNS, columns);
            afc_check_interrupts();
            for (int j = 0; j < right; j++) {
                double dots[BAND_COLUMNS];
                int first = afc_max(left, j);
                afc_column_dots(x + (size_t)first * stride + top, stride,
                                afc_min(BAND_ROWS, rows - top), right - first,
                                x + (size_t)j * stride + top, dots);
                for (int i = first; i < right; i++)
                    gram[j * size + i] += dots[i - first];
            }
        }
    }
    for (size_t j = 0; j < size; j++)
        for (size_t i = 0; i < j; i++)
            gram[j * size + i] = gram[i * size + j];
}
