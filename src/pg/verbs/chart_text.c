#include "postgres.h"

#include "pg/verbs/chart_text.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

constexpr pg_wchar REPLACEMENT_CHARACTER = 0xFFFD;
constexpr pg_wchar ELLIPSIS = 0x2026;

/* More bytes than the lines of any text can show. */
constexpr int MOST_BYTES = 4 * AFC_MAX_TEXT_LINES * AFC_CAPTION_COLUMNS + 8;

typedef struct Letter {
    pg_wchar code;
    int columns;
} Letter;

/* Reads a character of UTF-8 as one that XML allows: controls are spaces, and a bad byte U+FFFD. */
static Letter read_letter(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    int length = pg_encoding_verifymbchar(PG_UTF8, *text, (int)strnlen(*text, 4));
    *text += afc_max(length, 1);
    pg_wchar code = length < 0 ? REPLACEMENT_CHARACTER : utf8_to_unicode(bytes);
    if (length < 0 || code == 0xFFFE || code == 0xFFFF)
        return (Letter){REPLACEMENT_CHARACTER, 2};
    int columns = pg_encoding_dsplen(PG_UTF8, (const char *)bytes);
    return columns < 0 ? (Letter){' ', 1} : (Letter){code, columns};
}

/* XML is UTF-8 unless it says otherwise, so a database in another encoding writes only ASCII. */
static void append_escaped(StringInfo markup, pg_wchar code)
{
    unsigned char bytes[5] = {};
    if (code < 0x80 ? strchr("<>&\"'", (int)code) != nullptr : GetDatabaseEncoding() != PG_UTF8)
        appendStringInfo(markup, "&#%u;", code);
    else
        appendStringInfoString(markup, (char *)unicode_to_utf8(code, bytes));
}

/* Where a line ends: at the last space that fits, or else after the last letter that does. */
static const char *line_end(const char *text, int columns)
{
    const char *space = nullptr;
    for (const char *at = text; *at;) {
        const char *before = at;
        Letter letter = read_letter(&at);
        if (letter.code == ' ' && before > text)
            space = before;
        columns -= letter.columns;
        if (columns < 0)
            return space ? space : before;
    }
    return text + strlen(text);
}

AfcWrappedText afc_wrap_text(const char *text, int columns)
{
    int length = (int)strnlen(text, MOST_BYTES);
    text = pnstrdup(text, (Size)pg_mbcliplen(text, length, length));
    /* SQL_ASCII says nothing of its bytes; UTF-8 is the best guess. */
    if (GetDatabaseEncoding() != PG_SQL_ASCII)
        text = pg_server_to_any(text, (int)strlen(text), PG_UTF8);

    AfcWrappedText wrapped = {};
    while (*text && wrapped.count < AFC_MAX_TEXT_LINES) {
        StringInfo markup = makeStringInfo();
        for (const char *end = line_end(text, columns); text < end;)
            append_escaped(markup, read_letter(&text).code);
        text += strspn(text, " ");
        if (*text && wrapped.count == AFC_MAX_TEXT_LINES - 1)
            append_escaped(markup, ELLIPSIS);
        wrapped.lines[wrapped.count++] = markup->data;
    }
    return wrapped;
}
