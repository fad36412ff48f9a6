#include <akin/akin.hpp>

int main() { AKIN_SCOPE("the consumer's kernel"); }
