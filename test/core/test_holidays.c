#include "check.h"

#include "time/feasts.h"
#include "time/fourier.h"
#include "model/holidays.h"

static AfcData span_of_days(int first_day, int days_per_step, int n)
{
    return (AfcData){.n = n,
                     .step = {AFC_MICROSECONDS, days_per_step * AFC_MICROSECONDS_PER_DAY,
                              afc_floor_mod(first_day, days_per_step) * AFC_MICROSECONDS_PER_DAY},
                     .start = afc_floor_div(first_day, days_per_step)};
}

static AfcData span_of_months(int year, int n)
{
    return (AfcData){.n = n, .step = {AFC_MONTHS, 1, 0}, .start = (year - 2000) * 12};
}

static const double *column_named(const AfcHolidayColumns *columns, const AfcData *data,
                                  const char *name)
{
    for (int j = 0; j < columns->count; j++)
        if (strcmp(columns->names[j], name) == 0)
            return columns->x + j * (data->n + data->horizon);
    fail_msg("no column %s", name);
    return nullptr;
}

/* From dateutil.easter: the earliest and latest dates, and both exceptions of the epact. */
static void easter_is_on_its_dates(void **state)
{
    const int dates[][3] = {{1818, 3, 22}, {1943, 4, 25}, {1954, 4, 18}, {1981, 4, 19},
                            {2024, 3, 31}, {2038, 4, 25}, {2049, 4, 18}, {2285, 3, 22}};
    for (int i = 0; i < AFC_COUNT(dates); i++)
        assert_int_equal(afc_feast_days(AFC_EASTER_SUNDAY, dates[i][0], dates[i][0]).at[0],
                         afc_day_of_date(dates[i][0], dates[i][1], dates[i][2]));
}

/* From dateutil.easter and the Python package holidays. Eid al-Fitr came twice in 2000. */
static void feasts_are_on_their_dates(void **state)
{
    const int dates[][4] = {{AFC_ORTHODOX_EASTER, 2024, 505}, {AFC_ORTHODOX_EASTER, 2025, 420},
                            {AFC_ORTHODOX_EASTER, 2010, 404}, {AFC_EID_AL_FITR, 2000, 108, 1227},
                            {AFC_EID_AL_ADHA, 2024, 616},     {AFC_DIWALI, 2024, 1031}};
    for (int i = 0; i < AFC_COUNT(dates); i++) {
        int year = dates[i][1];
        AfcInts days = afc_feast_days((AfcFeast)dates[i][0], year, year);
        assert_int_equal(days.count, dates[i][3] ? 2 : 1);
        for (int k = 0; k < days.count; k++)
            assert_int_equal(days.at[k], afc_day_of_code(year, dates[i][2 + k]));
    }
}

static void months_share_a_window(void **state)
{
    /* Spring Festival fell on 29 January 2025: 28 January to 4 February. */
    AfcData data = span_of_months(2025, 3);
    AfcHolidayColumns columns;
    assert_ok(afc_holiday_columns(afc_public_holidays(AFC_CN, 0, 9999), &data, &columns));
    const double *x = column_named(&columns, &data, "Spring Festival");
    assert_close(x[0], 4.0 / 31, 1e-15);
    assert_close(x[1], 4.0 / 28, 1e-15);
    assert_close(x[2], 0, 0);
}

static void every_step_keeps_the_days(void **state)
{
    AfcHoliday twice[] = {{"fair", 100, 2, 3}, {"fair", 102, 0, 4}};
    for (int days = 2; days <= 14; days++) {
        AfcData data = span_of_days(-3, days, 200);
        AfcHolidayColumns columns;
        assert_ok(afc_holiday_columns((AfcHolidays){2, twice}, &data, &columns));
        assert_int_equal(columns.count, 1);
        double covered = 0;
        for (int t = 0; t < data.n; t++)
            covered += columns.x[t] * days;
        assert_close(covered, 9, 1e-12);
    }
}

static void hours_get_a_column_for_each_day(void **state)
{
    AfcHoliday fair = {"fair", 2, 1, 0};
    AfcData data = {.n = 96, .step = {AFC_MICROSECONDS, AFC_MICROSECONDS_PER_DAY / 24, 0}};
    AfcHolidayColumns columns;
    assert_ok(afc_holiday_columns((AfcHolidays){1, &fair}, &data, &columns));
    for (int t = 0; t < data.n; t++) {
        assert_close(column_named(&columns, &data, "fair -1")[t], t / 24 == 1, 0);
        assert_close(column_named(&columns, &data, "fair")[t], t / 24 == 2, 0);
    }
}

static void calendars_end(void **state)
{
    for (AfcCalendar calendar = 0; afc_calendar_names[calendar]; calendar++) {
        AfcHolidays holidays = afc_public_holidays(calendar, 0, 9999);
        AfcHolidayColumns columns;
        AfcData data = span_of_months(calendar == AFC_IN ? 2035 : 2060, 12);
        assert_ok(afc_holiday_columns(holidays, &data, &columns));
        data.horizon = 1;
        assert_non_null(afc_holiday_columns(holidays, &data, &columns));
        data = span_of_months(1989, 12);
        assert_non_null(afc_holiday_columns(holidays, &data, &columns));
        assert_in_range(afc_holiday_names(holidays, span_of_days(0, 1, 1).step).count, 25, 70);
    }
}

static void fourier_terms_match_libm(void **state)
{
    const double periods[] = {2, 7, 12, 52.18, 168, 365.25};
    for (int i = 0; i < AFC_COUNT(periods); i++) {
        AfcData data = {.n = 700, .horizon = 77, .start = -401}, later = {.n = 5, .start = 99};
        int count = afc_fourier_count(periods[i], 10);
        assert_int_equal(count, periods[i] <= 12 ? periods[i] - 1 : 20);
        double *x = AFC_NEW(double, 777 * count), *part = AFC_NEW(double, 5 * count);
        afc_fourier_terms(data.start, data.n + data.horizon, periods[i], 10, x, 777);
        afc_fourier_terms(later.start, later.n + later.horizon, periods[i], 10, part, 5);
        for (int j = 0; j < count; j++) {
            for (int t = 0; t < 777; t++) {
                int order = j / 2 + 1;
                double angle = 2 * M_PI * order * (t - 401) / periods[i];
                assert_close(x[j * 777 + t], j % 2 ? sin(angle) : cos(angle), 1e-11);
            }
            assert_memory_equal(part + j * 5, x + j * 777 + 500, 5 * sizeof *x);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(easter_is_on_its_dates),
        cmocka_unit_test(feasts_are_on_their_dates),
        cmocka_unit_test(months_share_a_window),
        cmocka_unit_test(every_step_keeps_the_days),
        cmocka_unit_test(hours_get_a_column_for_each_day),
        cmocka_unit_test(calendars_end),
        cmocka_unit_test(fourier_terms_match_libm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
