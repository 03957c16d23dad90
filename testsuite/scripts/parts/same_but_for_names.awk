# Usage: awk -f same_but_for_names.awk TABLE A.cu B.cu A.report B.report
# Fails, showing the first difference, unless two translations differ in names alone. Comments, strings' contents and
# layout are left out. Two names may differ where both are being declared, and then wherever that pair is in scope.
# In the reports they may differ as in the translations or in TABLE, whose lines are "OLD NEW".

function set_of(words, set,    list, n) {
    for (n = split(words, list, " "); n; n--) set[list[n]]
}

BEGIN {
    set_of("void char short int long float double signed unsigned bool auto const volatile __restrict__ __int128 " \
           "struct union enum typename namespace using __label__", declaring)
    set_of("return else do case default goto sizeof if for while switch break continue static extern typedef inline " \
           "template true false nullptr", plain)
    WORD = "[A-Za-z_$\\\\\200-\377][A-Za-z0-9_$\\\\\200-\377]*"
    TOKEN = "^(" WORD "|\\.?[0-9]([eEpP][-+]|[A-Za-z0-9_.])*|::|->|/[*/])"
    for (side = 1; side < ARGC; side++) side_of[ARGV[side]] = side - 1
}

function add(token) {
    text[side, ++count[side]] = token ""
    line[side, count[side]] = FNR
}

