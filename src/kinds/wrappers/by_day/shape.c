/*
 * A day's shape is its week's common shape plus its weekday's difference. Each of these eight parts
 * is a Gaussian process over the weeks (Rasmussen and Williams, "Gaussian Processes for Machine
 * Learning", algorithm 2.1), whose covariance knows the year and the airlines' two schedules. All
 * the slots of a day share that covariance, so one Cholesky factor serves them all.
 */
#include "kinds/wrappers/by_day/shape.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/summary.h"
#include "time/feasts.h"

constexpr int WINDOW_WEEKS = 112; /* two years, and the weeks before that they are compared with */
constexpr int JUDGED_WEEKS = 40;
constexpr double UNKNOWN_MEAN = 1e6; /* the prior variance of a part's lasting mean */
constexpr double MOST_VARIANCE = 10; /* of a part that has never been seen */
constexpr double WEEKDAY_DISCOUNT =
    0.9;                              /* for each week back, in the first guess of the weekdays */
constexpr double NOISE_FREEDOM = 0.6; /* the weight of an ordinary day's noise beside a day's own */
constexpr double MOST_NOISE = 1e4;

/*
 * The terms of the covariance. Their lives in weeks, and their variances beside the noise's, had
 * the least error for twelve European airports at seven origins in 2023.
 */
constexpr double PASSING_LIFE = 2.5;
constexpr double LASTING_LIFE = 130;
constexpr double SCHEDULE_LIFE = 240;
constexpr double YEARLY_LIFE = 375;
constexpr double YEARLY_REACH = 3.75;

typedef struct Variances {
    double passing;  /* within one schedule season */
    double lasting;  /* across seasons */
    double season;   /* constant through a season */
    double schedule; /* shared by all summers, or all winters */
    double yearly;   /* by the same weeks of each year */
} Variances;

static const Variances of_common = {0.55, 1.5, 0.1, 2, 0.5};
static const Variances of_weekday = {0.125, 0.07, 0.07, 0.09, 0.02};

/* The covariance of two weeks by their distance, if they are in the same season, and so on. */
typedef struct Covariance {
    double *same_season, *same_schedule, *other_schedule;
} Covariance;

static Covariance covariance_of(Variances variances, double drift, int weeks)
{
    constexpr double year = AFC_DAYS_PER_YEAR / 7;
    Covariance by_lag = {AFC_NEW(double, weeks), AFC_NEW(double, weeks), AFC_NEW(double, weeks)};
    for (int lag = 0; lag < weeks; lag++) {
        double apart_in_year = year / M_PI * fabs(sin(M_PI * lag / year));
        double lasting = variances.lasting * exp(-lag / LASTING_LIFE);
        double schedule = variances.schedule * exp(-lag / SCHEDULE_LIFE) +
                          variances.yearly * exp(-apart_in_year / YEARLY_REACH - lag / YEARLY_LIFE);
        double season = variances.season + variances.passing * exp(-lag / PASSING_LIFE);
        by_lag.other_schedule[lag] = UNKNOWN_MEAN + drift * lasting;
        by_lag.same_schedule[lag] = by_lag.other_schedule[lag] + drift * schedule;
        by_lag.same_season[lag] = by_lag.same_schedule[lag] + drift * season;
    }
    return by_lag;
}

/* The history of one part: a row for each week, and its precision, which is 0 if it is missing. */
typedef struct Part {
    double *rows, *precision;
} Part;

typedef struct Weeks {
    const AfcDays *days;
    int known;   /* weeks up to the last that has a shape */
    int *season; /* by week of the table: schedule changes so far */
    Part common, weekdays[7];
} Weeks;

/* A process that has seen some weeks. L L' is their covariance with noise, and Z = L^-1 rows. */
typedef struct Process {
    const Weeks *weeks;
    const Covariance *covariance;
    int seen;
    int week[WINDOW_WEEKS];
    double factor[WINDOW_WEEKS + 1][WINDOW_WEEKS]; /* L by rows; the next holds L^-1 k */
    double *whitened;                              /* Z */
} Process;

