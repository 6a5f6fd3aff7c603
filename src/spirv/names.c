// Names from the SPIR-V specification, for refusals. Most vendors' own capabilities are left out.
#include "base/memory.h"
#include "spirv/module.h"

typedef struct name_t {
  uint32_t value;
  const char* name;
} name_t;

// clang-format off
static const name_t capabilities[] = {
    {0, "Matrix"}, {1, "Shader"}, {2, "Geometry"}, {3, "Tessellation"}, {4, "Addresses"},
    {5, "Linkage"}, {6, "Kernel"}, {7, "Vector16"}, {8, "Float16Buffer"}, {9, "Float16"},
    {10, "Float64"}, {11, "Int64"}, {12, "Int64Atomics"}, {13, "ImageBasic"},
    {14, "ImageReadWrite"}, {15, "ImageMipmap"}, {17, "Pipes"}, {18, "Groups"},
    {19, "DeviceEnqueue"}, {20, "LiteralSampler"}, {21, "AtomicStorage"}, {22, "Int16"},
    {23, "TessellationPointSize"}, {24, "GeometryPointSize"}, {25, "ImageGatherExtended"},
    {27, "StorageImageMultisample"}, {28, "UniformBufferArrayDynamicIndexing"},
    {29, "SampledImageArrayDynamicIndexing"}, {30, "StorageBufferArrayDynamicIndexing"},
    {31, "StorageImageArrayDynamicIndexing"}, {32, "ClipDistance"}, {33, "CullDistance"},
    {34, "ImageCubeArray"}, {35, "SampleRateShading"}, {36, "ImageRect"}, {37, "SampledRect"},
    {38, "GenericPointer"}, {39, "Int8"}, {40, "InputAttachment"}, {41, "SparseResidency"},
    {42, "MinLod"}, {43, "Sampled1D"}, {44, "Image1D"}, {45, "SampledCubeArray"},
    {46, "SampledBuffer"}, {47, "ImageBuffer"}, {48, "ImageMSArray"},
    {49, "StorageImageExtendedFormats"}, {50, "ImageQuery"}, {51, "DerivativeControl"},
    {52, "InterpolationFunction"}, {53, "TransformFeedback"}, {54, "GeometryStreams"},
    {55, "StorageImageReadWithoutFormat"}, {56, "StorageImageWriteWithoutFormat"},
    {57, "MultiViewport"}, {58, "SubgroupDispatch"}, {59, "NamedBarrier"}, {60, "PipeStorage"},
    {61, "GroupNonUniform"}, {62, "GroupNonUniformVote"}, {63, "GroupNonUniformArithmetic"},
    {64, "GroupNonUniformBallot"}, {65, "GroupNonUniformShuffle"},
    {66, "GroupNonUniformShuffleRelative"}, {67, "GroupNonUniformClustered"},
    {68, "GroupNonUniformQuad"}, {69, "ShaderLayer"}, {70, "ShaderViewportIndex"},
    {71, "UniformDecoration"}, {4423, "SubgroupBallotKHR"}, {4427, "DrawParameters"},
    {4428, "WorkgroupMemoryExplicitLayoutKHR"},
    {4429, "WorkgroupMemoryExplicitLayout8BitAccessKHR"},
    {4430, "WorkgroupMemoryExplicitLayout16BitAccessKHR"}, {4431, "SubgroupVoteKHR"},
    {4433, "StorageBuffer16BitAccess"}, {4434, "StorageUniform16"}, {4435, "StoragePushConstant16"},
    {4436, "StorageInputOutput16"}, {4437, "DeviceGroup"}, {4441, "VariablePointersStorageBuffer"},
    {4442, "VariablePointers"}, {4445, "AtomicStorageOps"}, {4448, "StorageBuffer8BitAccess"},
    {4449, "UniformAndStorageBuffer8BitAccess"}, {4450, "StoragePushConstant8"},
    {4464, "DenormPreserve"}, {4465, "DenormFlushToZero"}, {4466, "SignedZeroInfNanPreserve"},
    {4467, "RoundingModeRTE"}, {4468, "RoundingModeRTZ"}, {4471, "RayQueryProvisionalKHR"},
    {4472, "RayQueryKHR"}, {4478, "RayTraversalPrimitiveCullingKHR"}, {4479, "RayTracingKHR"},
    {5016, "Int64ImageEXT"}, {5055, "ShaderClockKHR"}, {5116, "BFloat16TypeKHR"},
    {5283, "MeshShadingEXT"}, {5301, "ShaderNonUniform"}, {5302, "RuntimeDescriptorArray"},
    {5303, "InputAttachmentArrayDynamicIndexing"}, {5304, "UniformTexelBufferArrayDynamicIndexing"},
    {5305, "StorageTexelBufferArrayDynamicIndexing"},
    {5306, "UniformBufferArrayNonUniformIndexing"}, {5307, "SampledImageArrayNonUniformIndexing"},
    {5308, "StorageBufferArrayNonUniformIndexing"}, {5309, "StorageImageArrayNonUniformIndexing"},
    {5310, "InputAttachmentArrayNonUniformIndexing"},
    {5311, "UniformTexelBufferArrayNonUniformIndexing"},
    {5312, "StorageTexelBufferArrayNonUniformIndexing"}, {5345, "VulkanMemoryModel"},
    {5346, "VulkanMemoryModelDeviceScope"}, {5347, "PhysicalStorageBufferAddresses"},
    {5353, "RayTracingProvisionalKHR"}, {5357, "CooperativeMatrixNV"},
    {5379, "DemoteToHelperInvocation"}, {5612, "AtomicFloat32MinMaxEXT"},
    {5613, "AtomicFloat64MinMaxEXT"}, {5616, "AtomicFloat16MinMaxEXT"}, {5629, "ExpectAssumeKHR"},
    {6016, "DotProductInputAll"}, {6017, "DotProductInput4x8Bit"},
    {6018, "DotProductInput4x8BitPacked"}, {6019, "DotProduct"}, {6020, "RayCullMaskKHR"},
    {6022, "CooperativeMatrixKHR"}, {6025, "BitInstructions"}, {6026, "GroupNonUniformRotateKHR"},
    {6033, "AtomicFloat32AddEXT"}, {6034, "AtomicFloat64AddEXT"}, {6095, "AtomicFloat16AddEXT"},
    {6400, "GroupUniformArithmeticKHR"},
};

static const name_t models[] = {
    {0, "Vertex"}, {1, "TessellationControl"}, {2, "TessellationEvaluation"}, {3, "Geometry"},
    {4, "Fragment"}, {5, "GLCompute"}, {6, "Kernel"}, {5267, "TaskNV"}, {5268, "MeshNV"},
    {5313, "RayGenerationKHR"}, {5314, "IntersectionKHR"}, {5315, "AnyHitKHR"},
    {5316, "ClosestHitKHR"}, {5317, "MissKHR"}, {5318, "CallableKHR"}, {5364, "TaskEXT"},
    {5365, "MeshEXT"},
};
// clang-format on

static const char* find(const name_t* names, size_t count, uint32_t value) {
  for (size_t i = 0; i < count; ++i) {
    if (names[i].value == value) return names[i].name;
  }
  return NULL;
}

const char* gv_spirv_capability_name(uint32_t capability) {
  return find(capabilities, GV_COUNT(capabilities), capability);
}

const char* gv_spirv_model_name(uint32_t model) { return find(models, GV_COUNT(models), model); }
