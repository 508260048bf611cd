/*
 * A flight has about 100,000 snapshots a year, which would be slow and large as JSON numbers. They
 * are packed as variable-length integers (LEB128, with signs by zigzag), and written in base64:
 *
 *     curves   = departures, snapshots in all, curve...
 *     curve    = change of day, snapshots, snapshot...
 *     snapshot = change of lead, 2 * change of count | change of lead, 1, the count's 64 bits
 *
 * A change is from the one before, or from 0. The second form is for a count that is not whole.
 */
#include "pg/series/curves.h"

#include "common/base64.h"
#include "miscadmin.h"

constexpr int LONGEST_INTEGER = 10; /* bytes, for 64 bits at 7 each */
constexpr int64 NOT_WHOLE = 1;
constexpr double LARGEST_WHOLE = 0x1p52;

typedef struct Bytes {
    uint8 *next, *end;
    bool is_broken; /* a reader ran past the end, or met a value out of range */
} Bytes;

static void put(Bytes *bytes, int64 value)
{
    uint64 rest = value < 0 ? ~((uint64)value << 1) : (uint64)value << 1;
    assert(bytes->end - bytes->next >= LONGEST_INTEGER);
    for (; rest > 0x7f; rest >>= 7)
        *bytes->next++ = (uint8)(rest | 0x80);
    *bytes->next++ = (uint8)rest;
}

/* Gives `least` once the bytes are broken, so that the caller may check at its end. */
static inline int64 take(Bytes *bytes, int64 least, int64 most)
{
    uint64 bits = 0;
    for (int shift = 0; shift < 64 && bytes->next < bytes->end; shift += 7) {
        uint8 byte = *bytes->next++;
        bits |= (uint64)(byte & 0x7f) << shift;
        if (byte & 0x80)
            continue;
        int64 value = (int64)(bits & 1 ? ~(bits >> 1) : bits >> 1);
        if (value >= least && value <= most)
            return value;
        break;
    }
    bytes->is_broken = true;
    return least;
}

typedef union Bits {
    double real;
    int64 whole;
} Bits;

static void put_snapshots(Bytes *bytes, const AfcCurve *curve)
{
    int64 lead = 0, whole = 0;
    put(bytes, curve->snapshots.count);
    for (int k = 0; k < curve->snapshots.count; k++) {
        AfcSnapshot snapshot = curve->snapshots.at[k];
        put(bytes, snapshot.lead - lead);
        lead = snapshot.lead;
        if (snapshot.on_hand <= LARGEST_WHOLE && snapshot.on_hand == floor(snapshot.on_hand)) {
            put(bytes, 2 * ((int64)snapshot.on_hand - whole));
            whole = (int64)snapshot.on_hand;
        } else {
            put(bytes, NOT_WHOLE);
            put(bytes, (Bits){.real = snapshot.on_hand}.whole);
        }
    }
}

const char *afc_curves_text(const AfcCurves *curves)
{
    int64 departures = curves->departures.count, snapshots = 0, day = 0;
    for (int i = 0; i < departures; i++)
        snapshots += curves->departures.at[i].snapshots.count;
    /* A snapshot's lead takes at most two bytes, and its marker one. */
    size_t room =
        (size_t)((3 + 2 * departures) * LONGEST_INTEGER + snapshots * (LONGEST_INTEGER + 3));
    uint8 *start = palloc(room);
    Bytes bytes = {start, start + room};
    put(&bytes, departures);
    put(&bytes, snapshots);
    for (int i = 0; i < departures; i++) {
        CHECK_FOR_INTERRUPTS();
        const AfcCurve *curve = &curves->departures.at[i];
        put(&bytes, curve->day - day);
        day = curve->day;
        put_snapshots(&bytes, curve);
    }
    int size = (int)(bytes.next - start), length = pg_b64_enc_len(size);
    char *text = AFC_NEW(char, length + 1);
    if (pg_b64_encode((const void *)start, size, text, length) < 0)
        elog(ERROR, "could not encode the booking curves");
    return text;
}

