#include "kinds/wrappers/bookings/pickup.h"

/* Half-lives in days of the means below. docs/performance/bookings.md says how they were chosen. */
constexpr double USUAL_HALF_LIFE = 365;
constexpr double RECENT_HALF_LIFE = 5;
constexpr double LEVEL_HALF_LIFE = 112;
constexpr double LATEST_SALES_HALF_LIFE = 1;
constexpr double EARLIER_SALES_HALF_LIFE = 7;

/* Sales above the usual are taken to fade exponentially, with this mean life in days. */
constexpr double SALES_PERSISTENCE = 56;

/* A day's excess sales count up to this many times their mean size. */
constexpr double MOST_EXCESS = 8;

/* The days of departures that the means need before an estimate's error is worth keeping. */
constexpr int SETTLING_DAYS = 28;

/* Departures this many days either side count as nearby; a year ago, twice as many. */
constexpr int NEARBY_DAYS = 14;
constexpr int YEAR_OF_WEEKS = 364;
constexpr int WEEK = 7;

/* The window is a year, or this many slots if that is more. */
constexpr int FEWEST_WINDOW_SLOTS = 60;

/* A weekday's mean counts the mean of all days as this many departures more. */
constexpr double WEEKDAY_SHRINKAGE = 2;

/* A ratio to fewer bookings than this share of the final count would be mostly noise. */
constexpr double LEAST_SHARE_BOOKED = 0.25;

/* A model has seen a holiday once or twice, so its effect may be off by this share of itself. */
constexpr double EVENT_ERROR = 0.5;

/* Of normal errors: sqrt(pi / 2). */
constexpr double ROOT_MEAN_SQUARE_PER_SIZE = 1.2533141373155003;

/* Snapshots of one curve are nearly alike, so the next case is at most this share of the lead. */
constexpr double NEXT_LEAD = 0.8;
constexpr int MOST_CASES = 26; /* that this leaves of a curve */

const double afc_prior_weights[AFC_TERMS] = {
    [AFC_USUAL_PICKUP] = 1,   [AFC_RECENT_PICKUP] = 0.3,  [AFC_WEEKDAY_PICKUP] = 0.7,
    [AFC_LATEST_SALES] = 0.6, [AFC_EARLIER_SALES] = 0.15, [AFC_PROPORTIONAL] = 0.2,
    [AFC_LAST_YEAR] = 0.25,   [AFC_HISTORY] = 0.2,        [AFC_EVENTS] = 1,
    [AFC_KNOWN_EVENTS] = 1,
};

/* The two spans over which sales are watched. */
enum { LATEST, EARLIER, SPANS };

/* Weights grow with time instead of old ones decaying, so adding a value is two sums. */
typedef struct Mean {
    double sum, weight;
    int count;
} Mean;

/* What the departures so far have done at one lead. A gain is that from the day before. */
typedef struct Lead {
    Mean usual_gain, recent_gain, weekday_gain[WEEK];
    Mean excess_size; /* of a gain over the usual, on either side */
    Mean scatter;     /* the size of a count's distance from the mean */
    Mean on_hand, weekday_on_hand[WEEK];
} Lead;

typedef struct Departure {
    AfcCurve curve;
    int slot, weekday;
    double final; /* NaN until it has flown */
    double usual_weight, recent_weight, level_weight;
    AfcSnapshot latest; /* that the replay has reached; its count is NaN before the first */
    int next_snapshot, next_case_lead;
    Mean excess_sales[SPANS];
    AfcCurve surprise; /* by lead, how far its pickup exceeded the estimate */
} Departure;

typedef struct Replay {
    AFC_LIST_OF(Departure) departures;
    Lead *leads;
    int longest_lead, today;
    int nearby_days, settled_departures;
    double sales_half_lives[SPANS];
} Replay;

static void add(Mean *mean, double value, double weight)
{
    mean->sum += weight * value;
    mean->weight += weight;
    mean->count++;
}

