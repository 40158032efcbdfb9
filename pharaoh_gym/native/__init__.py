"""The toolkit for compiled code: kernels, their structs, bit sets and chance.

All use of Numba's private parts is in this folder. Any edit here compiles every kernel anew.
"""
