# shellcheck shell=bash
# For the tests of several files: copies the heat program here, as main.c, step.c and timer.c.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

export ACC2CUDA_EMULATE=1
programs=$SOURCE/testsuite/programs/several_files
cp "$programs"/parts/{heat.h,step.c,timer.c} .
sed 's|parts/heat.h|heat.h|' "$programs/step_in_another_file.c" >main.c
cc -w main.c step.c timer.c -o plain
./plain >expected 2>/dev/null

# Prints the number of launches, once the program has given the right answer. Its notices stay in `notices`.
launches() {
    ACC_NOTIFY=1 "$1" >actual 2>notices || fail "$1 failed: $(cat notices)"
    cmp -s expected actual || fail "$1 printed $(cat actual), not $(cat expected)"
    grep -c ' launch ' notices
}

is_fused() {
    local count
    count=$(launches "$1")
    ((count <= 12)) || fail "$1 makes $count launches"
}

is_unfused() {
    local count
    count=$(launches "$1")
    ((count == 48)) || fail "$1 makes $count launches, not one for each step"
}
