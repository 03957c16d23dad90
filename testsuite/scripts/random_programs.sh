#!/bin/bash
# Generated programs give their serial results, and between them reach every optimisation.
# For a longer search, run testsuite/generator/hunt.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

hunt() { "$SOURCE/testsuite/generator/hunt" --generator "$PREFIX/testsuite/generate-programs" --jobs 1 "$@"; }

if [[ ${ACC2CUDA_FLAGS:-} == *sanitize* ]]; then
    hunt --prefix "$PREFIX" --no-coverage 1 20
    exit
fi
hunt --prefix "$PREFIX" --batch 40 205 284
hunt --prefix "$PREFIX" --flags --disable=all 1 10
hunt --prefix "$PREFIX" --no-coverage --flags -gpu=managed 41 55
ACC2CUDA_EMULATED_RACES=0 hunt --prefix "$PREFIX" --chains 1 5

# A compiler that copies nothing back is caught, and the evidence shrinks to a few lines.
mkdir -p faulty/bin
ln -s "$PREFIX/bin/acc2cuda" faulty/bin/
cat >faulty/bin/acc2cuda-cc <<'END'
#!/bin/bash
for word; do [[ $word != *.c ]] || sed -i 's/ copy(/ copyin(/g' "$word"; done
exec "$PREFIX/bin/acc2cuda-cc" "$@"
END
chmod +x faulty/bin/acc2cuda-cc
expect 1 "seed 3 wrong answer" hunt --prefix faulty --no-coverage --shrink 1 3
contains 3.c " copy("
(($(sed -n '/^int main/,$p' 3.c | wc -l) <= 12)) || fail "it shrank only to: $(cat 3.c)"
