/* Tashman, "Out-of-sample tests of forecasting accuracy: an analysis and review". */
#include "analysis/backtest.h"

#include "numeric/stats/summary.h"

AfcStatus afc_plan_backtest(const AfcModel *model, const double *y, int history, int horizon,
                            int origins, int stride, AfcBacktest *backtest)
{
    int first = afc_first_known(y, history), latest = history - horizon;
    if (latest <= first)
        return afc_hint(afc_fail(AFC_DATA,
                                 "a backtest over %d steps needs more than the %d of history",
                                 horizon, history - first),
                        "Use a shorter horizon.");
    *backtest = (AfcBacktest){.horizon = horizon,
                              .origins = afc_min(origins, (latest - first - 1) / stride + 1),
                              .stride = stride,
                              .latest = latest,
                              .note = ""};
    if (backtest->origins < origins)
        backtest->note = afc_format("the history has room for only %d of %d origins",
                                    backtest->origins, origins);
    return afc_model_check_work(model, backtest->origins, latest);
}

static AfcStatus visit_origin(const AfcBacktest *backtest, AfcOriginVisitor visitor, int number,
                              bool may_skip, int *scored)
{
    int history = backtest->latest - (backtest->origins - number) * backtest->stride;
    AfcStatus status = visitor.score(visitor.context, backtest, history);
    *scored += !status;
    if (!status || !afc_is_data_failure(status))
        return status;
    status = afc_within(status, "at origin %d of %d, %s", number, backtest->origins,
                        visitor.label(visitor.context, history));
    if (may_skip) {
        visitor.skip(visitor.context, history);
        return AFC_OK;
    }
    if (visitor.skip || backtest->origins == 1)
        return status;
    const char *hint = afc_format("%s", afc_error()->hint);
    return afc_hint(status, "%s%sWith on_error => 'note', the other origins are scored.", hint,
                    hint[0] ? " " : "");
}

AfcStatus afc_run_backtest(const AfcBacktest *backtest, AfcOriginVisitor visitor)
{
    int scored = 0;
    for (int number = 1; number <= backtest->origins; number++) {
        bool may_skip = visitor.skip && (scored > 0 || number < backtest->origins);
        AfcScope *scope = afc_scope_open();
        AfcStatus status = visit_origin(backtest, visitor, number, may_skip, &scored);
        afc_scope_close(scope);
        AFC_TRY(status);
    }
    return AFC_OK;
}

double afc_backtest_scale(const AfcForecast *forecast)
{
    const AfcData *past = &forecast->data;
    return afc_naive_error(past->y, past->n, afc_main_period(past->step, 0));
}