static Process *new_process(const Weeks *weeks)
{
    Process *process = AFC_NEW(Process, 1);
    process->weeks = weeks;
    process->whitened = AFC_NEW(double, WINDOW_WEEKS * weeks->days->per_day);
    return process;
}

/* With k the week's covariances with those seen, and v = L^-1 k: its mean is v'Z. */
static double predict(Process *process, int week, double *mean)
{
    const Covariance *covariance = process->covariance;
    const int *season = process->weeks->season;
    int width = process->weeks->days->per_day;
    double *v = process->factor[process->seen];
    afc_check_interrupts();
    for (int i = 0; i < process->seen; i++) {
        int changes = season[week] - season[process->week[i]];
        const double *by_lag = changes % 2 ? covariance->other_schedule : covariance->same_schedule;
        double k = (changes == 0 ? covariance->same_season : by_lag)[week - process->week[i]];
        v[i] = (k - afc_dot(process->factor[i], v, i)) / process->factor[i][i];
    }
    memset(mean, 0, (size_t)width * sizeof *mean);
    afc_add_product(process->whitened, width, width, process->seen, v, mean);
    return fmax(covariance->same_season[0] - afc_dot(v, v, process->seen), 0);
}

/* Adds the week that was just predicted to those seen, and returns its row of Z. */
static const double *observe(Process *process, const Part *part, int week, const double *mean,
                             double variance)
{
    assert(process->seen < WINDOW_WEEKS && part->precision[week] > 0);
    const AfcDays *days = process->weeks->days;
    const double *row = afc_day_row(days, part->rows, week);
    double *whitened = afc_day_row(days, process->whitened, process->seen);
    double deviation = sqrt(variance + 1 / part->precision[week]);
    for (int slot = 0; slot < days->per_day; slot++)
        whitened[slot] = (row[slot] - mean[slot]) / deviation;
    process->factor[process->seen][process->seen] = deviation;
    process->week[process->seen++] = week;
    return whitened;
}

static double squared_distance(const AfcDays *days, int day, int other)
{
    if (other < 0 || !days->has_shape[day] || !days->has_shape[other])
        return NAN;
    const double *a = afc_day_row(days, days->shape, day),
                 *b = afc_day_row(days, days->shape, other);
    double sum = 0;
    for (int slot = 0; slot < days->per_day; slot++)
        sum += afc_square(a[slot] - b[slot]);
    return sum;
}

/*
 * A day that is like none of its neighbours, a day or a week away, was disrupted or nearly empty,
 * and counts for less. The first days of a new schedule are like one another, and count in full.
 */
static double *precision_by_day(const AfcDays *days, int n)
{
    double *nearest = afc_filled(NAN, (size_t)n), *precision = AFC_NEW(double, n);
    for (int day = 0; day < n; day++)
        for (int lag = 1; lag <= afc_min(7, day); lag += 6) {
            double distance = squared_distance(days, day, day - lag);
            nearest[day] = fmin(nearest[day], distance);
            nearest[day - lag] = fmin(nearest[day - lag], distance);
        }
    int from = afc_max(0, n - 365);
    double usual = afc_median(nearest + from, n - from);
    for (int day = 0; day < n; day++) {
        double noise =
            usual > 0 && !isnan(nearest[day]) ? fmin(nearest[day] / usual, MOST_NOISE) : 1;
        precision[day] = days->has_shape[day] ? (NOISE_FREEDOM + 1) / (NOISE_FREEDOM + noise) : 0;
    }
    return precision;
}

