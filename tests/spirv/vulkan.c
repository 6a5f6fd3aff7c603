// Runs a module's "main" on Vulkan's CPU device, which is Mesa's lavapipe. The files are the
// storage buffers of set 0, in order, and are written back. Exits with 77 if there is no such
// device.
//
//   spirv_vulkan MODULE WORKGROUPS FILE...
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define LIMIT 16
#define INFO(type, kind, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##kind, __VA_ARGS__})
#define CHECK(call) require((call) == VK_SUCCESS, #call)

static VkDevice device;

static void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  _Exit(1);
}

static void open_device(void) {
  VkInstance instance;
  VkPhysicalDevice found[LIMIT];
  uint32_t count = LIMIT;
  if (vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                            .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                                     .apiVersion = VK_API_VERSION_1_1)),
                       NULL, &instance) ||
      vkEnumeratePhysicalDevices(instance, &count, found)) {
    _Exit(77);
  }
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceProperties(found[i], &properties);
    vkGetPhysicalDeviceFeatures(found[i], &features);
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) continue;
    VkDeviceQueueCreateInfo* queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                          .queueCount = 1, .pQueuePriorities = &(float){1});
    CHECK(vkCreateDevice(found[i],
                         INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                              .pQueueCreateInfos = queue, .pEnabledFeatures = &features),
                         NULL, &device));
    return;
  }
  _Exit(77);
}

typedef struct buffer_t {
  VkBuffer handle;
  void* contents;
  size_t size;
} buffer_t;

// Lavapipe has one type of memory, which the host can use.
static buffer_t load(const char* path) {
  FILE* file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, path);
  buffer_t buffer = {.size = (size_t)ftell(file)};
  VkMemoryRequirements needs;
  VkDeviceMemory memory;
  CHECK(vkCreateBuffer(device,
                       INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = buffer.size,
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                       NULL, &buffer.handle));
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  CHECK(vkAllocateMemory(
      device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size), NULL,
      &memory));
  CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, buffer.size, 0, &buffer.contents));
  require(fseek(file, 0, SEEK_SET) == 0 && fread(buffer.contents, buffer.size, 1, file) &&
              !fclose(file),
          path);
  return buffer;
}

static VkDescriptorSet make_set(const buffer_t* buffers, uint32_t count,
                                VkPipelineLayout* out_layout) {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding bindings[LIMIT];
  for (uint32_t i = 0; i < count; ++i)
    bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayout layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  CHECK(vkCreateDescriptorSetLayout(
      device,
      INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
           .bindingCount = count, .pBindings = bindings),
      NULL, &layout));
  CHECK(vkCreatePipelineLayout(device,
                               INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1, .pSetLayouts = &layout),
                               NULL, out_layout));
  VkDescriptorPoolSize size = {type, count};
  CHECK(vkCreateDescriptorPool(device,
                               INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size),
                               NULL, &pool));
  CHECK(vkAllocateDescriptorSets(
      device,
      INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
           .descriptorSetCount = 1, .pSetLayouts = &layout),
      &set));
  for (uint32_t i = 0; i < count; ++i) {
    VkDescriptorBufferInfo range = {buffers[i].handle, 0, buffers[i].size};
    vkUpdateDescriptorSets(
        device, 1,
        INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i,
             .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &range),
        0, NULL);
  }
  return set;
}

static VkPipeline make_pipeline(buffer_t code, VkPipelineLayout layout) {
  VkPipelineShaderStageCreateInfo* stage =
      INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
  VkPipeline pipeline;
  CHECK(vkCreateShaderModule(device,
                             INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                  .codeSize = code.size, .pCode = code.contents),
                             NULL, &stage->module));
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                 INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = *stage, .layout = layout),
                                 NULL, &pipeline));
  return pipeline;
}

static void run(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set,
                uint32_t workgroups) {
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkQueue queue;
  CHECK(vkCreateCommandPool(
      device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = 0), NULL, &pool));
  CHECK(vkAllocateCommandBuffers(device,
                                 INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = pool, .commandBufferCount = 1),
                                 &commands));
  CHECK(vkBeginCommandBuffer(
      commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, workgroups, 1, 1);
  CHECK(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, 0, 0, &queue);
  CHECK(vkQueueSubmit(
      queue, 1,
      INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
      VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

int main(int word_count, char** words) {
  require(word_count > 3 && word_count <= 3 + LIMIT,
          "usage: spirv_vulkan MODULE WORKGROUPS FILE...");
  open_device();
  buffer_t buffers[LIMIT];
  uint32_t count = (uint32_t)word_count - 3;
  for (uint32_t i = 0; i < count; ++i) buffers[i] = load(words[3 + i]);
  VkPipelineLayout layout;
  VkDescriptorSet set = make_set(buffers, count, &layout);
  run(make_pipeline(load(words[1]), layout), layout, set, (uint32_t)strtoul(words[2], NULL, 10));
  for (uint32_t i = 0; i < count; ++i) {
    FILE* file = fopen(words[3 + i], "wb");
    require(file && fwrite(buffers[i].contents, buffers[i].size, 1, file) && !fclose(file),
            words[3 + i]);
  }
  _Exit(0);  // The process's end frees everything.
}
