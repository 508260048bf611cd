# Fails if a file of src includes a header of a higher layer, or if one outside src/pg includes
# PostgreSQL's. Only linalg.c may call LAPACKE, and only src/models may name a kind.
BEGIN {
    split("base numeric models analysis pg", names)
    for (i in names)
        height[names[i]] = i + 0
}
function refuse(reason) {
    print FILENAME ":" FNR ": " reason
    failed = 1
}
FNR == 1 { own = split(FILENAME, path, "/") && path[1] == "src" ? height[path[2]] : 0 }
!own { next }
/^#include "/ && own < height["pg"] {
    split($2, header, "[\"/]")
    if (!height[header[2]] || height[header[2]] > own)
        refuse($2 " is not of this layer or a lower one")
}
/^#include <lapacke/ && FILENAME != "src/numeric/linalg.c" { refuse("LAPACKE is called through linalg.c") }
/&afc_[a-z0-9_]+_kind/ && own != height["models"] { refuse("a verb must not know a model's name") }
END { exit failed }