static double mean_of(Mean mean)
{
    return mean.weight > 0 ? mean.sum / mean.weight : NAN;
}

static double shrunk_mean(Mean weekday, double all)
{
    if (!(weekday.weight > 0))
        return all;
    return all + (mean_of(weekday) - all) * weekday.count / (weekday.count + WEEKDAY_SHRINKAGE);
}

int afc_learning_window(const AfcData *data)
{
    /* A stored model may be fitted again on a series of any step, without curves. */
    return afc_max((int)(YEAR_OF_WEEKS / fmax(afc_step_days(data->step), 1)), FEWEST_WINDOW_SLOTS);
}

static double sales_weight_on(const Replay *replay, int span, int day)
{
    return exp2((day - replay->today) / replay->sales_half_lives[span]);
}

/* The departure's snapshot at this lead, if it has one. A final count is one at a lead of 0. */
static bool take_snapshot(Departure *departure, int lead, AfcSnapshot *snapshot)
{
    if (lead == 0) {
        *snapshot = (AfcSnapshot){0, departure->final};
        return !isnan(departure->final);
    }
    const AfcCurve *curve = &departure->curve;
    while (departure->next_snapshot < curve->snapshots.count &&
           curve->snapshots.at[departure->next_snapshot].lead >= lead) {
        *snapshot = curve->snapshots.at[departure->next_snapshot++];
        if (snapshot->lead == lead)
            return true;
    }
    return false;
}

/* They count as of the day on which they became known. One group must not pass for a market. */
static void add_excess_sales(Departure *departure, Lead *seen, double excess,
                             const double sales_weights[SPANS])
{
    add(&seen->excess_size, fabs(excess), departure->usual_weight);
    double most = MOST_EXCESS * mean_of(seen->excess_size);
    for (int span = 0; span < SPANS; span++)
        add(&departure->excess_sales[span], afc_clamp(excess, -most, most), sales_weights[span]);
}

/* The gain since the snapshot before is spread evenly over the days between them. */
static void learn_from(Replay *replay, Departure *departure, AfcSnapshot snapshot,
                       const double sales_weights[SPANS])
{
    AfcSnapshot before = departure->latest;
    departure->latest = snapshot;
    int days = isnan(before.on_hand) ? 1 : before.lead - snapshot.lead;
    double gain = (snapshot.on_hand - before.on_hand) / days;
    for (int back = 0; back < days; back++) {
        Lead *seen = &replay->leads[snapshot.lead + back];
        double on_hand = back == 0 ? snapshot.on_hand : snapshot.on_hand - back * gain;
        add(&seen->on_hand, on_hand, departure->level_weight);
        add(&seen->scatter, fabs(on_hand - mean_of(seen->on_hand)), departure->level_weight);
        add(&seen->weekday_on_hand[departure->weekday], on_hand, departure->level_weight);
        if (isnan(gain))
            return;
        if (seen->usual_gain.weight > 0)
            add_excess_sales(departure, seen, gain - mean_of(seen->usual_gain), sales_weights);
        add(&seen->usual_gain, gain, departure->usual_weight);
        add(&seen->recent_gain, gain, departure->recent_weight);
        add(&seen->weekday_gain[departure->weekday], gain, departure->usual_weight);
    }
}

