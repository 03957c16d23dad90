# Usage: awk -v find=includes|strings|types -f structure.awk FILE...
# Reads C, C++, Bison and Flex sources, less their comments, and prints
#   includes  "FILE INCLUDED", for each include that is one of the FILEs
#   strings   "FILE:LINE: LITERAL", for each string literal that names the runtime
#   types     "NAME FILE:LINE", for each definition of a type

BEGIN { for (i = 1; i < ARGC; i++) is_source[ARGV[i]] }

function normal(path) {
    while (sub(/\/\.\//, "/", path) || sub(/[^\/]*[^\/.]\/\.\.\//, "", path)) continue
    return path
}

function include(line,    name, beside) {
    match(line, /["<][^">]*/)
    name = substr(line, RSTART + 1, RLENGTH - 1)
    beside = FILENAME
    sub(/[^\/]*$/, "", beside)
    if (substr(line, RSTART, 1) == "\"" && normal(beside name) in is_source) print FILENAME, normal(beside name)
    else if (normal(name) in is_source) print FILENAME, normal(name)
    else if (normal("runtime/include/" name) in is_source) print FILENAME, normal("runtime/include/" name)
}

# Adjacent literals are one.
function string(token) {
    literal = literal substr(token, 2, length(token) - 2)
    if (literal !~ /(^|[^_])(acc2cuda(::|_|\/)|ACC2CUDA_)/) return
    print FILENAME ":" FNR ": \"" literal "\""
    literal = ""
}

# `typedef struct T T;` and `typedef struct T {...} T;` add nothing to the definition of struct T.
function type(token) {
    if (before ~ /^(struct|union|enum|class)$/ && token ~ /^([{:]|final)$/ && last ~ /^[A-Za-z_]/ ||
        before == "using" && token == "=") print last, place
    if (token == "typedef") {
        typedef_at[braces] = parentheses + 1
        tag[braces] = ""
    } else if (typedef_at[braces]) {
        if (last ~ /^(struct|union|enum|class)$/ && typedef_at[braces] == parentheses + 1) tag[braces] = token
        ends_name = typedef_at[braces] == parentheses + 1 ? token ~ /^([;,[(]|__attribute__)$/ : token == ")" && before == "*" && third == "("
        if (ends_name && last ~ /^[A-Za-z_]/ && last != tag[braces] && !(token == "(" && rest ~ /^ *\*/)) print last, place
        if (token == ";") typedef_at[braces] = 0
    }
    braces += (token == "{") - (token == "}")
    parentheses += (token == "(") - (token == ")")
    third = before
    before = last
    last = token
    place = FILENAME ":" FNR
}

FNR == 1 { in_comment = 0 }

!in_comment && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
    if (find == "includes") include($0)
    next
}

{
    for (rest = $0; rest != "";) {
        if (in_comment) {
            in_comment = !index(rest, "*/")
            rest = in_comment ? "" : substr(rest, index(rest, "*/") + 2)
        } else if (!sub(/^[ \t]+/, "", rest)) {
            if (!match(rest, /^([A-Za-z0-9_]+|::|\/[*\/]|"([^"\\]|\\.)*"|'([^'\\]|\\.)*')/)) RLENGTH = 1
            token = substr(rest, 1, RLENGTH)
            rest = token == "//" ? "" : substr(rest, RLENGTH + 1)
            if (token == "/*") in_comment = 1
            else if (token == "//" || token == "\\") continue
            else if (find == "types") type(token)
            else if (find == "strings" && token ~ /^"./) string(token)
            else literal = ""
        }
    }
}
