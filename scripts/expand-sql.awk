# Joins the parts of the extension script. Lines between "-- for each series type" and "-- end for"
# are written once for each time type, with @ts@ replaced by its name.
BEGIN { split("date timestamp timestamptz bigint", types, " ") }
/^-- for each series type$/ { repeating = 1; block = ""; next }
/^-- end for$/ {
    for (i = 1; i in types; i++) {
        copy = block
        gsub(/@ts@/, types[i], copy)
        printf "%s", copy
    }
    repeating = 0
    next
}
repeating { block = block $0 "\n"; next }
{ print }
