# weft: NumPy for C++20.
