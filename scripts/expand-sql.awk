# Joins the parts of the extension script, and writes out their templates. Lines between a
# "-- for each" line and "-- end for" are repeated, with these words replaced:
#   series type   @ts@: each of the four time types; @step@: the type of a step in it
#   time type     @input@: each type that a time may be given in; @ts@: the type that it becomes
# With update_to=VERSION it writes the update script instead: all of each part in sql/update, and
# what follows a line "-- since VERSION" in a part in sql/install.
BEGIN {
    inputs = split("date timestamp timestamptz bigint smallint integer numeric", types, " ")
}
FNR == 1 { is_wanted = !update_to || FILENAME ~ /update\/[^\/]*$/ }
/^-- since [0-9.]+$/ {
    is_wanted = !update_to || $3 == update_to
    next
}
!is_wanted { next }
/^-- for each (series|time) type$/ {
    repeats = $4 == "series" ? 4 : inputs
    block = ""
    next
}
/^-- end for$/ {
    for (i = 1; i <= repeats; i++) {
        copy = block
        gsub(/@input@/, types[i], copy)
        gsub(/@ts@/, i < 4 ? types[i] : "bigint", copy)
        gsub(/@step@/, i < 4 ? "interval" : "bigint", copy)
        printf "%s", copy
    }
    repeats = 0
    next
}
repeats { block = block $0 "\n"; next }
{ print }
