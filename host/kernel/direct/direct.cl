@EXTENSIONS@
@if RUNTIME

/* Hides an order, a scope or flags from the compiler. */
static inline int runtime(int mode)
{
  volatile int hidden = mode;
  return hidden;
}
@end
@if HELPERS

@HELPERS@
@end
@KERNELS@
