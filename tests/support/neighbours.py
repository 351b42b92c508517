"""Tests of arrays whose elements share words."""

from support import threads

ARRAYS = [("global", "uchar", 2), ("global", "char", 5), ("global", "short", 3), ("global", "ushort", 58),
          ("local", "char", 9), ("local", "ushort", 2), ("local", "short", 20)]


def arrays_test(space, type_name, length):
    """One thread changes the first and last elements of an array that lies between locations of other widths."""
    values = ", ".join(str(element + 1) for element in range(length))
    return threads(f"int r = h[{length - 1}]; h[*a] = -r; h[{length - 1}] += 100; *z += h[0]; *b -= 3;",
                   parameters=f"global int *a, global char *b, {space} {type_name} *h, {space} long *z",
                   initial=f"a = 0; char b = 1; {type_name} h[{length}] = {{{values}}}; long z = -5;")
