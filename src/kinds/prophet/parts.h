/* Trend, seasons, holidays and regressors of a series: what prophet and neural_prophet share. */
#ifndef AFC_PROPHET_PARTS_H
#define AFC_PROPHET_PARTS_H

#include "model/allowance.h"
#include "model/holidays.h"
#include "model/model.h"
#include "kinds/prophet/curve.h"

constexpr int AFC_MAX_CHANGEPOINTS = 200;
constexpr int AFC_MAX_FOURIER_ORDER = 100;

typedef struct AfcProphetOptions {
    int growth; /* AfcGrowth */
    double cap, floor;
    int seasonality_mode; /* 1 is multiplicative */
    int changepoints;
    double changepoint_range;
    AfcInts changepoint_dates;
    double changepoint_prior_scale, seasonality_prior_scale, holidays_prior_scale;
    int yearly_order, weekly_order, daily_order;
    double period;
    int period_order;
    AfcHolidays holidays;
} AfcProphetOptions;

extern const char *const afc_growth_names[];
extern const char *const afc_seasonality_mode_names[];

#define AFC_PROPHET_ORDER(member)                                                                  \
    AFC_INT(AfcProphetOptions, member, 0, AFC_MAX_FOURIER_ORDER, AFC_OPTIONAL, AFC_IS_LIMIT)
#define AFC_PROPHET_PRIOR(member, ...) AFC_REAL(AfcProphetOptions, member, 1e-6, 1e6, __VA_ARGS__)

/* The table entries of a struct of options that begins with AfcProphetOptions. */
#define AFC_PROPHET_OPTION_FIELDS                                                                  \
    AFC_CHOICE(AfcProphetOptions, growth, afc_growth_names, AFC_OPTIONAL),                         \
        AFC_ANY_REAL(AfcProphetOptions, cap, AFC_OPTIONAL),                                        \
        AFC_ANY_REAL(AfcProphetOptions, floor, AFC_OPTIONAL),                                      \
        AFC_CHOICE(AfcProphetOptions, seasonality_mode, afc_seasonality_mode_names,                \
                   AFC_DEFAULT(0)),                                                                \
        AFC_INT(AfcProphetOptions, changepoints, 0, AFC_MAX_CHANGEPOINTS, AFC_OPTIONAL,            \
                AFC_IS_LIMIT),                                                                     \
        AFC_REAL(AfcProphetOptions, changepoint_range, 0, 1, AFC_DEFAULT(0.8)),                    \
        AFC_DATE(AfcProphetOptions, changepoint_dates, AFC_LIST(0, AFC_MAX_CHANGEPOINTS),          \
                 AFC_OPTIONAL, AFC_IS_LIMIT),                                                      \
        AFC_PROPHET_PRIOR(changepoint_prior_scale, AFC_DEFAULT(0.05)),                             \
        AFC_PROPHET_PRIOR(seasonality_prior_scale, AFC_DEFAULT(10)),                               \
        AFC_PROPHET_PRIOR(holidays_prior_scale, AFC_DEFAULT(10)), AFC_PROPHET_ORDER(yearly_order), \
        AFC_PROPHET_ORDER(weekly_order), AFC_PROPHET_ORDER(daily_order),                           \
        AFC_REAL(AfcProphetOptions, period, 2, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),        \
        AFC_PROPHET_ORDER(period_order), AFC_HOLIDAYS_OPTION(AfcProphetOptions)

/* Yearly, weekly, daily, and the user's own. */
constexpr int AFC_PROPHET_SEASONS = 4;

typedef struct AfcProphetSeason {
    double period;  /* in steps */
    int order;      /* 0 when the history was too short for it */
    int by_date;    /* the angle is that of a month's first day in the year, not of its number */
    AfcInts unseen; /* the stretches of the cycle in which no y was known, ascending */
} AfcProphetSeason;

typedef struct AfcProphetParts {
    double scale; /* y = floor + scale * curve */
    AfcReals knots;
    AFC_LIST_OF(AfcProphetSeason) seasons;
    int holiday_columns;
    AfcReals x_means, x_scales; /* a scale of 0 marks a redundant regressor */
    AfcReals parameters;        /* of the curve, whose columns are seasons, holidays, regressors */
    double sigma;               /* of the scaled errors, corrected for the parameters */
    double persistence;         /* their autocorrelation at lag 1 */
    double freedom;             /* how many independent errors they are worth */
    double log_posterior;
    AfcAllowance allowance;
} AfcProphetParts;

AFC_DECLARE_RECORD(afc_prophet_parts_record, AfcProphetParts);

/* The parts with what else is needed to use them. */
typedef struct AfcProphet {
    const AfcProphetOptions *options;
    AfcProphetParts *parts; /* NULL until fitted */
    const AfcTraining *training;
} AfcProphet;

AfcGrowth afc_prophet_growth(const AfcProphetOptions *options);
double afc_prophet_floor(const AfcProphetOptions *options);
int afc_prophet_fourier_count(AfcProphetSeason season);
/*
 * A season of order k can tell 2 k + 1 stretches of its cycle apart, or as many as it has steps.
 * These give their number, and the one that holds slot t.
 */
int afc_prophet_stretches(AfcProphetSeason season);
int afc_prophet_stretch(AfcProphetSeason season, const AfcData *data, int t);

int afc_prophet_season_columns(const AfcProphetParts *parts);

/* The steps from the first training slot to the last: the curve's unit of time. */
double afc_prophet_span(const AfcProphet *prophet);

/* The curve over the data's n + horizon slots, given the parts' seasons, knots and scaling. */
AfcStatus afc_prophet_curve(const AfcProphet *prophet, const AfcData *data, AfcCurve *curve);

AfcStatus afc_prophet_check(const AfcProphet *prophet, int regressors);

/* Huber's loss with this threshold in robust standard deviations; infinity gives least squares. */
AfcStatus afc_prophet_fit(const AfcProphet *prophet, const char *kind, const AfcData *data,
                          double threshold);

/*
 * Fills the path's values, components and notes. The spread is that of the trend alone, and the
 * title lists the parts.
 */
AfcStatus afc_prophet_run(const AfcProphet *prophet, const AfcData *data, AfcPath *path);

/* Once the spread holds the noise too: adds the allowance, and more where a season is unseen. */
void afc_prophet_finish_spread(const AfcProphet *prophet, const AfcData *data, AfcPath *path);

void afc_prophet_describe(const AfcProphet *prophet, const char *const *regressor_names,
                          AfcReport *report);

#endif