/* A first guess of the weekdays' differences, so that a week with days missing can be averaged. */
static double *usual_weekdays(const AfcDays *days, const double *precision, int weeks)
{
    double *mean = AFC_NEW(double, 7 * days->per_day), weights[7] = {};
    for (int week = weeks - 1; week >= afc_max(0, weeks - WINDOW_WEEKS); week--) {
        double discount = pow(WEEKDAY_DISCOUNT, weeks - 1 - week);
        for (int day = 7 * week; day < 7 * week + 7; day++) {
            if (!days->has_shape[day])
                continue;
            weights[day % 7] += discount * precision[day];
            afc_axpy(discount * precision[day], afc_day_row(days, days->shape, day),
                     afc_day_row(days, mean, day % 7), days->per_day);
        }
    }
    for (int slot = 0; slot < days->per_day; slot++) {
        double sum = 0, seen = 0;
        for (int weekday = 0; weekday < 7; weekday++)
            if (weights[weekday] > 0) {
                sum += afc_day_row(days, mean, weekday)[slot] /= weights[weekday];
                seen++;
            }
        for (int weekday = 0; weekday < 7 && seen > 0; weekday++)
            afc_day_row(days, mean, weekday)[slot] -= sum / seen;
    }
    return mean;
}

static int *schedule_seasons(const AfcDays *days)
{
    int *season = AFC_NEW(int, days->count / 7);
    for (int week = 0; week < days->count / 7; week++) {
        int sunday = days->first_day + 7 * week, year = afc_year_within_range(sunday);
        season[week] = 2 * year + (sunday >= afc_schedule_change(year, false)) +
                       (sunday >= afc_schedule_change(year, true));
    }
    return season;
}

static Part new_part(const AfcDays *days, int weeks)
{
    return (Part){AFC_NEW(double, (size_t)weeks *(size_t)days->per_day), AFC_NEW(double, weeks)};
}

/* Splits the last `most` weeks of the history into their parts. */
static Weeks split_into_parts(const AfcDays *days, int most)
{
    int end = days->known_end, width = days->per_day;
    while (end > 0 && !days->has_shape[end - 1])
        end--;
    Weeks weeks = {days, (end + 6) / 7, schedule_seasons(days)};
    const double *precision = precision_by_day(days, 7 * weeks.known);
    double *usual = usual_weekdays(days, precision, weeks.known);
    weeks.common = new_part(days, weeks.known);
    for (int weekday = 0; weekday < 7; weekday++)
        weeks.weekdays[weekday] = new_part(days, weeks.known);
    for (int week = afc_max(0, weeks.known - most); week < weeks.known; week++) {
        afc_check_interrupts();
        double *common = afc_day_row(days, weeks.common.rows, week);
        weeks.common.precision[week] = afc_mean(precision + (size_t)7 * week, 7);
        for (int day = 7 * week; day < 7 * week + 7; day++) {
            if (!days->has_shape[day])
                continue;
            double weight = precision[day] / (7 * weeks.common.precision[week]);
            afc_axpy(weight, afc_day_row(days, days->shape, day), common, width);
            afc_axpy(-weight, afc_day_row(days, usual, day % 7), common, width);
        }
        for (int day = 7 * week; day < 7 * week + 7; day++) {
            if (!days->has_shape[day])
                continue;
            double *difference = afc_day_row(days, weeks.weekdays[day % 7].rows, week);
            afc_axpy(1, afc_day_row(days, days->shape, day), difference, width);
            afc_axpy(-1, common, difference, width);
            weeks.weekdays[day % 7].precision[week] = precision[day];
        }
    }
    return weeks;
}

/* The multiple of the usual variances under which the latest weeks are likeliest, at any scale. */
static double likeliest_drift(Process *process, const Part *parts, int count, Variances variances)
{
    static const double drifts[] = {1, 0.2, 5, 25};
    const Weeks *weeks = process->weeks;
    int width = weeks->days->per_day;
    double *mean = AFC_NEW(double, width), best = 1, least_loss = INFINITY;
    for (int i = 0; i < AFC_COUNT(drifts); i++) {
        Covariance covariance = covariance_of(variances, drifts[i], JUDGED_WEEKS);
        process->covariance = &covariance;
        double squares = 0, logarithms = 0, rows = 0;
        for (const Part *part = parts; part < parts + count; part++) {
            process->seen = 0;
            for (int week = afc_max(0, weeks->known - JUDGED_WEEKS); week < weeks->known; week++) {
                if (part->precision[week] == 0)
                    continue;
                double variance = predict(process, week, mean);
                const double *whitened = observe(process, part, week, mean, variance);
                if (process->seen == 1)
                    continue;
                squares += afc_dot(whitened, whitened, width);
                logarithms += log(variance + 1 / part->precision[week]);
                rows++;
            }
        }
        double loss = rows * log(squares) + logarithms;
        if (loss < least_loss) {
            least_loss = loss;
            best = drifts[i];
        }
    }
    process->covariance = nullptr;
    return best;
}

