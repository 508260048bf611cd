/* The options of afc_ets_kind and afc_holt_winters_kind. Whatever is absent is chosen. */
#ifndef AFC_ETS_H
#define AFC_ETS_H

#define AFC_ETS_STARTS 5

typedef enum AfcEtsError {
    AFC_ETS_ADDITIVE_ERROR,
    AFC_ETS_MULTIPLICATIVE_ERROR,
    AFC_ETS_ERRORS,
} AfcEtsError;

typedef enum AfcEtsTrend {
    AFC_ETS_NO_TREND,
    AFC_ETS_ADDITIVE_TREND,
    AFC_ETS_DAMPED_TREND,
    AFC_ETS_MULTIPLICATIVE_TREND, /* this and the next are never chosen unasked */
    AFC_ETS_MULTIPLICATIVE_DAMPED_TREND,
    AFC_ETS_TRENDS,
} AfcEtsTrend;

typedef enum AfcEtsSeason {
    AFC_ETS_NO_SEASON,
    AFC_ETS_ADDITIVE_SEASON,
    AFC_ETS_MULTIPLICATIVE_SEASON,
    AFC_ETS_SEASONS,
} AfcEtsSeason;

/* holt_winters has only the season and the period. */
typedef struct AfcEtsOptions {
    int error;  /* AfcEtsError */
    int trend;  /* AfcEtsTrend */
    int season; /* AfcEtsSeason */
    int period;
    int starts; /* of the optimiser; 1 is twice as fast as all, and forecasts no worse */
} AfcEtsOptions;

#endif
