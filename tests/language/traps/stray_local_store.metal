// A store outside a local array changes nothing else. MLX's layer norm pads from a negative index.
// RUN: pad o=zeros:32 n=3 --threads 32 --group-size 32 --expect o=7,-3,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4
kernel void pad(device int* o, constant int& n, uint lane [[thread_position_in_grid]]) {
  int values[4] = {1, 2, 5, 9}, other[4] = {0, 0, 0, 0};
  int count = lane == 1 ? 0 : n - int(lane) * 1000;
  other[n] = lane == 1;
  for (int i = count; i < 4; i++) values[i] = -1;
  o[lane] = values[0] + values[1] + values[2] + values[3] + other[n];
}