AfcShapeDrift afc_choose_shape_drift(const AfcDays *days)
{
    AfcScope *scope = afc_scope_open();
    Weeks weeks = split_into_parts(days, JUDGED_WEEKS);
    Process *process = new_process(&weeks);
    AfcShapeDrift drift = {likeliest_drift(process, &weeks.common, 1, of_common),
                           likeliest_drift(process, weeks.weekdays, 7, of_weekday)};
    afc_scope_close(scope);
    return drift;
}

/* The weeks from `first` to `end` are seen in turn, and the days from `from` to `to` are forecast.
 */
typedef struct Window {
    int first, end;
    int from, to;
} Window;

/* Adds one part's forecast to its weekday or, if that is negative, to all seven. */
static void add_part(Process *process, const Part *part, int weekday, Window window,
                     AfcShapes *shapes)
{
    const AfcDays *days = process->weeks->days;
    double *mean = AFC_NEW(double, days->per_day), noise_share = weekday < 0 ? 1.0 / 7 : 6.0 / 7;
    process->seen = 0;
    for (int week = window.first; 7 * week < window.to; week++) {
        double variance = predict(process, week, mean);
        bool is_new = week < window.end && part->precision[week] > 0;
        for (int day = 7 * week; day < 7 * week + 7; day++) {
            /* The rest of the last week is forecast from its first days too. */
            if (is_new && day == days->known_end) {
                observe(process, part, week, mean, variance);
                variance = predict(process, week, mean);
                is_new = false;
            }
            if (day < window.from || day >= window.to || (weekday >= 0 && day % 7 != weekday))
                continue;
            afc_axpy(1, mean, afc_day_row(days, shapes->cells, day), days->per_day);
            if (weekday < 0)
                shapes->variance[day] = process->seen > 0 || day >= days->known_end ? 0 : NAN;
            shapes->variance[day] += noise_share * (1 + fmin(variance, MOST_VARIANCE));
        }
        if (is_new)
            observe(process, part, week, mean, variance);
    }
}

AfcShapes afc_forecast_shapes(const AfcDays *days, AfcShapeDrift drift, bool whole_history)
{
    AfcShapes shapes = {AFC_NEW(double, (size_t)days->count *(size_t)days->per_day),
                        afc_filled(NAN, (size_t)days->count)};
    AfcScope *scope = afc_scope_open();
    Weeks weeks = split_into_parts(days, whole_history ? INT_MAX : WINDOW_WEEKS);
    Covariance common = covariance_of(of_common, drift.common, days->count / 7);
    Covariance weekday = covariance_of(of_weekday, drift.weekday, days->count / 7);
    Process *process = new_process(&weeks);
    /* Windows overlap by half, and each forecasts its later half. */
    Window window = {.end = weeks.known, .to = days->count};
    do {
        window.first = afc_max(0, window.end - WINDOW_WEEKS);
        window.from = window.first > 0 ? 7 * (window.end - WINDOW_WEEKS / 2) : 0;
        process->covariance = &common;
        add_part(process, &weeks.common, -1, window, &shapes);
        process->covariance = &weekday;
        for (int k = 0; k < 7; k++)
            add_part(process, &weeks.weekdays[k], k, window, &shapes);
        window.end = window.from / 7;
        window.to = window.from;
    } while (whole_history && window.end > 0);
    afc_scope_close(scope);
    return shapes;
}
