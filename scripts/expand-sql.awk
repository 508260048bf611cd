# Joins the parts of the extension script, and writes out their templates. Lines between a
# "-- for each" line and "-- end for" are repeated, with these words replaced:
#   series type   @ts@: each of the four time types; @step@: the type of a step in it
#   time type     @input@: each type that a time may be given in; @ts@: the type that it becomes
BEGIN {
    inputs = split("date timestamp timestamptz bigint smallint integer numeric", types, " ")
}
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
