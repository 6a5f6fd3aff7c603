#version 450
// One row of results for each subgroup operation.
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Values { uint values[64]; };
layout(binding = 1) writeonly buffer Rows { uint rows[][64]; };

void main() {
  uint i = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID, x = values[i], row = 0;
  bool odd = (x & 1) != 0;
  uvec4 ballot = subgroupBallot(odd);
  rows[row++][i] = gl_SubgroupSize;
  rows[row++][i] = gl_NumSubgroups * 1000 + gl_SubgroupID * 100 + lane;
  rows[row++][i] = uint(subgroupElect());
  rows[row++][i] = uint(subgroupAll(i < 40)) + 2 * uint(subgroupAny(i > 40));
  rows[row++][i] = uint(subgroupAllEqual(i / 40));
  rows[row++][i] = subgroupAdd(x);
  rows[row++][i] = subgroupMul(x | 1);
  rows[row++][i] = subgroupMin(x);
  rows[row++][i] = subgroupMax(x);
  rows[row++][i] = subgroupXor(x);
  rows[row++][i] = subgroupAnd(x | 0x50) + subgroupOr(x & 0x1000);
  rows[row++][i] = subgroupInclusiveAdd(x);
  rows[row++][i] = subgroupExclusiveAdd(x);
  rows[row++][i] = ballot.x;
  rows[row++][i] = subgroupBallotBitCount(ballot);
  rows[row++][i] = subgroupBallotExclusiveBitCount(ballot);
  rows[row++][i] = subgroupBallotFindLSB(ballot) * 100 + subgroupBallotFindMSB(ballot);
  rows[row++][i] = uint(subgroupInverseBallot(ballot));
  rows[row++][i] = gl_SubgroupLtMask.x;
  rows[row++][i] = subgroupBroadcast(x, 5);
  rows[row++][i] = subgroupBroadcastFirst(x);
  rows[row++][i] = subgroupShuffle(x, 31 - lane);
  rows[row++][i] = subgroupShuffleXor(x, 9);
  uint up = subgroupShuffleUp(x, 3), down = subgroupShuffleDown(x, 2);
  rows[row++][i] = lane >= 3 ? up : 0;
  rows[row++][i] = lane < 30 ? down : 0;
  rows[row++][i] = subgroupQuadBroadcast(x, 2);
  rows[row++][i] = subgroupQuadSwapHorizontal(x);
  rows[row++][i] = subgroupQuadSwapVertical(x);
  rows[row++][i] = subgroupQuadSwapDiagonal(x);
  uint among_odd = 0;
  if (odd) among_odd = subgroupAdd(x);
  rows[row++][i] = among_odd;
}
