"""The toolkit for compiled code: kernels, the records that they work on, bit sets and chance."""