static void take_snapshots(Bytes *bytes, AfcCurve *curve, int count)
{
    int64 lead = 0, whole = 0;
    for (int k = 0; k < count && !bytes->is_broken; k++) {
        /* Leads fall, and only a curve's last snapshot may be on or after the day. */
        int64 least = k == count - 1 ? -AFC_MAX_DAYS_LATE : 1;
        lead += take(bytes, least - lead, k == 0 ? AFC_MAX_LEAD : -1);
        int64 change = take(bytes, -2 * whole, 2 * ((int64)LARGEST_WHOLE - whole) + NOT_WHOLE);
        whole += change / 2;
        double on_hand = (double)whole;
        if (change == NOT_WHOLE)
            on_hand = (Bits){.whole = take(bytes, 0, (Bits){.real = DBL_MAX}.whole)}.real;
        AFC_APPEND(curve->snapshots, (AfcSnapshot){(int)lead, on_hand});
    }
}

static bool unpack(const char *text, AfcCurves *curves)
{
    int length = (int)strlen(text), room = pg_b64_dec_len(length);
    uint8 *start = AFC_NEW(uint8, room);
    int size = pg_b64_decode(text, length, (void *)start, room);
    Bytes bytes = {start, start + Max(size, 0)};
    /* A snapshot takes at least two bytes, so a short text can't ask for much memory. */
    int departures = (int)take(&bytes, 0, Min(size / 2, AFC_MAX_LENGTH));
    int left = (int)take(&bytes, 0, Min(size / 2, AFC_MAX_SNAPSHOTS));
    curves->departures.at = AFC_NEW(AfcCurve, departures);
    AfcSnapshot *snapshots = AFC_NEW(AfcSnapshot, left);
    int64 day = 0;
    for (int i = 0; i < departures; i++) {
        CHECK_FOR_INTERRUPTS();
        day += take(&bytes, i == 0 ? AFC_FIRST_DAY : 1, AFC_LAST_DAY - day);
        int count = (int)take(&bytes, 1, left);
        if (bytes.is_broken)
            return false;
        AfcCurve curve = {.day = (int)day, .snapshots.at = snapshots};
        take_snapshots(&bytes, &curve, count);
        AFC_APPEND(curves->departures, curve);
        snapshots += count;
        left -= count;
    }
    return !bytes.is_broken && left == 0 && bytes.next == bytes.end;
}

static AfcStatus refuse(const char *why)
{
    return afc_hint(afc_fail(AFC_DATA, "the series' booking curves %s", why),
                    "Build it with the bookings() aggregate.");
}

AfcStatus afc_read_curves(const char *text, const AfcMeta *meta, AfcTimeline *timeline, int history,
                          const AfcCurves **curves)
{
    *curves = nullptr;
    if (!text)
        return AFC_OK;
    if (timeline->clock.type != DATEOID)
        return refuse("need times of type date");
    AfcCurves *read = AFC_NEW(AfcCurves, 1);
    if (!unpack(text, read))
        return refuse("are damaged");

    read->history_end = timeline->start + history;
    read->today = AFC_FIRST_DAY;
    for (int i = 0; i < read->departures.count; i++) {
        CHECK_FOR_INTERRUPTS();
        AfcCurve *curve = &read->departures.at[i];
        curve->position = timeline->start + afc_step_holding(timeline, curve->day * USECS_PER_DAY);
        if (i > 0 && curve->position <= read->departures.at[i - 1].position)
            return refuse("have two departures in one step");
        read->today = afc_max(read->today, curve->day - afc_latest_snapshot(curve).lead);
    }
    if (!isnan(meta->through))
        read->today = afc_min(read->today, (int)afc_floor_div((int64)meta->through, USECS_PER_DAY));
    *curves = read;
    return AFC_OK;
}
