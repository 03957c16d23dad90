#!/bin/bash
# The sources keep their shape: no cycles between folders, the runtime's names in one place, one type to a name, and
# small folders. Each check runs in a tree's root and prints its faults; it is first tried on a planted tree.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
parts=$SOURCE/testsuite/scripts/parts
export LC_ALL=C
SUFFIXES='\.(c|h|cu|cuh|def|inc|l|y)$'

# Every file in the top-level folders of C sources, but for what git ignores and for build trees.
files() {
    local folder
    for folder in */; do
        folder=${folder%/}
        [[ ! $folder =~ ^(testsuite|samples|docs)$ && ! -f $folder/CMakeCache.txt ]] || continue
        [[ -n $(find "$folder" -name '*.[ch]' -print -quit) ]] || continue
        [[ ! -e .git ]] || ! git check-ignore -q "$folder" || continue
        find "$folder" -type f -not -name '.*' -not -name '*~'
    done | sort
}

# scan WHAT [PATTERN]: in the sources whose paths do not match.
scan() { files | grep -E "$SUFFIXES" | grep -vE "${2:-^$}" | xargs -r awk -v find="$1" -f "$parts/structure.awk"; }

include_cycles() { scan includes | awk -f "$parts/folder_cycles.awk"; }

# Prints "SOURCE OBJECT" for what the build compiles now: a build tree also holds objects of files that have moved.
objects() {
    awk -v root="$(pwd -P)/" -F '"' 'FILENAME == "-" { is_ours[root $0]; next }
        $2 == "directory" { folder = $4 }
        $2 == "command" { match($0, / -o [^ ]+/); object = substr($0, RSTART + 4, RLENGTH - 4) }
        $2 == "file" && $4 in is_ours { print substr($4, length(root) + 1), folder "/" object }' \
        - "$build/compile_commands.json" < <(files)
}

symbol_cycles() {
    local compiled
    compiled=$(objects)
    [[ -n $compiled ]] || fail "$build has no objects of $PWD"
    {
        files | grep '^runtime/.*backend\.h$' | xargs -r sed -nE '/^static/d; s/^[A-Za-z][^(]*[ *](\w+)\(.*/excused \1/p'
        printf 'excused %s\n' free realloc malloc_usable_size # the C library's, whatever stands in front of them
        awk '{ print "source", $2 ":", $1 }' <<<"$compiled"
        cut -d ' ' -f 2 <<<"$compiled" | xargs nm -gPA
    } | awk 'function folder(path) { sub(/[^\/]*$/, "", path); return path }
        $1 == "excused" { excused[$2]; next }
        $1 == "source" { source[$2] = $3; next }
        { $1 = source[$1] }
        $3 ~ /^[Uvw]$/ { user[++count] = $1; symbol[count] = $2; next }
        { homes[$2] = homes[$2] " " $1; has[folder($1), $2] }
        END {
            for (i = 1; i <= count; i++)
                if (!(symbol[i] in excused || (folder(user[i]), symbol[i]) in has))
                    for (n = split(homes[symbol[i]], home, " "); n; n--) print user[i], home[n], symbol[i]
        }' | awk -f "$parts/folder_cycles.awk"
}

runtime_names() { scan strings '^(runtime|driver|transforms/targets)/'; }

repeated_types() {
    scan types | awk '$1 ~ /^(Region|Step|Mapping|Grid)$/ { count[$1]++; places[$1] = places[$1] " " $2 }
        END { for (name in count) if (count[name] > 1) print name " is defined in" places[name] }' | sort
}

large_folders() {
    files | awk '{ folder = name = $0; sub(/\/[^\/]*$/, "", folder); sub(/.*\//, "", name) }
        folder != "runtime/include/acc2cuda" { count[folder]++; names[folder] = names[folder] " " name }
        END { for (f in count) if (count[f] > 25) print f " holds " count[f] " files:" names[f] }' | sort
}

CHECKS=(include_cycles symbol_cycles runtime_names repeated_types large_folders)

# ---- The planted tree

