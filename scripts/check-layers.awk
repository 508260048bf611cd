# Fails if a file of src includes a header of a higher layer, or if one outside src/pg includes
# PostgreSQL's. Only linalg.c may call LAPACKE. Only src/kinds may name a kind or call its hooks,
# apart from the driver in src/model, and src/pg knows no kind but through the registry.
BEGIN {
    split("base time numeric model kinds analysis pg", names)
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
/^#include "kinds\// && !/"kinds\/registry.h"/ && own == height["pg"] { refuse("src/pg must not know a kind") }
/^#include <lapacke/ && FILENAME != "src/numeric/linalg/linalg.c" { refuse("LAPACKE is called through linalg.c") }
/&afc_[a-z0-9_]+_kind/ && own != height["kinds"] { refuse("a verb must not know a model's name") }
/kind->(fit|run|predict)/ && own > height["kinds"] { refuse("a verb calls a model through src/model") }
END { exit failed }
