/*
 * Shifts and shocks. A break begins where growth over the cycle before jumps and stays away. From
 * there the series is compared with the course that it would have kept, and the break ends where
 * that distance settles. It is a shift if it settles at once, and otherwise a shock.
 */
#include "kinds/auto/history/events.h"

#include "numeric/stats/distributions.h"
#include "numeric/stats/summary.h"

constexpr double BREAK_DEVIATIONS = 7.0;
constexpr double START_DEVIATIONS = 10.0;
constexpr double LEAST_BREAK = 0.25; /* in logarithms */
constexpr double CERTAIN_DEVIATIONS = 14.0;
constexpr double LEAST_CERTAIN_BREAK = 0.12;
constexpr double SETTLED_DEVIATIONS = 3.0;
constexpr double MOST_TOLERANCE = 0.12;
constexpr double QUIET_SHARE = 0.35;
constexpr double RECOVERY_LEFT = 0.25;
constexpr double DEEP_SHOCK = 0.7; /* in logarithms */

typedef struct Scan {
    double *z;
    int n;
    int lag;     /* the cycle that values are compared across */
    int confirm; /* steps that a break must last */
    int window;  /* steps that show a level to be settled */
    bool logarithmic;
    double noise;   /* of growth over a cycle */
    double *growth; /* over a cycle, with earlier events taken out */
    double carried; /* what earlier events left in the values not yet reached */
} Scan;

const char *const afc_event_names[] = {"spike", "shift", "shock"};

void afc_add_event(AfcEvents *events, AfcEvent event)
{
    /* Full at each power of two. */
    if ((events->count & (events->count - 1)) == 0) {
        AfcEvent *larger = AFC_NEW(AfcEvent, afc_max(1, 2 * events->count));
        for (int i = 0; i < events->count; i++)
            larger[i] = events->at[i];
        events->at = larger;
    }
    AFC_APPEND(*events, event);
}

static double median_of(const double *values, int from, int end)
{
    from = afc_max(from, 0);
    return afc_median(values + from, afc_max(end - from, 0));
}

/* The distance of the next `count` values from the course that the cycle before t sets. */
static double *distance_from_course(const Scan *scan, int t, int count, double growth,
                                    double *course)
{
    double *distance = AFC_NEW(double, count);
    for (int i = 0; i < count; i++) {
        double before = i < scan->lag ? scan->z[t + i - scan->lag] : course[i - scan->lag];
        course[i] = before + ldexp(growth, -afc_min(i / scan->window, 60));
        distance[i] = scan->z[t + i] - scan->carried - course[i];
    }
    return distance;
}

/* The size of a break that begins at t, or 0. */
static double onset_size(const Scan *scan, int t, double usual, double least)
{
    int count = afc_min(scan->confirm, scan->n - t);
    if (count < afc_max(2, scan->confirm / 3))
        return 0;
    double *course = AFC_NEW(double, count);
    double *distance = distance_from_course(scan, t, count, usual, course);
    double sign = distance[0] < 0 ? -1 : 1;
    for (int i = 0; i < count; i++)
        distance[i] *= sign;
    double size = afc_quantile(distance, count, count == 2 ? 0 : count == 3 ? 0.5 : 0.3);
    if (!(size > least && distance[0] > size / 8))
        return 0;
    /* Otherwise it is the echo of a break a cycle ago, or the end of a spell of fast growth. */
    double now =
        median_of(scan->z, t, t + count) - scan->carried - median_of(scan->z, t - scan->confirm, t);
    bool is_echo = sign * now < size / 3 || size + sign * usual < size / 2;
    return is_echo ? 0 : sign * size;
}

/* How much of the usual level is missing, as a share where the scale has shares. */
static double recovery_margin(const Scan *scan, double depth)
{
    return RECOVERY_LEFT * (scan->logarithmic ? -expm1(-depth) : depth);
}

