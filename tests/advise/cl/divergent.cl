// Launch: --groups 1 --local 4 --arg out[1]
kernel void sum(global int *out)
{
  local int part[64];
  int id = get_local_id(0);
  part[id] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (id < s) {
      part[id] += part[id + s];
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
  }
  if (id == 0) *out = part[0];
}
