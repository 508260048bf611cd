# Prints a Markdown page's SQL blocks on the lines where they stand, so that psql's line numbers are
# the page's. The extension is already there when they run.
/^ *```sql *$/ { inside = 1; print ""; next }
/^ *```/ { inside = 0 }
{
    sub(/^ *CREATE EXTENSION aviafc/, "CREATE EXTENSION IF NOT EXISTS aviafc")
    print inside ? $0 : ""
}
