#!/usr/bin/env bash
# The golden plans show every schedule, and every reason, condition and note in the schedules' sources.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
export LC_ALL=C

# Prints what the plans of the tree $1 lack.
gaps() (
    cd "$1"
    plans=$(sed 's/^ *//' testsuite/plans/*.plan | sort -u)
    sed -nE '/^#define (SCHEDULES|TESTED_FORMS)\(/,/^$/p' transforms/program/variant.h |
        grep -oE '\bX\(\w+, \w+,' | tr -d , | while read -r _ name; do
        grep -qx "variant $name" <<<"$plans" || echo "no plan has 'variant $name'"
    done
    find transforms/schedules -name '*.[ch]' -not -name verify.c -print0 | sort -z |
        xargs -0 awk -f "$SOURCE/testsuite/scripts/parts/phrases.awk" | while IFS=$'\t' read -r file phrase pattern; do
        grep -qE -- "$pattern" <<<"$plans" || echo "no plan has \"$phrase\", of $file"
    done
)

gaps "$SOURCE" >found
[[ ! -s found ]] || { cat found && fail "add inputs to testsuite/plans/, or run scripts/refresh-expected"; }

# The check can fail: in a copy, the sources gain what no plan has, and the plans lose what the sources have.
mkdir -p copy/{testsuite,transforms}
cp -r "$SOURCE"/transforms/{program,schedules} copy/transforms
cp -r "$SOURCE"/testsuite/plans copy/testsuite
sed -i 's/X(TEAMS, teams,/X(NEW, new_one, ) &/' copy/transforms/program/variant.h
cat >copy/transforms/schedules/new.c <<'END'
/* It's "only a comment". */
#define SHARED "a shared reason"
const char *match_new_one(void) { return c == '"' ? "it has no.atomic" : string_format("it has %d moons", 2); }
END
sed -i "/variant checked/d; /it writes both/d" copy/testsuite/plans/*.plan
gaps copy >found
diff - found <<'END' || fail "the check misses a gap, or invents one"
no plan has 'variant new_one'
no plan has 'variant checked'
no plan has "a shared reason", of transforms/schedules/new.c
no plan has "it has no.atomic", of transforms/schedules/new.c
no plan has "it has %d moons", of transforms/schedules/new.c
no plan has "it writes both '%s' and '%s'", of transforms/schedules/stencil/step.c
END
