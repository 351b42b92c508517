"""Threads that compute alone, each with the one state that OpenCL C gives it."""

from support import threads

COMPUTATIONS = [
    ("uchar x = 255", "*x += 1; int r = *x - 1;", "0:r=-1 x=0"),
    ("char x = 127", "int r = *x + 1; *x = r;", "0:r=128 x=-128"),
    ("char x = -1", "uint r = *x; int s = *x == 255; uchar t = *x;", "0:r=4294967295 0:s=0 0:t=255 x=-1"),
    ("ushort x = 65535", "int r = *x * *x; int s = ~*x; int t = *x > -1;", "0:r=-131071 0:s=-65536 0:t=1 x=65535"),
    ("short x = -32768", "int r = -*x; short s = -*x; *x >>= 15;", "0:r=32768 0:s=-32768 x=-1"),
    ("uchar x = 1", "int r = *x << 9; *x <<= 9;", "0:r=512 x=0"),
    ("uchar x = 255", "unsigned char c = *x; int r = c++; int s = --c;", "0:c=255 0:r=255 0:s=255 x=255"),
    ("int x = 98432", "int r = (signed char)*x; int s = (short int)*x; unsigned short t = *x;",
     "0:r=-128 0:s=-32640 0:t=32896 x=98432"),
    ("short x = -2", "int r = *(global ushort *)x; int s = as_ushort(*x);", "0:r=65534 0:s=65534 x=-2"),
    ("float x = -100.5", "char r = *x; *x = (uchar)r;", "0:r=-100 x=156"),
    ("int x = 0", "int r = 0; for (uchar i = 254; i != 1; i++) r += i;", "0:i=1 0:r=509 x=0"),
    ("float x = -0.0", "int r = as_int(*x); *x = as_float(0x40400000);", "0:r=-2147483648 x=3"),
    ("double x = 1.0", "ulong r = as_ulong(*x); *x = as_double(r + (1L << 52));", "0:r=4607182418800017408 x=2"),
    ("float x = 1.0", "uint r = atomic_add((global uint *)x, 1 << 23);", "0:r=1065353216 x=2"),
    ("uint x = 1069547520", "float r = *(global float *)x; *(global float *)x = -r;", "0:r=1.5 x=3217031168"),
    ("float x = 0", "*x = as_float(0x7fc00001u); uint r = as_uint(*x);", "0:r=2143289345 x=nan(0x7fc00001)"),
    ("int x = -1", "int r = min(*x, 1); uint s = min((uint)*x, 1u); long t = max(*x, -5L);",
     "0:r=-1 0:s=1 0:t=-1 x=-1"),
    ("char x = -3", "char c = 2; int r = max(*x, c); int s = as_uchar(min(*x, c));", "0:c=2 0:r=2 0:s=253 x=-3"),
    ("float x = 1.5", "float r = min(*x, 2); *x = max(*x, 2.5f);", "0:r=1.5 x=2.5"),
    ("int x = 0", "int min = 3; int max = 4; *x = min + max;", "0:max=4 0:min=3 x=7"),
    ("uchar x = 250", "int i = 1; x[min(i, 2) - 1] += 10; x[i / 2]++;", "0:i=1 x=5"),
    ("int x = 1", "int r = 1; if (*x) return; r = 2; *x = 2;", "0:r=1 x=1"),
    ("int x = 2", "int r; for (int i = 0; i < 3; i++) { do { if (i == *x) return; r++; } while (0); } r = 9;",
     "0:i=2 0:r=2 x=2"),
]


def computation(declaration, body):
    """`declaration` is that of the location x, with its initial value."""
    return threads(body, parameters=f"global {declaration.split()[0]} *x", initial=f"{declaration};")


def on_host(text):
    """The one thread of the test becomes a host thread, which runs after an empty kernel."""
    return text.replace("@wg 0, dev 0", "@host") + "P1@wg 0 () {}\ncommands buffer (P1) queue (P0)"
