struct Arena {
  float *take(int count) { return new float[count]; }
};

float *fill(Arena &scaled, int rows, int columns) {
  float *memory = scaled.take(rows * columns);
  return memory;
}
