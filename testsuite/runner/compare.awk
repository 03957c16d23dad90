# Compares the input with the file `actual`, and prints the first difference. Numbers with a point or an
# exponent may differ by `tolerance`, relative to the larger; what matches $IGNORE is left out.

function magnitude(x) { return x < 0 ? -x : x }

function near(a, b) {
    if (a "" == b "") return 1
    if (tolerance + 0 == 0 || (a b) !~ /[.eE]/) return 0
    return magnitude(a - b) <= tolerance * (magnitude(a + 0) > magnitude(b + 0) ? magnitude(a + 0) : magnitude(b + 0))
}

function same(a, b,    before, number) {
    if (ENVIRON["IGNORE"] != "") {
        gsub(ENVIRON["IGNORE"], "", a)
        gsub(ENVIRON["IGNORE"], "", b)
    }
    while (a "" != b "") {
        if (!match(a, NUMBER)) return 0
        before = substr(a, 1, RSTART - 1)
        number = substr(a, RSTART, RLENGTH)
        a = substr(a, RSTART + RLENGTH)
        if (!match(b, NUMBER) || substr(b, 1, RSTART - 1) != before) return 0
        if (!near(number, substr(b, RSTART, RLENGTH))) return 0
        b = substr(b, RSTART + RLENGTH)
    }
    return 1
}

function differ(message) {
    print message
    failed = 1
    exit 1
}

BEGIN { NUMBER = "-?[0-9]+([.][0-9]*)?([eE][-+]?[0-9]+)?" }

{
    if ((getline line < actual) <= 0) differ("the output ends before line " NR ": '" $0 "'")
    if (!same($0, line)) differ("line " NR " is '" line "', not '" $0 "'")
}

END {
    if (!failed && (getline line < actual) > 0) differ("the output goes on after line " NR ": '" line "'")
}
