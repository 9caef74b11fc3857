// Each test is decided by the linker. See BUILD.
int main() {}
