# Reads lines "FILE USED-FILE [SYMBOL]". For each set of folders that use each other, directly or not, prints the uses
# between them, with the first few files of each.

function folder_of(path) {
    sub(/\/[^\/]*$/, "", path)
    if (!(path in number)) folder[number[path] = ++count] = path
    return number[path]
}

{
    from = folder_of($1)
    to = folder_of($2)
    if (from == to) next
    reaches[from, to]
    if (!seen[$1, $2]++ && ++uses[from, to] <= 5)
        files[from, to] = files[from, to] "    " $1 " -> " $2 (NF > 2 ? " (" $3 ")" : "") "\n"
}

function describe(first,    a, b, names, edges) {
    for (a = first; a <= count; a++) {
        if (!((first, a) in reaches && (a, first) in reaches)) continue
        described[a]
        names = names " " folder[a]
        for (b = first; b <= count; b++)
            if (uses[a, b] && (b, a) in reaches)
                edges = edges "  " folder[a] " -> " folder[b] "\n" files[a, b] \
                    (uses[a, b] > 5 ? "    and " uses[a, b] - 5 " more\n" : "")
    }
    printf "a cycle among%s:\n%s", names, edges
}

END {
    for (via = 1; via <= count; via++)
        for (from = 1; from <= count; from++)
            for (to = 1; to <= count; to++)
                if ((from, via) in reaches && (via, to) in reaches) reaches[from, to]
    for (from = 1; from <= count; from++)
        if ((from, from) in reaches && !(from in described)) describe(from)
}