function read_code(rest,    token) {
    while (rest != "") {
        if (in_comment) {
            in_comment = !index(rest, "*/")
            rest = in_comment ? "" : substr(rest, index(rest, "*/") + 2)
        } else if (!sub(/^[ \t]+/, "", rest)) {
            if (!match(rest, TOKEN) && !match(rest, /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*')/)) RLENGTH = 1
            token = substr(rest, 1, RLENGTH)
            rest = token == "//" ? "" : substr(rest, RLENGTH + 1)
            if (token == "/*") in_comment = 1
            else if (token ~ /^"/) { if (text[side, count[side]] != "\"\"") add("\"\"") }
            else if (token != "//") add(token)
        }
    }
}

# Columns, and the source lines that are quoted under warnings, follow the lengths of names.
function read_report(rest) {
    if (rest ~ /^ *[0-9]* \|/) return
    if (match(rest, /^[^ :]*:[0-9]+:[0-9]+:/)) sub(/:[0-9]+: /, ": ", rest)
    for (; rest != ""; rest = substr(rest, RLENGTH + 1)) {
        if (!match(rest, TOKEN)) RLENGTH = 1
        add(substr(rest, 1, RLENGTH))
    }
    add("\n")
}

{ side = side_of[FILENAME]; source[side, FNR] = $0 }
side == 0 { ever[$1 " " $2]; own[$1] }
(side == 1 || side == 2) && !/^#line / { read_code($0) }
side > 2 { read_report($0) }

function differ(side, i,    s) {
    printf "'%s' became '%s'\n", text[side, i], text[side + 1, i]
    for (s = side; s <= side + 1; s++) printf "  %s:%d: %s\n", ARGV[s + 1], line[s, i], source[s, line[s, i]]
    status = 1
}

function is_name(word) { return word ~ "^" WORD "$" && !(word in declaring) && !(word in plain) }
function is_runtime(word,    stem) {
    stem = word
    sub(/(_[0-9]+)?_?$/, "", stem)
    return word ~ /^(acc2cuda|ACC2CUDA|__)/ && !(word in own || (word ~ /[_0-9]$/ && stem in own))
}
function pair_at(i) { return text[1, i] " " text[2, i] }

# Whether a type ends at token i. Whatever the output does not declare may be one.
function ends_type(i,    word) {
    word = text[1, i]
    if (word == ">") return i in closes_template
    if (word == ")") return text[1, opener[i] - 1] ~ /^(__attribute__|decltype|__typeof__|alignas|__launch_bounds__)$/
    return word in declaring || (is_name(word) && (!live[pair_at(i)] || types[pair_at(i)]))
}

function is_label(i) {
    if (text[1, i - 1] == "goto" || (text[1, i - 2] text[1, i - 1] == "&&" && text[1, i - 3] ~ /^[{,=(?:]$/)) return 1
    return text[1, i + 1] == ":" && text[1, i - 1] ~ /^([;{}:)]|else)$/
}

function is_declared(i,    before) {
    list_depth = depth
    if (is_label(i)) return 1
    for (before = i - 1; text[1, before] ~ /^([*&]|const|volatile)$/ || text[1, before] text[1, before + 1] ~ /^\([*&]$/;)
        list_depth -= text[1, before--] == "("
    if (text[1, before] ~ /^[,{]$/ && in_list[list_depth]) return 1
    return ends_type(before)
}

# A pair lasts until the braces around it close; one in a function's or a loop's heading, until those after it do.
function declare(i,    pair) {
    pair = pair_at(i)
    ever[pair]
    live[pair]++
    stack[++top] = pair
    if (in_typedef || text[1, i - 1] ~ /^(struct|union|enum|typename|using)$/) types[pair] = 1
    if (text[1, open_at[list_depth]] != "(") heading = ""
    if (heading == "" || text[1, open_at[list_depth] - 1] == "for") in_list[list_depth] = 1
}

function is_namespace(brace) { return text[1, brace - 1] == "namespace" || text[1, brace - 2] ~ /^(namespace|extern)$/ }

function follow_brackets(i, token) {
    if (token ~ /^[[({]$/) {
        open_at[++depth] = i
        in_list[depth] = token == "{" && in_enum
        is_body = token == "{" && text[1, open_at[depth - 1] - 1] != "for"
        floor[depth] = is_body && heading != "" ? heading : top
        if (token == "(" && heading == "") heading = top
        if (is_body) heading = ""
    } else if (token ~ /^[])}]$/) {
        opener[i] = open_at[depth]
        if (token == "}" && !in_enum && !is_namespace(opener[i]))
            while (top > floor[depth]) live[stack[top--]]--
        depth--
        if (token == "}" && text[1, i + 1] !~ /^[,;]$/) in_list[depth] = 0
    } else if (token == "<" && is_name(text[1, i - 1]) && !live[pair_at(i - 1)]) {
        templates++
    } else if (token == ">" && templates) {
        templates--
        closes_template[i]
    } else if (token == ";") {
        in_list[depth] = in_enum = in_typedef = templates = 0
        if (text[1, open_at[depth]] != "(") heading = ""
    }
    if (token == "enum") in_enum = 1
    if (token == "typedef") in_typedef = 1
}

function corresponds(i,    a, b) {
    a = text[1, i]
    b = text[2, i]
    if (!is_name(a) || !is_name(b) || is_runtime(a) || is_runtime(b)) return a == b
    if (text[1, i - 1] == "::") return a == b || (text[1, i - 2] !~ /^acc2cuda/ && pair_at(i) in ever)
    if (text[1, i - 1] ~ /^(\.|->)$/) return a == b || pair_at(i) in ever
    if (is_declared(i) && text[1, i + 1] != "::") declare(i)
    return a == b || live[pair_at(i)]
}

# A report may join names that the translation no longer holds: s->now is s_now.
function corresponds_in_report(a, b,    i, j) {
    if (a == b || (a " " b) in ever) return 1
    for (i = 2; i < length(a); i++)
        for (j = 2; substr(a, i, 1) == "_" && j < length(b); j++)
            if (substr(b, j, 1) == "_" && (substr(a, 1, i - 1) " " substr(b, 1, j - 1)) in ever &&
                corresponds_in_report(substr(a, i + 1), substr(b, j + 1))) return 1
    return 0
}

END {
    for (i = 1; !status && (i <= count[1] || i <= count[2]); i++) {
        if (!corresponds(i)) differ(1, i)
        follow_brackets(i, text[1, i])
    }
    for (i = 1; i <= count[3] || i <= count[4]; i++)
        if (!corresponds_in_report(text[3, i], text[4, i])) {
            differ(3, i)
            break
        }
    exit status
}
