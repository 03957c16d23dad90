# Prints "FILE<tab>STRING<tab>PATTERN" for each string in C sources that has two words in a row and that a plan can
# show. The pattern is an extended regular expression, in which a printf conversion matches anything.

function pattern_of(string) {
    gsub(/[][().*+?{}|^$]/, "\\\\&", string)
    gsub(/%[a-z]*[csdu]/, ".*", string)
    return string
}

# `before` is the code since the last statement ended.
function note(string, before) {
    if (string ~ /[a-z'],? ['%a-z]/ && before !~ /warning_at\(|(\.|->)reason = *$/)
        print file "\t" string "\t" pattern_of(string)
}

function scan(text, before, token) {
    while (match(text, /\/\*|;|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/)) {
        before = before substr(text, 1, RSTART - 1)
        token = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (token == "/*")
            text = substr(text, index(text, "*/") + 2)
        else if (token == ";")
            before = ""
        else if (token ~ /^"/)
            note(substr(token, 2, length(token) - 2), before)
    }
}

FNR == 1 { scan(source); source = ""; file = FILENAME }
{ source = source " " $0 }
END { scan(source) }
