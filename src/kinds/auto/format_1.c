/* Opens what 0.1.0 stored. Its estimates mean the same today: three keys have other names. */
#include "kinds/auto/state.h"

/* A field of today's struct under its former key. */
#define RENAMED(key, member, ...)                                                                  \
    {.name = key, .offset = offsetof(AfcSetting, member), .type = AFC_TYPE_REAL, __VA_ARGS__}

static const AfcField setting_fields[] = {
    AFC_REAL(AfcSetting, weight, 1e-9, 1),
    AFC_REAL(AfcSetting, noise, 1e-9, 1),
    AFC_ANY_REAL(AfcSetting, level),
    AFC_ANY_REAL(AfcSetting, slope),
    RENAMED("swing", cycle, .max = AFC_MOST_VARIANCE),
    AFC_ANY_REAL(AfcSetting, season),
    AFC_ANY_REAL(AfcSetting, damping),
    AFC_ANY_REAL(AfcSetting, persistence),
    AFC_ANY_REAL(AfcSetting, fading),
    AFC_ANY_REAL(AfcSetting, curb, AFC_DEFAULT(0)),
    RENAMED("echo", carryover, .max = 1),
    AFC_ANY_REAL(AfcSetting, smoothness),
    AFC_ANY_REAL(AfcSetting, drift),
    AFC_ANY_REAL(AfcSetting, pattern),
};

AFC_STATIC_RECORD(setting_record, AfcSetting, setting_fields);

static const AfcField mixture_fields[] = {
    AFC_INT(AfcMixture, period, 1, AFC_MAX_PERIOD),
    AFC_ANY_REAL(AfcMixture, unit),
    AFC_RECORDS(AfcMixture, settings, setting_record, AFC_LIST(1, AFC_MOST_SETTINGS)),
};

static const AfcRecord mixture_record = AFC_RECORD_OF(AfcMixture, mixture_fields);

static const AfcField member_fields[] = {
    AFC_CHOICE(AfcMember, method, afc_method_names),
    AFC_ANY_REAL(AfcMember, weight),
    AFC_RECORD(AfcMember, scale, afc_scale_record),
    AFC_INT(AfcMember, cycle, 1, AFC_MAX_PERIOD),
    AFC_ANY_REAL(AfcMember, share),
    {"bank", offsetof(AfcMember, mixture), AFC_TYPE_RECORD, .record = &mixture_record,
     .is_list = true, AFC_LIST(1, 1), AFC_OPTIONAL},
    AFC_RECORDS(AfcMember, lagged, afc_lags_record, AFC_LIST(1, 1), AFC_OPTIONAL),
};

AFC_STATIC_RECORD(member_record, AfcMember, member_fields);

static const AfcField state_fields[] = {
    AFC_ANY_REAL(AfcAutoState, unit),
    AFC_RECORD(AfcAutoState, seasons, afc_seasons_record),
    AFC_RECORD(AfcAutoState, effects, afc_effects_record),
    AFC_RECORDS(AfcAutoState, members, member_record, AFC_LIST(1, AFC_MOST_MEMBERS)),
};

/* Today's tables check the result. */
static AfcStatus migrate(AfcModel *model, const void *former_state)
{
    *(AfcAutoState *)model->state = *(const AfcAutoState *)former_state;
    return AFC_OK;
}

const AfcMigration afc_auto_from_format_1 = {AFC_RECORD_OF(AfcAutoState, state_fields), migrate};
