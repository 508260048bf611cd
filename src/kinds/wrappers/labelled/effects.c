#include "kinds/wrappers/labelled/effects.h"

#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"

/* A row's effect comes from the other folds, or the learner would find the row's own y in it. */
constexpr int FOLDS = 10;
/* The levels must differ by this many standard errors of the F ratio more than by chance. */
constexpr double LEAST_EVIDENCE = 3;
/* Only the most frequent levels are kept, which bounds the size of a model. */
constexpr int MOST_LEVELS = 50000;

typedef struct Level {
    double rows, sum;
} Level;

static bool is_usable(const double *indices, const double *residuals, int row)
{
    return !isnan(indices[row]) && !isnan(residuals[row]);
}

/*
 * The variance within levels over that between them, from a one-way analysis of variance; infinite
 * if they don't clearly differ. A level's effect is then sum / (rows + this ratio).
 */
static double prior_rows(const Level *levels, int count, double squares)
{
    double n = 0, present = 0, squared_sizes = 0, between = 0;
    for (int k = 0; k < count; k++) {
        if (levels[k].rows == 0)
            continue;
        n += levels[k].rows;
        present++;
        squared_sizes += afc_square(levels[k].rows);
        between += afc_square(levels[k].sum) / levels[k].rows;
    }
    if (present < 2 || present == n)
        return INFINITY;
    double within = fmax(0, squares - between) / (n - present);
    double excess = between / (present - 1) - within;
    if (!(excess > LEAST_EVIDENCE * within * sqrt(2 / (present - 1) + 2 / (n - present))))
        return INFINITY;
    double typical_rows = (n - squared_sizes / n) / (present - 1);
    return within * typical_rows / excess;
}

/* A level is kept if it has more rows than this. One that was seen once is unlikely to come again.
 */
static double rare_rows(const Level *levels, int count)
{
    if (count <= MOST_LEVELS)
        return 1;
    double *rows = AFC_NEW(double, count);
    for (int k = 0; k < count; k++)
        rows[k] = levels[k].rows;
    return fmax(1, ceil(afc_quantile_in_place(rows, count, 1 - (double)MOST_LEVELS / count)));
}

static double effect_of(Level level, double prior)
{
    return level.rows > 0 ? level.sum / (level.rows + prior) : 0;
}

static void cross_fit(const double *indices, const double *scaled, int n, Level *levels,
                      double prior, double *column)
{
    int *fold = AFC_NEW(int, n);
    AfcRandom random = {};
    for (int i = 0; i < n; i++)
        fold[i] = is_usable(indices, scaled, i) ? afc_random_below(&random, FOLDS) : -1;
    for (int held = 0; held < FOLDS; held++) {
        afc_check_interrupts();
        for (int i = 0; i < n; i++) {
            if (fold[i] == held) {
                levels[(int)indices[i]].rows--;
                levels[(int)indices[i]].sum -= scaled[i];
            }
        }
        for (int i = 0; i < n; i++)
            if (fold[i] == held)
                column[i] = effect_of(levels[(int)indices[i]], prior);
        for (int i = 0; i < n; i++) {
            if (fold[i] == held) {
                levels[(int)indices[i]].rows++;
                levels[(int)indices[i]].sum += scaled[i];
            }
        }
    }
}

void afc_learn_effects(AfcTexts texts, const double *indices, int n, double *residuals,
                       AfcLabel *label, double *column)
{
    double mean = afc_mean(residuals, n), unit = afc_magnitude(residuals, n), squares = 0;
    double *scaled = AFC_NEW(double, n);
    Level *levels = AFC_NEW(Level, texts.count);
    for (int i = 0; i < n; i++) {
        scaled[i] = (residuals[i] - mean) / unit;
        if (is_usable(indices, scaled, i)) {
            levels[(int)indices[i]].rows++;
            levels[(int)indices[i]].sum += scaled[i];
            squares += afc_square(scaled[i]);
        }
    }
    double prior = prior_rows(levels, texts.count, squares);
    if (isinf(prior))
        return;
    double rare = rare_rows(levels, texts.count);
    label->levels = (AfcTexts){.at = AFC_NEW(const char *, texts.count)};
    label->values = (AfcReals){.at = AFC_NEW(double, texts.count)};
    for (int k = 0; k < texts.count; k++) {
        if (levels[k].rows > rare) {
            AFC_APPEND(label->levels, texts.at[k]);
            AFC_APPEND(label->values, unit * effect_of(levels[k], prior));
        }
    }
    cross_fit(indices, scaled, n, levels, prior, column);
    for (int i = 0; i < n; i++) {
        if (!is_usable(indices, scaled, i))
            continue;
        column[i] *= levels[(int)indices[i]].rows > rare ? unit : 0;
        residuals[i] -= column[i];
    }
}
