"""What kernels run on: compilation, SIMD, threads, memory limits, progress and Dask blocks."""
