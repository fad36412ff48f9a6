// Prints its environment. It is linked statically.
#include <unistd.h>

#include <cstdio>

int main() {
  for (char** entry = environ; *entry != nullptr; ++entry) std::puts(*entry);
}