# plant FILE LINE...
plant() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >>"$1"; }

compile_planted() {
    local file
    mkdir -p "$build" && touch "$build/CMakeCache.txt"
    for file in $(files | grep '\.c$'); do
        cc -w -I. -c "$file" -o "$build/${file//\//_}.o"
        printf '"directory": "%s",\n"command": "cc -o %s -c",\n"file": "%s"\n' "$build" "${file//\//_}.o" "$(pwd -P)/$file"
    done >"$build/compile_commands.json"
}

# A tree that comes near to each fault, and has none.
plant_sound_tree() {
    plant ast/a.h '/*' '#include "ast/inner/b.h"' '*/' 'typedef struct Step Step;' 'typedef struct Grid { Step *s; } Grid;'
    plant ast/a.c 'int a(void) { return 0; } // "acc2cuda::launch"' 'const char *program = "acc2cuda: error";'
    plant ast/inner/b.h '#include "../a.h"' 'struct Step { Grid grid; };' 'typedef int (*Region)(Grid *, Step);'
    plant ast/inner/b.c '#include "ast/inner/b.h"' 'int a(void); int b(void) { return a(); }'
    plant runtime/core/backend.h 'void *device_open(void);'
    plant runtime/core/core.c '#include "backend.h"' 'void core(void) { device_open(); }'
    plant runtime/cuda/cuda.c 'void core(void); void *device_open(void) { core(); return "acc2cuda_"; }'
    plant runtime/include/acc2cuda/deep/tile.cuh '#include <acc2cuda/1.h>'
    plant transforms/targets/cuda/names.h '"acc2cuda::launch"'
    plant driver/main.h '"acc2cuda/abi.h"'
    plant testsuite/test.c 'typedef int Step;'
    mkdir full
    touch runtime/include/acc2cuda/{1..26}.h full/{1..25}.h
    compile_planted
}

# finds CHECK TEXT FILE LINE...: with those lines in a copy of the sound tree, the check prints TEXT.
finds() (
    rm -rf ../faulty && cp -r . ../faulty && cd ../faulty
    build=$PWD/build
    plant "${@:3}"
    [[ $1 != symbol_cycles ]] || compile_planted
    "$1" >../found
    contains ../found "$2"
)

mkdir sound
cd sound
build=$PWD/build
plant_sound_tree
for check in "${CHECKS[@]}"; do
    "$check" >../found
    [[ ! -s ../found ]] || fail "$check finds fault with a sound tree: $(cat ../found)"
done
finds include_cycles 'ast/a.c -> ast/inner/b.h' ast/a.c '#include "ast/inner/b.h"'
finds include_cycles 'acc2cuda/2.h -> runtime/include/acc2cuda/deep/tile.cuh' runtime/include/acc2cuda/2.h '#include "deep/tile.cuh"'
plant full/1.h '#include "ast/inner/b.h"'
finds include_cycles 'ast/a.h -> full/2.h' ast/a.h '#include "full/2.h"'
finds symbol_cycles 'ast/a.c -> ast/inner/b.c (b)' ast/a.c 'int b(void); int c(void) { return b(); }'
for name in acc2cuda::launch acc2cuda_map ACC2CUDA_COPY '<acc2cuda/abi.h>' 'acc2" "cuda_map'; do
    finds runtime_names 'transforms/pass.h:1:' transforms/pass.h "f('\"', \"// $name\");"
done
for definition in 'typedef struct { int i; } Step;' 'typedef enum { A } Grid;' 'typedef struct r Region;' 'class Step {};' 'using Grid = int;'; do
    finds repeated_types new/types.h:1 new/types.h "$definition"
done
finds large_folders 'full holds 26 files' full/notes.txt ''

# ---- The real one

found=$(dirname "$PWD")/found
cd "$SOURCE"
build=$PREFIX
failed=()
for check in "${CHECKS[@]}"; do
    "$check" >"$found"
    [[ ! -s $found ]] || { failed+=("$check") && echo "== $check" && cat "$found"; }
done
((${#failed[@]} == 0)) || fail "${failed[*]}"