/* `away` is positive in the break's direction. Returns the first settled step, or count. */
static int find_settling(const Scan *scan, const double *away, int count, double depth)
{
    int stride = afc_max(1, scan->window / 24), last = count - afc_min(scan->confirm, count);
    double tolerance = fmax(SETTLED_DEVIATIONS * scan->noise, depth / 50), nearest = depth;
    if (scan->logarithmic)
        tolerance = fmin(tolerance, fmax(MOST_TOLERANCE, 1.5 * scan->noise));
    for (int i = 1; i <= last; i += stride)
        nearest = fmin(nearest, median_of(away, i, afc_min(i + scan->window, count)));
    bool recovers = nearest < depth / 2;
    double goal = fmax(nearest, 0) + fmax(tolerance, recovery_margin(scan, depth));

    for (int i = recovers; i <= last; i += stride) {
        int length = afc_min(scan->window, count - i);
        double level = afc_median(away + i, length);
        double worst = afc_quantile(away + i, length, scan->confirm > 3 ? 0.85 : 0.92);
        if (!(worst <= fmax(level, 0) + tolerance) || (recovers && level > goal))
            continue;
        while (i < count &&
               (away[i] > fmax(level, 0) + tolerance || (!recovers && away[i] < level - tolerance)))
            i++;
        /* The old course is rough by now, but the last rise shows against what follows. */
        while (recovers && i < last && scan->confirm == 3 &&
               away[i] - afc_median(away + i + 1, scan->confirm) > SETTLED_DEVIATIONS * scan->noise)
            i++;
        return i;
    }
    int end = count;
    while (end > 1 && away[end - 1] < tolerance)
        end--;
    return end;
}

/*
 * A passing departure that the next cycle repeats is the norm, and the cycle before was the odd
 * one. Setting it aside would hand that cycle on for ever. Only a slump may last into the next.
 */
static bool is_repeated(const Scan *scan, const AfcEvent *event, double usual, double onset)
{
    int t = event->first, next = t + scan->lag;
    if (scan->lag == 1 || event->kind != AFC_SHOCK || next + scan->confirm > scan->n ||
        event->lasting / event->size > 0.5 || (onset < 0 && event->end > next - scan->confirm))
        return false;
    double *undone = AFC_NEW(double, scan->confirm);
    for (int i = 0; i < scan->confirm; i++)
        undone[i] = (scan->z[t + i] + usual - scan->z[next + i]) / onset;
    return afc_median(undone, scan->confirm) < 1.0 / 3;
}

/* Measures the break that begins at t, and writes the course that it broke over its span. */
static AfcEvent follow_break(Scan *scan, int t, double usual, double size)
{
    bool is_deep = scan->logarithmic && size < -DEEP_SHOCK;
    int count = afc_min(scan->n - t, (is_deep ? 5 : 2) * scan->window);
    double sign = size < 0 ? -1 : 1, *course = AFC_NEW(double, count);
    double *away = distance_from_course(scan, t, count, usual, course), depth = fabs(size);
    for (int i = 0; i < count; i++)
        away[i] *= sign;
    for (int i = 0; i + scan->confirm <= afc_min(count, scan->window); i += scan->confirm)
        depth = fmax(depth, afc_median(away + i, scan->confirm));

    int end = find_settling(scan, away, count, depth);
    bool is_over = end < count;
    if (!is_over)
        end = count - afc_max(1, scan->confirm / 3);
    double lasting = median_of(away, end, afc_min(end + scan->confirm, count));
    if (!(fabs(lasting) > 2 * scan->noise))
        lasting = 0;
    AfcEvent event = {.kind = end < scan->confirm && lasting > depth / 2 ? AFC_SHIFT : AFC_SHOCK,
                      .first = t,
                      .end = t + end,
                      .size = sign * depth,
                      .lasting = sign * lasting,
                      .window = scan->window};
    /* A surge over the first cycle is more often the echo of a slump within it. */
    bool is_early_surge = event.kind == AFC_SHOCK && size > 0 && t < 2 * scan->lag &&
                          scan->lag > 1 && lasting < 0.8 * depth;
    /* The course itself has gone astray if the series ends up further off, on its other side. */
    bool is_astray = lasting < -depth;
    if (is_early_surge || is_astray || is_repeated(scan, &event, usual, size))
        return (AfcEvent){};
    if (lasting > 0)
        event.doubt = fmax(0, 1 - 2.0 * (scan->n - 1 - event.end) / scan->window);
    memcpy(scan->z + t, course, (size_t)end * sizeof *course);
    scan->carried += event.lasting;
    return event;
}

/* A standard deviation about zero that the largest two thirds of the values can't move. */
static double quiet_deviation(const double *values, int n)
{
    return afc_size_quantile(values, n, QUIET_SHARE) / afc_normal_quantile(0.5 + QUIET_SHARE / 2);
}

