// One decoding step of a Llama-style language model, computed in float.
//
// generate.py defines the model's sizes, WEIGHT (the type that the weights are stored in) and TEAM:
// how many threads share a row. That is a SIMD-group on a GPU, and one thread on a CPU, whose
// vector instructions then run along the row. A grid is (TEAM, rows).
#include <metal_stdlib>
using namespace metal;

#if TEAM == 1
#define team_sum(x) (x)
#define team_max(x) (x)
#else
#define team_sum simd_sum
#define team_max simd_max
#endif

// Eight numbers, which a GPU loads at once.
template <typename T>
struct alignas(16) Eight {
  T at[8];
};

template <uint length>
float dot_row(device const WEIGHT* matrix, device const float* x, uint2 id) {
  auto weights = (device const Eight<WEIGHT>*)(matrix + ulong(id.y) * length);
  auto inputs = (device const Eight<float>*)x;
  float sums[8] = {};
  for (uint i = id.x; i < length / 8; i += TEAM) {
    Eight<WEIGHT> w = weights[i];
    Eight<float> v = inputs[i];
    for (uint j = 0; j < 8; j++) sums[j] += float(w.at[j]) * v.at[j];
  }
  float sum = 0;
  for (uint j = 0; j < 8; j++) sum += sums[j];
  return team_sum(sum);
}

kernel void embed(device const WEIGHT* table, device const int* tokens, device const uint& position,
                  device float* x, uint i [[thread_position_in_grid]]) {
  x[i] = float(table[ulong(tokens[position]) * WIDTH + i]);
}

kernel void rms_norm(device const WEIGHT* scale, device const float* x, device float* out,
                     uint2 id [[thread_position_in_grid]]) {
  float squares = 0;
  for (uint i = id.x; i < WIDTH; i += TEAM) squares += x[i] * x[i];
  float factor = rsqrt(team_sum(squares) / WIDTH + float(EPSILON));
  for (uint i = id.x; i < WIDTH; i += TEAM) out[i] = float(scale[i]) * (x[i] * factor);
}

kernel void project(device const WEIGHT* matrix, device const float* x, device float* out,
                    uint2 id [[thread_position_in_grid]]) {
  float value = dot_row<WIDTH>(matrix, x, id);
  if (id.x == 0) out[id.y] = value;
}

// The residual connection: out += matrix * x.
template <uint length>
kernel void project_add(device const WEIGHT* matrix, device const float* x, device float* out,
                        uint2 id [[thread_position_in_grid]]) {
  float value = dot_row<length>(matrix, x, id);
  if (id.x == 0) out[id.y] += value;
}
typedef decltype(project_add<8>) ProjectAdd;
template [[host_name("add_attention")]] kernel ProjectAdd project_add<HEADS * HEAD_SIZE>;
template [[host_name("add_feed_forward")]] kernel ProjectAdd project_add<INNER_WIDTH>;

kernel void swiglu(device const WEIGHT* gate, device const WEIGHT* up, device const float* x,
                   device float* out, uint2 id [[thread_position_in_grid]]) {
  float g = dot_row<WIDTH>(gate, x, id);
  float u = dot_row<WIDTH>(up, x, id);
  if (id.x == 0) out[id.y] = g / (1 + exp(-g)) * u;
}

// `qkv` holds the heads of the queries, then of the keys, then of the values. This turns each pair
// of a query or key by an angle for the position, and appends the keys and values to the cache.
kernel void rotate_and_cache(device float* qkv, device float* cache, device const uint& position,
                             uint2 id [[thread_position_in_grid]]) {
  uint head = id.y, i = id.x, j = i + HEAD_SIZE / 2;
  device float* source = qkv + head * HEAD_SIZE;
  float turns = head < HEADS + KV_HEADS ? position : 0;
  float angle = turns / precise::pow(float(ROPE_THETA), 2.0f * i / HEAD_SIZE);
  float c = precise::cos(angle), s = precise::sin(angle), a = source[i], b = source[j];
  device float* target =
      head < HEADS ? source : cache + (position * 2 * KV_HEADS + head - HEADS) * HEAD_SIZE;
  target[i] = a * c - b * s;
  target[j] = b * c + a * s;
}

// Each thread keeps a running softmax over its share of the positions; the team then merges them.
kernel void attend(device const float* queries, device const float* cache,
                   device const uint& position, device float* out,
                   uint2 id [[thread_position_in_grid]]) {
  device const float* query = queries + id.y * HEAD_SIZE;
  float highest = -MAXFLOAT, total = 0, sums[HEAD_SIZE] = {};
  for (uint t = id.x; t <= position; t += TEAM) {
    device const float* key = cache + (t * 2 * KV_HEADS + id.y / (HEADS / KV_HEADS)) * HEAD_SIZE;
    device const float* value = key + KV_HEADS * HEAD_SIZE;
    float score = 0;
    for (uint i = 0; i < HEAD_SIZE; i += 4) {
      score += dot(*(device const float4*)(query + i), *(device const float4*)(key + i));
    }
    score *= rsqrt(float(HEAD_SIZE));
    float decay = exp(min(highest - score, 0.0f)), weight = exp(min(score - highest, 0.0f));
    highest = max(highest, score);
    total = total * decay + weight;
    for (uint i = 0; i < HEAD_SIZE; i++) sums[i] = sums[i] * decay + weight * value[i];
  }
  float share = exp(highest - team_max(highest));
  share /= team_sum(total * share);
  for (uint i = 0; i < HEAD_SIZE; i++) {
    float sum = team_sum(sums[i] * share);
    if (id.x == 0) out[id.y * HEAD_SIZE + i] = sum;
  }
}

// The likeliest token, in two rounds. The earliest wins a tie.
struct Candidate {
  float logit;
  int token;
};

Candidate better(Candidate a, Candidate b) {
  return b.logit > a.logit || (b.logit == a.logit && b.token < a.token) ? b : a;
}

kernel void shortlist(device const float* logits, device Candidate* candidates,
                      uint id [[thread_position_in_grid]]) {
  Candidate best = {-INFINITY, 0};
  for (int i = id; i < VOCABULARY; i += CANDIDATES) best = better(best, Candidate{logits[i], i});
  candidates[id] = best;
}

// Appends the winner, unless the next token belongs to the prompt.
kernel void choose(device const Candidate* candidates, device int* tokens, device uint& position,
                   uint2 id [[thread_position_in_grid]]) {
  Candidate best = {-INFINITY, 0};
  for (uint i = id.x; i < CANDIDATES; i += TEAM) best = better(best, candidates[i]);
  float highest = team_max(best.logit);
  int token = -team_max(best.logit == highest ? -best.token : -VOCABULARY);
  if (id.x == 0 && tokens[++position] < 0) tokens[position] = token;
}