/* The first departure on or after a day. */
static int first_from(const Replay *replay, int day)
{
    int low = 0, high = replay->departures.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (replay->departures.at[middle].curve.day < day)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* For each departure and day. It fades to 0 where there have been few snapshots of late. */
static double nearby_excess_sales(const Replay *replay, int span, int day, int today)
{
    Mean nearby = {.weight = sales_weight_on(replay, span, today)};
    for (int i = first_from(replay, day - replay->nearby_days); i < replay->departures.count; i++) {
        const Departure *other = &replay->departures.at[i];
        if (other->curve.day > day + replay->nearby_days)
            break;
        nearby.sum += other->excess_sales[span].sum;
        nearby.weight += other->excess_sales[span].weight;
    }
    return nearby.weight > 0 ? mean_of(nearby) : 0;
}

/*
 * A mean over the departures that had flown by `today`. The same day counts most, for a holiday,
 * and the weeks around it give the season. One more departure with no surprise shrinks it.
 */
static double last_years_surprise(const Replay *replay, int day, int lead, int today)
{
    int middle = day - YEAR_OF_WEEKS, reach = 2 * replay->nearby_days;
    Mean surprise = {.weight = 1};
    for (int i = first_from(replay, middle - reach); i < replay->departures.count; i++) {
        const Departure *other = &replay->departures.at[i];
        if (other->curve.day > middle + reach || other->curve.day >= today)
            break;
        double value = afc_on_hand(&other->surprise, lead);
        if (!isnan(value))
            add(&surprise, value, 1 / (1 + fabs((double)other->curve.day - middle)));
    }
    return mean_of(surprise);
}

/*
 * With the terms that come from the departure's own lead and weekday. Its usual pickup is NaN if no
 * departure has yet shown some remaining day.
 */
static AfcCase make_case(const Replay *replay, const Departure *departure, AfcSnapshot snapshot)
{
    int weekday = departure->weekday;
    double usual = 0, recent = 0, of_weekday = 0;
    for (int lead = 0; lead < snapshot.lead; lead++) {
        const Lead *seen = &replay->leads[lead];
        double gain = mean_of(seen->usual_gain);
        usual += gain;
        recent += seen->recent_gain.weight > 0 ? mean_of(seen->recent_gain) : gain;
        of_weekday += shrunk_mean(seen->weekday_gain[weekday], gain);
    }
    const Lead *now = &replay->leads[snapshot.lead], *end = &replay->leads[0];
    double curve = shrunk_mean(now->weekday_on_hand[weekday], mean_of(now->on_hand));
    double final = shrunk_mean(end->weekday_on_hand[weekday], mean_of(end->on_hand));
    double base = fmax(curve, LEAST_SHARE_BOOKED * final);
    double ahead = base > 0 ? (snapshot.on_hand - curve) / base : 0;
    return (AfcCase){.slot = departure->slot,
                     .day = departure->curve.day,
                     .lead = snapshot.lead,
                     .on_hand = snapshot.on_hand,
                     .recent_final = final,
                     .curve_noise = ROOT_MEAN_SQUARE_PER_SIZE * mean_of(now->scatter),
                     .terms = {[AFC_USUAL_PICKUP] = usual,
                               [AFC_RECENT_PICKUP] = recent - usual,
                               [AFC_WEEKDAY_PICKUP] = of_weekday - usual,
                               [AFC_PROPORTIONAL] = ahead * of_weekday,
                               [AFC_BEHIND_CURVE] = curve - snapshot.on_hand,
                               [AFC_BEHIND_FINAL] = final - snapshot.on_hand - of_weekday}};
}

/* Adds the terms that come from the departures around it, as known on `today`. */
static AfcCase with_neighbours(const Replay *replay, AfcCase snapshot, int today)
{
    double days_felt = -SALES_PERSISTENCE * expm1(-snapshot.lead / SALES_PERSISTENCE);
    double *terms = snapshot.terms;
    terms[AFC_LATEST_SALES] = days_felt * nearby_excess_sales(replay, LATEST, snapshot.day, today);
    terms[AFC_EARLIER_SALES] =
        days_felt * nearby_excess_sales(replay, EARLIER, snapshot.day, today);
    terms[AFC_LAST_YEAR] = last_years_surprise(replay, snapshot.day, snapshot.lead, today);
    return snapshot;
}

static bool is_usable(const AfcCase *snapshot)
{
    return isfinite(afc_final_count(snapshot, afc_prior_weights));
}

/*
 * If a snapshot of a flown departure was taken on this day, and is not too like the one before. A
 * curve's last snapshot teaches nothing, since the final count was then estimated from it.
 */
static void record_case(const Replay *replay, Departure *departure, int lead, AfcCases *cases)
{
    const AfcCurve *curve = &departure->curve;
    if (lead < 1 || lead != departure->latest.lead || lead > departure->next_case_lead ||
        isnan(departure->final) || departure->next_snapshot == curve->snapshots.count)
        return;
    departure->next_case_lead = (int)(NEXT_LEAD * lead);
    AfcCase snapshot = make_case(replay, departure, departure->latest);
    if (!is_usable(&snapshot))
        return;
    assert(departure->surprise.snapshots.count < MOST_CASES);
    /* The other terms are noisier, and their noise would pass into next year's. */
    double estimate = snapshot.on_hand;
    for (int j = AFC_USUAL_PICKUP; j <= AFC_WEEKDAY_PICKUP; j++)
        estimate += afc_prior_weights[j] * snapshot.terms[j];
    /* The first estimates err for want of history, which says nothing of the season. */
    if (replay->leads[0].on_hand.count >= replay->settled_departures)
        AFC_APPEND(departure->surprise.snapshots, (AfcSnapshot){lead, departure->final - estimate});
    if (cases)
        AFC_APPEND(*cases, with_neighbours(replay, snapshot, curve->day - lead));
}

static bool ever_falls(const AfcCurve *curve)
{
    for (int k = 1; k < curve->snapshots.count; k++)
        if (curve->snapshots.at[k].on_hand < curve->snapshots.at[k - 1].on_hand)
            return true;
    return false;
}

/* The replay takes the window, the year before it for AFC_LAST_YEAR, and one to settle the means.
 */
static Replay begin_replay(const AfcData *data, const AfcCurves *curves)
{
    double step = afc_step_days(data->step);
    Replay replay = {.departures.at = AFC_NEW(Departure, curves->departures.count),
                     .today = curves->today,
                     .nearby_days = (int)fmax(NEARBY_DAYS, fmin(step, YEAR_OF_WEEKS)),
                     .settled_departures = (int)(SETTLING_DAYS / step),
                     .sales_half_lives = {fmax(LATEST_SALES_HALF_LIFE, step / 2),
                                          fmax(EARLIER_SALES_HALF_LIFE, step)}};
    int64_t first_slot = data->n - 3 * (int64_t)afc_learning_window(data);
    for (int i = 0; i < curves->departures.count; i++) {
        const AfcCurve *curve = &curves->departures.at[i];
        int64_t slot = curve->position - data->start;
        if (slot < first_slot || slot > data->n + AFC_LONGEST_LEAD ||
            curve->day - curves->today > AFC_LONGEST_LEAD)
            continue;
        afc_check_interrupts();
        double age = curves->today - curve->day;
        AFC_APPEND(replay.departures,
                   (Departure){.curve = *curve,
                               .slot = (int)slot,
                               .weekday = (int)afc_floor_mod(curve->day, WEEK),
                               .final = slot < data->n ? data->y[slot] : NAN,
                               .usual_weight = exp2(-age / fmax(USUAL_HALF_LIFE, 12 * step)),
                               .recent_weight = exp2(-age / fmax(RECENT_HALF_LIFE, 2 * step)),
                               .level_weight = exp2(-age / fmax(LEVEL_HALF_LIFE, 6 * step)),
                               .latest.on_hand = NAN,
                               .next_case_lead = AFC_LONGEST_LEAD,
                               .surprise.snapshots.at = AFC_NEW(AfcSnapshot, MOST_CASES)});
        replay.longest_lead = afc_max(replay.longest_lead, curve->snapshots.at[0].lead);
    }
    replay.longest_lead = afc_min(replay.longest_lead, AFC_LONGEST_LEAD);
    replay.leads = AFC_NEW(Lead, replay.longest_lead + 1);
    return replay;
}

static void replay_days(Replay *replay, int first_slot, AfcCases *cases)
{
    Departure *departures = replay->departures.at;
    int count = replay->departures.count, day = AFC_FIRST_DAY - AFC_LONGEST_LEAD;
    for (int first = 0; first < count; day++) {
        afc_check_interrupts();
        day = afc_max(day, departures[first].curve.day - replay->longest_lead);
        if (day > replay->today)
            break;
        int end = first_from(replay, day + replay->longest_lead + 1);
        const double sales_weights[SPANS] = {sales_weight_on(replay, LATEST, day),
                                             sales_weight_on(replay, EARLIER, day)};
        for (int i = first; i < end; i++) {
            AfcSnapshot snapshot;
            if (take_snapshot(&departures[i], departures[i].curve.day - day, &snapshot))
                learn_from(replay, &departures[i], snapshot, sales_weights);
        }
        for (int i = first; i < end; i++)
            record_case(replay, &departures[i], departures[i].curve.day - day,
                        departures[i].slot >= first_slot ? cases : nullptr);
        first += departures[first].curve.day == day;
    }
}

AfcPickup afc_replay_curves(const AfcData *data)
{
    AfcCurves curves = afc_curves_at_origin(data);
    Replay replay = begin_replay(data, &curves);
    /* Forecasts need no past cases, and fits have no horizon. */
    int window = data->horizon > 0 ? 0 : afc_learning_window(data);
    AfcPickup pickup = {.flown.at = AFC_NEW(AfcCase, afc_min(window, data->n) * MOST_CASES),
                        .open.at = AFC_NEW(AfcCase, replay.departures.count)};
    replay_days(&replay, data->n - window, &pickup.flown);
    for (int i = 0; i < replay.departures.count; i++) {
        const Departure *departure = &replay.departures.at[i];
        pickup.ever_falls |= ever_falls(&departure->curve);
        AfcSnapshot latest = afc_latest_snapshot(&departure->curve);
        if (departure->slot < data->n || departure->slot >= data->n + data->horizon ||
            latest.lead < 1 || latest.lead > replay.longest_lead)
            continue;
        AfcCase snapshot = make_case(&replay, departure, latest);
        if (is_usable(&snapshot))
            AFC_APPEND(pickup.open, with_neighbours(&replay, snapshot, replay.today));
    }
    return pickup;
}

double afc_share_to_come(const AfcCase *snapshot)
{
    if (!(snapshot->recent_final > 0))
        return 1;
    double pickup = snapshot->terms[AFC_USUAL_PICKUP] + snapshot->terms[AFC_WEEKDAY_PICKUP];
    return afc_clamp(pickup / snapshot->recent_final, 0, 1);
}

/*
 * The share of an event that is usually booked by now should show in the count on hand. This weighs
 * the model's estimate of the event against that evidence, each by its precision.
 */
static double corrected_event(const AfcCase *snapshot, double estimate, double booked)
{
    double error = fabs(EVENT_ERROR * booked * estimate);
    if (!(error > 0))
        return estimate;
    double gain = afc_square(error / hypot(error, snapshot->curve_noise));
    double shown = -snapshot->terms[AFC_BEHIND_CURVE] / booked;
    /* Bookings may refute an event. What goes beyond it is for the other terms. */
    return afc_clamp(estimate + gain * (shown - estimate), fmin(estimate, 0), fmax(estimate, 0));
}

void afc_add_history(AfcCase *snapshot, double forecast, double events, double known_events)
{
    double to_come = afc_share_to_come(snapshot);
    snapshot->terms[AFC_HISTORY] =
        to_come * (forecast - events - known_events - snapshot->recent_final);
    events = corrected_event(snapshot, events, 1 - to_come);
    double both = events + known_events;
    snapshot->terms[AFC_EVENTS] = to_come * events;
    snapshot->terms[AFC_KNOWN_EVENTS] = to_come * known_events;
    /* The rest of an event should be on hand already, and puts the departure ahead of nothing. */
    if (to_come < 1)
        snapshot->terms[AFC_PROPORTIONAL] -= to_come * both;
    snapshot->terms[AFC_BEHIND_CURVE] += (1 - to_come) * both;
    snapshot->terms[AFC_BEHIND_FINAL] += (1 - to_come) * both;
}
