#include "pg/series/zones.h"

static const struct {
    const char *former, *present;
} links[] = {
#include "pg/series/zone_links.def"
};

static pg_tz *installed_zone(const char *name)
{
    pg_tz *zone = pg_tzset(name);
    return zone && pg_tz_acceptable(zone) ? zone : nullptr;
}

pg_tz *afc_find_zone(const char *name)
{
    pg_tz *zone = installed_zone(name);
    for (int i = 0; !zone && i < AFC_COUNT(links); i++) {
        if (pg_strcasecmp(name, links[i].former) == 0)
            zone = installed_zone(links[i].present);
    }
    return zone;
}
