// The part of libakin that holds Eigen's solver.
//
// The solver allocates aligned memory, by functions whose bodies depend on the compiler's flags.
// The linker could take one of them from a program built with -march=native and its counterpart
// from here. Under another name, this copy of Eigen shares no function with the program.
#define Eigen AkinEigen

#include <akin/detail/numeric/eigenvectors.ipp>
