# Reads the programs' lines (NAME ms=... check=...), then the comparisons (NAME AGAINST GOAL TOLERANCE), and prints
# the table. Fails if a result is missing or a check value differs; a missed goal is only marked.

function magnitude(x) { return x < 0 ? -x : x }

BEGIN {
    print card
    printf "%-26s %9s  %-26s %9s %6s %6s %14s\n", "program", "ms", "against", "ms", "ratio", "goal", "to plain CUDA"
}

$2 ~ /^ms=/ {
    time = substr($2, 4) + 0
    if (!($1 in ms) || time < ms[$1])
        ms[$1] = time
    checks[$1] = checks[$1] " " substr($3, 7)
    next
}

NF == 4 {
    if (!($1 in ms) || !($2 in ms)) {
        printf "%-26s no result from %s\n", $1, ($1 in ms) ? $2 : $1
        failed = 1
        next
    }
    ratio = ms[$1] / ms[$2]
    remark = ratio <= $3 ? "" : "  goal missed"
    # Those of every round, against the other's first.
    for (i = split(checks[$2] checks[$1], check, " "); i > 1; i--)
        if ((check[i] check[1]) ~ /nan|inf/ || magnitude(check[i] - check[1]) > $4 * magnitude(check[1] + 0)) {
            remark = "  WRONG: the check value is " check[i] ", not " check[1]
            failed = 1
        }
    plain = $2
    to_plain = sub(/[.].*/, ".plain", plain) && (plain in ms) ? sprintf("%.3f", ms[$1] / ms[plain]) : ""
    printf "%-26s %9.3f  %-26s %9.3f %6.2f %6.2f %14s%s\n", $1, ms[$1], $2, ms[$2], ratio, $3, to_plain, remark
}

END { exit failed }
