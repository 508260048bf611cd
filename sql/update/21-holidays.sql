COMMENT ON FUNCTION holidays(text) IS
    'The public holidays of ''CN'', ''US'', ''EU'', ''GB'', ''DE'', ''FR'', ''ES'', ''IT'', ''TR'', ''IN'', ''JP'', ''BR'' or ''AU'', with the days of travel around them';