static Scan begin_scan(double *z, const AfcData *data, AfcSeasons seasons, bool logarithmic)
{
    int lag = seasons.yearly ? afc_steps_in_year(data->step) : seasons.long_period;
    Scan scan = {.z = z, .n = data->n, .lag = lag, .logarithmic = logarithmic};
    /* A holiday season must pass for no break, nor a long weekend in hourly data. */
    bool is_fine = afc_step_class(data->step) < AFC_MONTHLY || lag > 12;
    scan.confirm = !is_fine ? 3 : seasons.period == 7 ? 21 : afc_max(4, 3 * seasons.period);
    scan.window = afc_max(afc_max(lag, 4), is_fine ? 2 * scan.confirm : 0);
    scan.growth = afc_filled(NAN, (size_t)data->n);

    double *change = afc_filled(NAN, (size_t)data->n);
    int apart = afc_max(1, scan.confirm / 3);
    for (int t = lag + apart; t < data->n; t++)
        change[t] = (z[t] - z[t - lag]) - (z[t - apart] - z[t - apart - lag]);
    if (afc_count_known(change, data->n) < 6) {
        scan.noise = NAN;
        return scan;
    }
    /* Counts often repeat exactly, which says nothing of how far they stray. */
    for (int t = 0; t < data->n; t++)
        change[t] = fabs(change[t]) < 1e-9 ? NAN : change[t];
    bool is_exact = afc_count_known(change, data->n) < afc_max(5, data->n / 10);
    scan.noise = is_exact ? 1e-9 : quiet_deviation(change, data->n) / (lag > 1 ? M_SQRT2 : 1);
    return scan;
}

/*
 * A break in the first cycle has no course before it, but shows as growth unlike any later. All up
 * to where growth settles is set aside, and takes the course of the cycle after.
 */
static void find_unsettled_start(Scan *scan, double least, AfcEvents *events)
{
    int lag = scan->lag, count = scan->n - lag, reach = afc_min(4 * lag, count - lag / 2);
    if (lag == 1 || reach < lag || (events->count > 0 && events->at[0].first < lag + scan->confirm))
        return;
    double usual = median_of(scan->growth, afc_min(2 * lag, scan->n - lag), scan->n), size = 0;
    double *away = AFC_NEW(double, count);
    for (int t = 0; t < count; t++)
        away[t] = fabs(scan->growth[t + lag] - usual);
    for (int t = 0; t < lag && t + scan->confirm <= count; t += afc_max(1, scan->confirm / 3))
        size = fmax(size, afc_median(away + t, scan->confirm));
    if (!(size > fmax(least, START_DEVIATIONS * scan->noise)))
        return;
    double tolerance = fmax(SETTLED_DEVIATIONS * scan->noise, size / 30);
    int end = 0, stride = afc_max(1, scan->confirm / 3);
    for (int t = 0; t < reach && t < end + lag; t += stride)
        end = afc_median(away + t, afc_min(stride, count - t)) > tolerance ? t + stride : end;
    if (end >= reach || (events->count > 0 && end > events->at[0].first))
        return;
    for (int t = end - 1; t >= 0; t--)
        scan->z[t] = scan->z[t + lag] - usual;
    afc_add_event(events, (AfcEvent){});
    memmove(events->at + 1, events->at, (size_t)(events->count - 1) * sizeof *events->at);
    events->at[0] = (AfcEvent){.kind = AFC_SHOCK, .end = end, .size = size};
}

void afc_find_breaks(double *z, const AfcData *data, AfcSeasons seasons, bool logarithmic,
                     AfcEvents *events)
{
    Scan scan = begin_scan(z, data, seasons, logarithmic);
    if (isnan(scan.noise))
        return;
    /* A small break counts only in a series so steady that there is no doubt of it. */
    double notable = afc_clamp(CERTAIN_DEVIATIONS * scan.noise, LEAST_CERTAIN_BREAK, LEAST_BREAK);
    double least = fmax(BREAK_DEVIATIONS * scan.noise, logarithmic ? notable : 1e-6);
    double usual = 0;
    int stride = afc_max(1, scan.confirm / 3), next_update = 0, next_trial = 0;
    for (int t = scan.lag; t < scan.n; t++) {
        if (t >= next_update) {
            afc_check_interrupts();
            usual = median_of(scan.growth, t - afc_min(scan.window, 3 * scan.confirm), t);
            next_update = t + stride;
        }
        double growth = z[t] - scan.carried - z[t - scan.lag];
        if (t >= next_trial && fabs(growth - usual) > fmax(least / 3, 2.5 * scan.noise)) {
            AfcScope *scope = afc_scope_open();
            double size = onset_size(&scan, t, usual, least);
            AfcEvent event = size != 0 ? follow_break(&scan, t, usual, size) : (AfcEvent){};
            afc_scope_close(scope);
            next_trial = t + 1 + scan.confirm / 100;
            if (size != 0 && (event.end > t || event.lasting != 0)) {
                afc_add_event(events, event);
                for (; t < event.end; t++)
                    scan.growth[t] = z[t] - z[t - scan.lag];
                next_trial = t + scan.confirm;
            }
        }
        z[t] -= scan.carried;
        scan.growth[t] = z[t] - z[t - scan.lag];
    }
    find_unsettled_start(&scan, least, events);
}
