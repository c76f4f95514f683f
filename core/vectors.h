#pragma once

/// Compiles a function for several instruction sets, of which the loader picks the widest that the processor has.
#if defined(__x86_64__) && !defined(__clang__)
#define LAMINA_WIDEST_VECTORS [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define LAMINA_WIDEST_VECTORS
#endif
