// Hand-written CUDA and vendor libraries doing the work of each benchmark program, on the same inputs and
// with the same check value. "plain" is one thread per element, as a textbook writes it. Arguments choose
// subjects.
#include "reference.cuh"

#include <algorithm>
#include <string>

int main(int argc, char **argv)
{
    std::pair<std::string, void (*)()> all[] = {{"saxpy", saxpy},
                                                {"dot", dot},
                                                {"transpose", transpose},
                                                {"laplace2d", laplace2d},
                                                {"heat2d", heat2d},
                                                {"heat3d", heat3d},
                                                {"sgemm", sgemm},
                                                {"dgemm", dgemm},
                                                {"spmv", spmv},
                                                {"histogram", histogram},
                                                {"lorenz", lorenz},
                                                {"launch", launch},
                                                {"transfer", transfer},
                                                {"fdtd2d", fdtd2d},
                                                {"gray_scott", gray_scott},
                                                {"shallow_water", shallow_water},
                                                {"lattice_boltzmann", lattice_boltzmann},
                                                {"conjugate_gradient", conjugate_gradient},
                                                {"multigrid", multigrid},
                                                {"adi", adi},
                                                {"page_rank", page_rank},
                                                {"k_means", k_means},
                                                {"alignment", alignment},
                                                {"select", selection}};
    for (auto &[name, run] : all)
        if (argc == 1 || std::find(argv + 1, argv + argc, name) != argv + argc)
            run();
}
