# Draws the table of ratios.awk as an SVG bar chart. Wrong results and comparisons with GCC are left out.
# A bar is cut off at a ratio of LONGEST, so that one slow program does not flatten the others.

function text(x, y, anchor, string) {
    printf "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, string
}

BEGIN { LEFT = 380; SPAN = 400; TOP = 58; PITCH = 22; LONGEST = 3; largest = 1.25 }

NR == 1 { card = $0 }

NR > 2 && $5 + 0 > 0 && !/WRONG|@gcc/ {
    label[++rows] = $1 " / " $3
    ratio[rows] = $5
    if ($5 > largest) largest = $5 < LONGEST ? $5 : LONGEST
}

END {
    width = LEFT + SPAN + 85
    bottom = TOP + rows * PITCH
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, bottom + 16
    print " font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">"
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    text(width / 2, 22, "middle", "Time of the translated program over that of its reference, on " card " (shorter is better)")
    level = LEFT + SPAN / largest
    printf "<path d=\"M%d %dV%d\" stroke=\"#999\" stroke-dasharray=\"4 3\"/>\n", level, TOP - 8, bottom
    text(level, TOP - 13, "middle", "same time")
    for (row = 1; row <= rows; row++) {
        y = TOP + (row - 1) * PITCH
        size = ratio[row] < largest ? SPAN * ratio[row] / largest : SPAN
        text(LEFT - 10, y + 12, "end", label[row])
        printf "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"#3572a5\"/>\n", LEFT, y, size
        text(LEFT + SPAN + 70, y + 12, "end", ratio[row])
    }
    print "</svg>"
}
