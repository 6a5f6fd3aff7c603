<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libgalvan.so.0'>
  <elf-function-symbols>
    <elf-symbol name='galvan_allocator_install' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_backend_find' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_binary_info' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_binary_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_binary_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_blob_copy' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_blob_free' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_address' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_contents' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_import' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_read' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_size' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_wait' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_wrap' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_buffer_write' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_bundle_write' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_cache_clear' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_cache_directory' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_cache_statistics' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_code_name' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_copy' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_copy_from_texture' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_copy_texture' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_copy_to_texture' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_count' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_dispatch' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_fill' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_generate_mipmaps' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_command_buffer_update' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_default' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_driver' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_finish' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_info' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_info_describe' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_memory_statistics' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_open' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_queue' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_take_findings' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_device_trim' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_device_count' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_device_info' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_identifier' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_open_id' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_open_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_open_ordinal' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_open_path' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_driver_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_family_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_family_find' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_feature_name' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_finding_kind_name' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_findings_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_findings_count' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_findings_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_findings_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_findings_write_sarif' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_format_at' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_format_choose' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_format_find' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_format_info' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_interrupt_set' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_create_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_import' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_info' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_kernel_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_check' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_compile' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_constant_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_create_executable' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_entry_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_entry_count' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_find_entry' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_find_faults' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_import' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_link' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_load' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_translate' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_library_warnings' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_macos_at_least' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_macos_version' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_copy' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_gather' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_gather_result' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_index_put' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_matmul' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_ops_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_allocate' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_dispatch' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_finish' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_free' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_native' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_queue_submit' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_add' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_add_builtins' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_driver_at' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_open' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_registry_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sampler_create' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sampler_id' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sampler_options_set' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sampler_release' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sampler_retain' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_scalar_info' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_scalar_load' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_scalar_name' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_scalar_size' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_scalar_store' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_sdk_directory' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_fail' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_query' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_release' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_retain' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_signal' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_wait' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_wait_all' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_semaphore_wait_any' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_space_attribute' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_annotate' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_clone' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_code' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_create' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_free' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_status_message' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_std_find' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_target_env_describe' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_target_env_of_device' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_target_env_of_family' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_create' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_create_view' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_device' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_id' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_import' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_info' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_level_size' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_native' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_read' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_release' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_retain' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_type_name' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_texture_write' version='GALVAN_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_trace_begin' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_trace_end' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='galvan_version' version='GALVAN_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='interrupt.c' language='LANG_C11'>
    <typedef-decl name='galvan_interrupt_fn_t' type-id='203d4707' id='05eb7da1'/>
    <typedef-decl name='galvan_status_t' type-id='feecffdc' id='3f56c0ff'/>
    <pointer-type-def type-id='4107d956' size-in-bits='64' id='feecffdc'/>
    <pointer-type-def type-id='ddf0b783' size-in-bits='64' id='203d4707'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d956'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='galvan_interrupt_set' mangled-name='galvan_interrupt_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_interrupt_set@@GALVAN_0.2'>
      <parameter type-id='05eb7da1' name='check'/>
      <parameter type-id='eaa32e2f' name='user_data'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='ddf0b783'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='3f56c0ff'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='memory.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <class-decl name='galvan_allocator_t' size-in-bits='256' is-struct='yes' visibility='default' id='9b97f2cd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reallocate' type-id='b3d6475a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='deallocate' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_blob_t' size-in-bits='128' is-struct='yes' visibility='default' id='cea06525'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_allocator_t' type-id='9b97f2cd' id='566b5010'/>
    <typedef-decl name='galvan_blob_t' type-id='cea06525' id='f6aa911a'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='566b5010' const='yes' id='842f8220'/>
    <pointer-type-def type-id='842f8220' size-in-bits='64' id='20c9b5be'/>
    <pointer-type-def type-id='f6aa911a' size-in-bits='64' id='099619e5'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='696fd3b0' size-in-bits='64' id='b3d6475a'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d957'/>
    <function-decl name='galvan_allocator_install' mangled-name='galvan_allocator_install' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_allocator_install@@GALVAN_0.1'>
      <parameter type-id='20c9b5be' name='replacement'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_blob_copy' mangled-name='galvan_blob_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_blob_copy@@GALVAN_0.1'>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='099619e5' name='out_blob'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_blob_free' mangled-name='galvan_blob_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_blob_free@@GALVAN_0.1'>
      <parameter type-id='099619e5' name='blob'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='696fd3b0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sdk.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d958'/>
    <function-decl name='galvan_sdk_directory' mangled-name='galvan_sdk_directory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sdk_directory@@GALVAN_0.2'>
      <parameter type-id='099619e5' name='out_path'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='status.c' language='LANG_C11'>
    <enum-decl name='galvan_code_t' id='3913bae0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_OK' value='0'/>
      <enumerator name='GALVAN_INVALID_ARGUMENT' value='1'/>
      <enumerator name='GALVAN_NOT_FOUND' value='2'/>
      <enumerator name='GALVAN_ALREADY_EXISTS' value='3'/>
      <enumerator name='GALVAN_OUT_OF_RANGE' value='4'/>
      <enumerator name='GALVAN_FAILED_PRECONDITION' value='5'/>
      <enumerator name='GALVAN_RESOURCE_EXHAUSTED' value='6'/>
      <enumerator name='GALVAN_DEADLINE_EXCEEDED' value='7'/>
      <enumerator name='GALVAN_CANCELLED' value='8'/>
      <enumerator name='GALVAN_UNAVAILABLE' value='9'/>
      <enumerator name='GALVAN_UNSUPPORTED' value='10'/>
      <enumerator name='GALVAN_COMPILE_ERROR' value='11'/>
      <enumerator name='GALVAN_KERNEL_FAULT' value='12'/>
      <enumerator name='GALVAN_DEVICE_LOST' value='13'/>
      <enumerator name='GALVAN_DATA_LOSS' value='14'/>
      <enumerator name='GALVAN_IO_ERROR' value='15'/>
      <enumerator name='GALVAN_INTERNAL' value='16'/>
    </enum-decl>
    <typedef-decl name='galvan_code_t' type-id='3913bae0' id='814f9d34'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <function-decl name='galvan_status_create' mangled-name='galvan_status_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_create@@GALVAN_0.1'>
      <parameter type-id='814f9d34' name='code'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_status_annotate' mangled-name='galvan_status_annotate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_annotate@@GALVAN_0.1'>
      <parameter type-id='3f56c0ff' name='status'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_status_clone' mangled-name='galvan_status_clone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_clone@@GALVAN_0.1'>
      <parameter type-id='3f56c0ff' name='status'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_status_free' mangled-name='galvan_status_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_free@@GALVAN_0.1'>
      <parameter type-id='3f56c0ff' name='status'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_status_code' mangled-name='galvan_status_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_code@@GALVAN_0.1'>
      <parameter type-id='3f56c0ff' name='status'/>
      <return type-id='814f9d34'/>
    </function-decl>
    <function-decl name='galvan_status_message' mangled-name='galvan_status_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_status_message@@GALVAN_0.1'>
      <parameter type-id='3f56c0ff' name='status'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_code_name' mangled-name='galvan_code_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_code_name@@GALVAN_0.1'>
      <parameter type-id='814f9d34' name='code'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='trace.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d959'/>
    <function-decl name='galvan_trace_begin' mangled-name='galvan_trace_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_trace_begin@@GALVAN_0.1'>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_trace_end' mangled-name='galvan_trace_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_trace_end@@GALVAN_0.1'>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='version.c' language='LANG_C11'>
    <function-decl name='galvan_version' mangled-name='galvan_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_version@@GALVAN_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='builtin.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='40' id='4a08da88'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <enum-decl name='galvan_access_t' id='21467d23'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_ACCESS_UNDECLARED' value='0'/>
      <enumerator name='GALVAN_ACCESS_READ' value='1'/>
      <enumerator name='GALVAN_ACCESS_WRITE' value='2'/>
      <enumerator name='GALVAN_ACCESS_READ_WRITE' value='3'/>
    </enum-decl>
    <enum-decl name='galvan_address_t' id='771baced'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_ADDRESS_CLAMP_TO_EDGE' value='0'/>
      <enumerator name='GALVAN_ADDRESS_MIRROR_CLAMP_TO_EDGE' value='1'/>
      <enumerator name='GALVAN_ADDRESS_REPEAT' value='2'/>
      <enumerator name='GALVAN_ADDRESS_MIRRORED_REPEAT' value='3'/>
      <enumerator name='GALVAN_ADDRESS_CLAMP_TO_ZERO' value='4'/>
      <enumerator name='GALVAN_ADDRESS_CLAMP_TO_BORDER' value='5'/>
    </enum-decl>
    <enum-decl name='galvan_argument_kind_t' id='9366cf6f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_ARGUMENT_BUFFER' value='0'/>
      <enumerator name='GALVAN_ARGUMENT_BYTES' value='1'/>
      <enumerator name='GALVAN_ARGUMENT_THREADGROUP' value='2'/>
      <enumerator name='GALVAN_ARGUMENT_NULL' value='3'/>
      <enumerator name='GALVAN_ARGUMENT_TEXTURE' value='4'/>
      <enumerator name='GALVAN_ARGUMENT_SAMPLER' value='5'/>
    </enum-decl>
    <enum-decl name='galvan_backend_command_kind_t' id='afe09a6c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_COMMAND_NOTHING' value='0'/>
      <enumerator name='GALVAN_COMMAND_DISPATCH' value='1'/>
      <enumerator name='GALVAN_COMMAND_FILL' value='2'/>
      <enumerator name='GALVAN_COMMAND_COPY' value='3'/>
      <enumerator name='GALVAN_COMMAND_UPDATE' value='4'/>
      <enumerator name='GALVAN_COMMAND_MATMUL' value='5'/>
      <enumerator name='GALVAN_COMMAND_COPY_TEXELS' value='6'/>
      <enumerator name='GALVAN_COMMAND_GENERATE_MIPMAPS' value='7'/>
    </enum-decl>
    <enum-decl name='galvan_border_t' id='9aac5ec7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_BORDER_TRANSPARENT_BLACK' value='0'/>
      <enumerator name='GALVAN_BORDER_OPAQUE_BLACK' value='1'/>
      <enumerator name='GALVAN_BORDER_OPAQUE_WHITE' value='2'/>
    </enum-decl>
    <enum-decl name='galvan_compare_t' id='819b37ce'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_COMPARE_NEVER' value='0'/>
      <enumerator name='GALVAN_COMPARE_LESS' value='1'/>
      <enumerator name='GALVAN_COMPARE_EQUAL' value='2'/>
      <enumerator name='GALVAN_COMPARE_LESS_EQUAL' value='3'/>
      <enumerator name='GALVAN_COMPARE_GREATER' value='4'/>
      <enumerator name='GALVAN_COMPARE_NOT_EQUAL' value='5'/>
      <enumerator name='GALVAN_COMPARE_GREATER_EQUAL' value='6'/>
      <enumerator name='GALVAN_COMPARE_ALWAYS' value='7'/>
    </enum-decl>
    <enum-decl name='galvan_filter_t' id='88689763'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_FILTER_NEAREST' value='0'/>
      <enumerator name='GALVAN_FILTER_LINEAR' value='1'/>
    </enum-decl>
    <enum-decl name='galvan_format_t' id='91ede0e6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_FORMAT_NONE' value='0'/>
      <enumerator name='GALVAN_FORMAT_A8_UNORM' value='1'/>
      <enumerator name='GALVAN_FORMAT_R8_UNORM' value='10'/>
      <enumerator name='GALVAN_FORMAT_R8_UNORM_SRGB' value='11'/>
      <enumerator name='GALVAN_FORMAT_R8_SNORM' value='12'/>
      <enumerator name='GALVAN_FORMAT_R8_UINT' value='13'/>
      <enumerator name='GALVAN_FORMAT_R8_SINT' value='14'/>
      <enumerator name='GALVAN_FORMAT_R16_UNORM' value='20'/>
      <enumerator name='GALVAN_FORMAT_R16_SNORM' value='22'/>
      <enumerator name='GALVAN_FORMAT_R16_UINT' value='23'/>
      <enumerator name='GALVAN_FORMAT_R16_SINT' value='24'/>
      <enumerator name='GALVAN_FORMAT_R16_FLOAT' value='25'/>
      <enumerator name='GALVAN_FORMAT_RG8_UNORM' value='30'/>
      <enumerator name='GALVAN_FORMAT_RG8_UNORM_SRGB' value='31'/>
      <enumerator name='GALVAN_FORMAT_RG8_SNORM' value='32'/>
      <enumerator name='GALVAN_FORMAT_RG8_UINT' value='33'/>
      <enumerator name='GALVAN_FORMAT_RG8_SINT' value='34'/>
      <enumerator name='GALVAN_FORMAT_B5G6R5_UNORM' value='40'/>
      <enumerator name='GALVAN_FORMAT_A1BGR5_UNORM' value='41'/>
      <enumerator name='GALVAN_FORMAT_ABGR4_UNORM' value='42'/>
      <enumerator name='GALVAN_FORMAT_BGR5A1_UNORM' value='43'/>
      <enumerator name='GALVAN_FORMAT_R32_UINT' value='53'/>
      <enumerator name='GALVAN_FORMAT_R32_SINT' value='54'/>
      <enumerator name='GALVAN_FORMAT_R32_FLOAT' value='55'/>
      <enumerator name='GALVAN_FORMAT_RG16_UNORM' value='60'/>
      <enumerator name='GALVAN_FORMAT_RG16_SNORM' value='62'/>
      <enumerator name='GALVAN_FORMAT_RG16_UINT' value='63'/>
      <enumerator name='GALVAN_FORMAT_RG16_SINT' value='64'/>
      <enumerator name='GALVAN_FORMAT_RG16_FLOAT' value='65'/>
      <enumerator name='GALVAN_FORMAT_RGBA8_UNORM' value='70'/>
      <enumerator name='GALVAN_FORMAT_RGBA8_UNORM_SRGB' value='71'/>
      <enumerator name='GALVAN_FORMAT_RGBA8_SNORM' value='72'/>
      <enumerator name='GALVAN_FORMAT_RGBA8_UINT' value='73'/>
      <enumerator name='GALVAN_FORMAT_RGBA8_SINT' value='74'/>
      <enumerator name='GALVAN_FORMAT_BGRA8_UNORM' value='80'/>
      <enumerator name='GALVAN_FORMAT_BGRA8_UNORM_SRGB' value='81'/>
      <enumerator name='GALVAN_FORMAT_RGB10A2_UNORM' value='90'/>
      <enumerator name='GALVAN_FORMAT_RGB10A2_UINT' value='91'/>
      <enumerator name='GALVAN_FORMAT_RG11B10_FLOAT' value='92'/>
      <enumerator name='GALVAN_FORMAT_RGB9E5_FLOAT' value='93'/>
      <enumerator name='GALVAN_FORMAT_BGR10A2_UNORM' value='94'/>
      <enumerator name='GALVAN_FORMAT_RG32_UINT' value='103'/>
      <enumerator name='GALVAN_FORMAT_RG32_SINT' value='104'/>
      <enumerator name='GALVAN_FORMAT_RG32_FLOAT' value='105'/>
      <enumerator name='GALVAN_FORMAT_RGBA16_UNORM' value='110'/>
      <enumerator name='GALVAN_FORMAT_RGBA16_SNORM' value='112'/>
      <enumerator name='GALVAN_FORMAT_RGBA16_UINT' value='113'/>
      <enumerator name='GALVAN_FORMAT_RGBA16_SINT' value='114'/>
      <enumerator name='GALVAN_FORMAT_RGBA16_FLOAT' value='115'/>
      <enumerator name='GALVAN_FORMAT_RGBA32_UINT' value='123'/>
      <enumerator name='GALVAN_FORMAT_RGBA32_SINT' value='124'/>
      <enumerator name='GALVAN_FORMAT_RGBA32_FLOAT' value='125'/>
      <enumerator name='GALVAN_FORMAT_DEPTH32_FLOAT' value='252'/>
      <enumerator name='GALVAN_FORMAT_BGRA10_XR' value='552'/>
      <enumerator name='GALVAN_FORMAT_BGRA10_XR_SRGB' value='553'/>
      <enumerator name='GALVAN_FORMAT_BGR10_XR' value='554'/>
      <enumerator name='GALVAN_FORMAT_BGR10_XR_SRGB' value='555'/>
    </enum-decl>
    <enum-decl name='galvan_grid_kind_t' id='d96be03a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_GRID_NONE' value='0'/>
      <enumerator name='GALVAN_GRID_THREADS' value='1'/>
      <enumerator name='GALVAN_GRID_GROUPS' value='2'/>
      <enumerator name='GALVAN_GRID_INDIRECT' value='3'/>
    </enum-decl>
    <enum-decl name='galvan_math_t' id='6025a42f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_MATH_FAST' value='0'/>
      <enumerator name='GALVAN_MATH_RELAXED' value='1'/>
      <enumerator name='GALVAN_MATH_SAFE' value='2'/>
    </enum-decl>
    <enum-decl name='galvan_mip_filter_t' id='5fa8914c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_MIP_FILTER_NONE' value='0'/>
      <enumerator name='GALVAN_MIP_FILTER_NEAREST' value='1'/>
      <enumerator name='GALVAN_MIP_FILTER_LINEAR' value='2'/>
    </enum-decl>
    <enum-decl name='galvan_native_kind_t' id='e38c85cf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_NATIVE_NONE' value='0'/>
      <enumerator name='GALVAN_NATIVE_METAL_DEVICE' value='1'/>
      <enumerator name='GALVAN_NATIVE_METAL_QUEUE' value='2'/>
      <enumerator name='GALVAN_NATIVE_METAL_BUFFER' value='3'/>
      <enumerator name='GALVAN_NATIVE_METAL_LIBRARY' value='4'/>
      <enumerator name='GALVAN_NATIVE_METAL_FUNCTION' value='5'/>
      <enumerator name='GALVAN_NATIVE_METAL_PIPELINE' value='6'/>
      <enumerator name='GALVAN_NATIVE_CUDA_CONTEXT' value='7'/>
      <enumerator name='GALVAN_NATIVE_CUDA_STREAM' value='8'/>
      <enumerator name='GALVAN_NATIVE_CUDA_POINTER' value='9'/>
      <enumerator name='GALVAN_NATIVE_METAL_TEXTURE' value='10'/>
    </enum-decl>
    <enum-decl name='galvan_reduction_t' id='89a8e390'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_REDUCTION_WEIGHTED_AVERAGE' value='0'/>
      <enumerator name='GALVAN_REDUCTION_MINIMUM' value='1'/>
      <enumerator name='GALVAN_REDUCTION_MAXIMUM' value='2'/>
    </enum-decl>
    <enum-decl name='galvan_scalar_t' id='76d4ad7d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_SCALAR_NONE' value='0'/>
      <enumerator name='GALVAN_SCALAR_BOOL' value='1'/>
      <enumerator name='GALVAN_SCALAR_INT8' value='2'/>
      <enumerator name='GALVAN_SCALAR_UINT8' value='3'/>
      <enumerator name='GALVAN_SCALAR_INT16' value='4'/>
      <enumerator name='GALVAN_SCALAR_UINT16' value='5'/>
      <enumerator name='GALVAN_SCALAR_INT32' value='6'/>
      <enumerator name='GALVAN_SCALAR_UINT32' value='7'/>
      <enumerator name='GALVAN_SCALAR_INT64' value='8'/>
      <enumerator name='GALVAN_SCALAR_UINT64' value='9'/>
      <enumerator name='GALVAN_SCALAR_FLOAT16' value='10'/>
      <enumerator name='GALVAN_SCALAR_BFLOAT16' value='11'/>
      <enumerator name='GALVAN_SCALAR_FLOAT32' value='12'/>
    </enum-decl>
    <enum-decl name='galvan_space_t' id='53d928f3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_SPACE_DEVICE' value='0'/>
      <enumerator name='GALVAN_SPACE_CONSTANT' value='1'/>
      <enumerator name='GALVAN_SPACE_THREADGROUP' value='2'/>
      <enumerator name='GALVAN_SPACE_TEXTURE' value='3'/>
      <enumerator name='GALVAN_SPACE_SAMPLER' value='4'/>
    </enum-decl>
    <enum-decl name='galvan_std_t' id='0b98e714'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_STD_DEFAULT' value='0'/>
      <enumerator name='GALVAN_STD_METAL_3_0' value='300'/>
      <enumerator name='GALVAN_STD_METAL_3_1' value='310'/>
      <enumerator name='GALVAN_STD_METAL_3_2' value='320'/>
      <enumerator name='GALVAN_STD_METAL_4_0' value='400'/>
      <enumerator name='GALVAN_STD_METAL_4_1' value='410'/>
    </enum-decl>
    <enum-decl name='galvan_storage_t' id='3d328cf8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_STORAGE_DEVICE' value='0'/>
      <enumerator name='GALVAN_STORAGE_SHARED' value='1'/>
      <enumerator name='GALVAN_STORAGE_MANAGED' value='2'/>
    </enum-decl>
    <enum-decl name='galvan_texture_type_t' id='d94aaa51'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_TEXTURE_NONE' value='0'/>
      <enumerator name='GALVAN_TEXTURE_1D' value='1'/>
      <enumerator name='GALVAN_TEXTURE_1D_ARRAY' value='2'/>
      <enumerator name='GALVAN_TEXTURE_2D' value='3'/>
      <enumerator name='GALVAN_TEXTURE_2D_ARRAY' value='4'/>
      <enumerator name='GALVAN_TEXTURE_CUBE' value='5'/>
      <enumerator name='GALVAN_TEXTURE_CUBE_ARRAY' value='6'/>
      <enumerator name='GALVAN_TEXTURE_3D' value='7'/>
      <enumerator name='GALVAN_TEXTURE_BUFFER' value='8'/>
    </enum-decl>
    <enum-decl name='galvan_type_kind_t' id='8e11a052'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_TYPE_OPAQUE' value='0'/>
      <enumerator name='GALVAN_TYPE_SCALAR' value='1'/>
      <enumerator name='GALVAN_TYPE_VECTOR' value='2'/>
      <enumerator name='GALVAN_TYPE_MATRIX' value='3'/>
      <enumerator name='GALVAN_TYPE_ARRAY' value='4'/>
      <enumerator name='GALVAN_TYPE_STRUCT' value='5'/>
      <enumerator name='GALVAN_TYPE_POINTER' value='6'/>
      <enumerator name='GALVAN_TYPE_TEXTURE' value='7'/>
      <enumerator name='GALVAN_TYPE_SAMPLER' value='8'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <array-type-def dimensions='1' type-id='7ca49449' size-in-bits='96' alignment-in-bits='32' id='675ccd5d'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='galvan_backend_argument_t' size-in-bits='448' is-struct='yes' visibility='default' id='3658d100'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='bd88603b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='index' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='span' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bytes' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_command_t' size-in-bits='1024' is-struct='yes' visibility='default' id='dace7c46'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='46ada933' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='eb70ffa8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='may_overlap' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dispatch' type-id='ae630588' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='source' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='target' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='data_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='matmul' type-id='33add252' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='texels' type-id='6755268a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='is_concurrent' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_constant_t' size-in-bits='320' is-struct='yes' visibility='default' id='1e6d922b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='info' type-id='49cc7e46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='fc872715' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_device_config_t' size-in-bits='320' is-struct='yes' visibility='default' id='8df8826a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ordinal' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='settings' type-id='e2f7a0b8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='timeout_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log' type-id='d24eafe6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='log_user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_dispatch_t' size-in-bits='1088' is-struct='yes' visibility='default' id='77f7579d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kernel' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='info' type-id='9c98069b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arguments' type-id='3bd2d763' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='argument_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='grid_kind' type-id='33ddfa16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='threads' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='groups' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='group_size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='counts' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='uses' type-id='8115c8da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='use_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='textures' type-id='1a779c9d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='texture_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_kernel_request_t' size-in-bits='832' is-struct='yes' visibility='default' id='3925708c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='constants' type-id='1491e9fa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='math' type-id='08f3b97b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='debug' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='arch' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='variant' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='library' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='native' type-id='c15d929e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='module' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='snapshot' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='traits' type-id='713a56f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='trait_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_key_t' size-in-bits='256' is-struct='yes' visibility='default' id='f8dad680'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='is_text' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='minimum' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='maximum' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_library_t' size-in-bits='320' is-struct='yes' visibility='default' id='2b9b21ac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entry_names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entry_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='constants' type-id='4bec0ea9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_matmul_t' size-in-bits='1600' is-struct='yes' visibility='default' id='eadfb153'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='scalar' type-id='35bbf031' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='m' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='n' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='k' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='batch_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='alpha' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='beta' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='a' type-id='33be7fcd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='b' type-id='33be7fcd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='c' type-id='33be7fcd' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_matrix_t' size-in-bits='448' is-struct='yes' visibility='default' id='c5073176'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='span' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_transposed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='row_stride' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='batch_stride' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_memory_request_t' size-in-bits='384' is-struct='yes' visibility='default' id='f5a54692'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='storage' type-id='08ba3b2c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wrap' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='native' type-id='c15d929e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='read_only' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_memory_t' size-in-bits='192' is-struct='yes' visibility='default' id='fd003734'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='contents' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='address' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_sampler_t' size-in-bits='640' is-struct='yes' visibility='default' id='ea1e745f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='options' type-id='5b11b5cc' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_setting_t' size-in-bits='128' is-struct='yes' visibility='default' id='c6cbc7bb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='number' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_source_t' size-in-bits='384' is-struct='yes' visibility='default' id='1c6e874a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_metallib' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='math' type-id='08f3b97b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='native' type-id='c15d929e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='std' type-id='7b456288' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_span_t' size-in-bits='256' is-struct='yes' visibility='default' id='1ee07817'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='memory' type-id='86b36b87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='slot' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='access' type-id='6cafb467' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_t' size-in-bits='2432' is-struct='yes' visibility='default' id='11664550'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keys' type-id='b28b3881' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='driver_create' type-id='03ddf1e5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='driver_destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='driver_enumerate' type-id='1557f2cb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='driver_identify' type-id='da753c24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='device_create' type-id='95dc2fdd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='device_destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='native_handle' type-id='6c52fbd4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='memory_create' type-id='56cb9c9c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='memory_destroy' type-id='9145e9e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='memory_read' type-id='ca5fde5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='memory_write' type-id='ca5fde5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='library_load' type-id='15bfbdfe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='library_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='compile' type-id='015df4c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='translate' type-id='015df4c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='compiler_identity' type-id='4a7eeef2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='default_arch' type-id='000829e1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='device_accepts' type-id='5b46628f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='kernel_load' type-id='452863bb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='kernel_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='kernel_variant' type-id='48598369' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='queue_create' type-id='478b4fdf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='queue_destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='queue_execute' type-id='32593c3f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='queue_await' type-id='e5a788be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='lowered_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='matmul_accepts' type-id='73e1279f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='queue_cancel' type-id='6b7da022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='texture_create' type-id='83ba6f22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='texture_destroy' type-id='e4493b3e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='sampler_create' type-id='357e6e67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='sampler_destroy' type-id='bdf631a3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='has_plain_textures' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='memory_renew' type-id='2f5a28fc' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_texel_copy_t' size-in-bits='768' is-struct='yes' visibility='default' id='bcc1d7e3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='source' type-id='d3f4816d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='target' type-id='d3f4816d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='texel_size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_texels_t' size-in-bits='320' is-struct='yes' visibility='default' id='65eff98e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='texture' type-id='ddb1b829' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='level' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='origin' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='row_pitch' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='plane_pitch' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_texture_t' size-in-bits='1088' is-struct='yes' visibility='default' id='6ba9df9c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kernels_only_read' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='info' type-id='6836cf6d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='native' type-id='c15d929e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='span' type-id='21b0ca44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='row_pitch' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='parent' type-id='ddb1b82a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='first_level' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='first_slice' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='swizzle' type-id='4a08da88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='layout' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_texture_use_t' size-in-bits='256' is-struct='yes' visibility='default' id='2adfb940'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='texture' type-id='ddb1b829' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parameter' type-id='6a3f70c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='access' type-id='6cafb467' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_backend_work_t' size-in-bits='512' is-struct='yes' visibility='default' id='55e9629a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='serial' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='commands' type-id='46ada934' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='command_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bindings' type-id='8115c8da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='binding_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='timings' type-id='9fd1cfbe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lowered' type-id='63e171df' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='is_awaited' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_constant_info_t' size-in-bits='192' is-struct='yes' visibility='default' id='9987fe09'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='index' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='scalar' type-id='35bbf031' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='is_optional' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_device_info_t' size-in-bits='640' is-struct='yes' visibility='default' id='ceb3956f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='driver' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='family' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='chips' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ordinal' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='compute_units' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='memory_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='unified_memory' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='limits' type-id='3668a48d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_device_options_t' size-in-bits='320' is-struct='yes' visibility='default' id='78d9e6dd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parameters' type-id='dfb7d9f7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log' type-id='d24eafe6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='log_user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_device_parameter_t' size-in-bits='128' is-struct='yes' visibility='default' id='60b5ce54'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_kernel_info_t' size-in-bits='704' is-struct='yes' visibility='default' id='ed43353a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='line' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='parameter_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parameters' type-id='ba16e63f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='constant_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='constants' type-id='4bec0ea9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='max_threads_per_threadgroup' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='static_threadgroup_memory' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='simd_width' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='required_group_size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='features' type-id='d2d97126' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='stage' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_limits_t' size-in-bits='384' is-struct='yes' visibility='default' id='e5a3dd2a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='features' type-id='d2d97126' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_buffer_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_threads_per_threadgroup' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='max_threadgroup_memory' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_inline_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='buffer_slots' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='constant_offset_alignment' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='argument_buffer_tier' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='simd_width' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_member_t' size-in-bits='256' is-struct='yes' visibility='default' id='e8523da4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='fa416f21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='id' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_native_t' size-in-bits='128' is-struct='yes' visibility='default' id='9278bd45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='45825b4b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='handle' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_parameter_t' size-in-bits='320' is-struct='yes' visibility='default' id='ac027bb7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='declared_type' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fa416f21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='space' type-id='c7022def' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='index' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_reference' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='is_const' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='is_conditional' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='280'>
        <var-decl name='is_absent' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='is_unused' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_sampler_options_t' size-in-bits='512' is-struct='yes' visibility='default' id='17b92441'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='min_filter' type-id='cf2367ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='mag_filter' type-id='cf2367ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='mip_filter' type-id='d7cda098' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='address' type-id='675ccd5d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='border_color' type-id='089530eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='compare' type-id='8a5500da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reduction' type-id='683943f4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='max_anisotropy' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lod_min' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='lod_max' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='clamps_lod' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='is_pixel' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_size_t' size-in-bits='96' is-struct='yes' visibility='default' id='4e35fe13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_texture_info_t' size-in-bits='224' is-struct='yes' visibility='default' id='ea53c83e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='335fc22d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='format' type-id='a263d7c2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='level_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='read_only' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_timing_t' size-in-bits='128' is-struct='yes' visibility='default' id='6dcc9c78'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='begin_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='end_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_type_t' size-in-bits='448' is-struct='yes' visibility='default' id='1bec4e1a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='0e36b38e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='scalar' type-id='35bbf031' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='alignment' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='element' type-id='fa416f21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='members' type-id='dfd2bba2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='texture_type' type-id='335fc22d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='is_depth' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='424'>
        <var-decl name='is_read' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='432'>
        <var-decl name='is_written' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='galvan_access_t' type-id='21467d23' id='6cafb467'/>
    <typedef-decl name='galvan_address_t' type-id='771baced' id='7ca49449'/>
    <typedef-decl name='galvan_argument_kind_t' type-id='9366cf6f' id='bd88603b'/>
    <typedef-decl name='galvan_backend_argument_t' type-id='3658d100' id='85b7e12b'/>
    <typedef-decl name='galvan_backend_command_kind_t' type-id='afe09a6c' id='eb70ffa8'/>
    <typedef-decl name='galvan_backend_command_t' type-id='dace7c46' id='5e44c31b'/>
    <typedef-decl name='galvan_backend_constant_t' type-id='1e6d922b' id='8fc6ed04'/>
    <typedef-decl name='galvan_backend_device_config_t' type-id='8df8826a' id='3f9dc617'/>
    <typedef-decl name='galvan_backend_dispatch_t' type-id='77f7579d' id='a7978d82'/>
    <typedef-decl name='galvan_backend_kernel_request_t' type-id='3925708c' id='c1fd24fb'/>
    <typedef-decl name='galvan_backend_key_t' type-id='f8dad680' id='1f8f6921'/>
    <typedef-decl name='galvan_backend_library_t' type-id='2b9b21ac' id='ee8f4d5d'/>
    <typedef-decl name='galvan_backend_matmul_t' type-id='eadfb153' id='ba9603fc'/>
    <typedef-decl name='galvan_backend_matrix_t' type-id='c5073176' id='33be7fcd'/>
    <typedef-decl name='galvan_backend_memory_request_t' type-id='f5a54692' id='3087a2b5'/>
    <typedef-decl name='galvan_backend_memory_t' type-id='fd003734' id='316607c7'/>
    <typedef-decl name='galvan_backend_sampler_t' type-id='ea1e745f' id='318a600a'/>
    <typedef-decl name='galvan_backend_setting_t' type-id='c6cbc7bb' id='8c3d2432'/>
    <typedef-decl name='galvan_backend_source_t' type-id='1c6e874a' id='c50461dd'/>
    <typedef-decl name='galvan_backend_span_t' type-id='1ee07817' id='21b0ca44'/>
    <typedef-decl name='galvan_backend_t' type-id='11664550' id='e02eb865'/>
    <typedef-decl name='galvan_backend_texel_copy_t' type-id='bcc1d7e3' id='b3560cb4'/>
    <typedef-decl name='galvan_backend_texels_t' type-id='65eff98e' id='d3f4816d'/>
    <typedef-decl name='galvan_backend_texture_t' type-id='6ba9df9c' id='444667e9'/>
    <typedef-decl name='galvan_backend_texture_use_t' type-id='2adfb940' id='32265e35'/>
    <typedef-decl name='galvan_backend_work_t' type-id='55e9629a' id='d04e8f95'/>
    <typedef-decl name='galvan_border_t' type-id='9aac5ec7' id='089530eb'/>
    <typedef-decl name='galvan_compare_t' type-id='819b37ce' id='8a5500da'/>
    <typedef-decl name='galvan_constant_info_t' type-id='9987fe09' id='e52a9a38'/>
    <typedef-decl name='galvan_device_info_t' type-id='ceb3956f' id='6c24554a'/>
    <typedef-decl name='galvan_device_options_t' type-id='78d9e6dd' id='b8e5f0aa'/>
    <typedef-decl name='galvan_device_parameter_t' type-id='60b5ce54' id='abd90eb7'/>
    <typedef-decl name='galvan_device_t' type-id='b05b5ac4' id='040faf97'/>
    <typedef-decl name='galvan_features_t' type-id='9c313c2d' id='d2d97126'/>
    <typedef-decl name='galvan_filter_t' type-id='88689763' id='cf2367ef'/>
    <typedef-decl name='galvan_format_t' type-id='91ede0e6' id='a263d7c2'/>
    <typedef-decl name='galvan_grid_kind_t' type-id='d96be03a' id='33ddfa16'/>
    <typedef-decl name='galvan_kernel_info_t' type-id='ed43353a' id='b86d7423'/>
    <typedef-decl name='galvan_limits_t' type-id='e5a3dd2a' id='b62bea45'/>
    <typedef-decl name='galvan_log_fn_t' type-id='e60a2cfc' id='d24eafe6'/>
    <typedef-decl name='galvan_math_t' type-id='6025a42f' id='08f3b97b'/>
    <typedef-decl name='galvan_member_t' type-id='e8523da4' id='7d55a54f'/>
    <typedef-decl name='galvan_mip_filter_t' type-id='5fa8914c' id='d7cda098'/>
    <typedef-decl name='galvan_native_kind_t' type-id='e38c85cf' id='45825b4b'/>
    <typedef-decl name='galvan_native_t' type-id='9278bd45' id='c15d929e'/>
    <typedef-decl name='galvan_parameter_t' type-id='ac027bb7' id='80cf5776'/>
    <typedef-decl name='galvan_reduction_t' type-id='89a8e390' id='683943f4'/>
    <typedef-decl name='galvan_registry_t' type-id='59b6c4e1' id='276ad68a'/>
    <typedef-decl name='galvan_sampler_options_t' type-id='17b92441' id='5b11b5cc'/>
    <typedef-decl name='galvan_scalar_t' type-id='76d4ad7d' id='35bbf031'/>
    <typedef-decl name='galvan_size_t' type-id='4e35fe13' id='12c63f10'/>
    <typedef-decl name='galvan_space_t' type-id='53d928f3' id='c7022def'/>
    <typedef-decl name='galvan_std_t' type-id='0b98e714' id='7b456288'/>
    <typedef-decl name='galvan_storage_t' type-id='3d328cf8' id='08ba3b2c'/>
    <typedef-decl name='galvan_texture_info_t' type-id='ea53c83e' id='6836cf6d'/>
    <typedef-decl name='galvan_texture_type_t' type-id='d94aaa51' id='335fc22d'/>
    <typedef-decl name='galvan_timing_t' type-id='6dcc9c78' id='93966ca7'/>
    <typedef-decl name='galvan_type_kind_t' type-id='8e11a052' id='0e36b38e'/>
    <typedef-decl name='galvan_type_t' type-id='1bec4e1a' id='e7ca9381'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <array-type-def dimensions='1' type-id='002ac4a6' size-in-bits='256' id='fc872715'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <pointer-type-def type-id='c009fb1b' size-in-bits='64' id='5b46628f'/>
    <pointer-type-def type-id='e2bab143' size-in-bits='64' id='73e1279f'/>
    <pointer-type-def type-id='4fa02e02' size-in-bits='64' id='2f5a28fc'/>
    <pointer-type-def type-id='a55e8f4a' size-in-bits='64' id='6c52fbd4'/>
    <pointer-type-def type-id='c4b36af5' size-in-bits='64' id='000829e1'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='85b7e12b' const='yes' id='f932b4db'/>
    <pointer-type-def type-id='f932b4db' size-in-bits='64' id='3bd2d763'/>
    <qualified-type-def type-id='dace7c46' const='yes' id='962afdcb'/>
    <qualified-type-def type-id='5e44c31b' const='yes' id='962afdcc'/>
    <pointer-type-def type-id='962afdcb' size-in-bits='64' id='46ada933'/>
    <pointer-type-def type-id='962afdcc' size-in-bits='64' id='46ada934'/>
    <qualified-type-def type-id='8fc6ed04' const='yes' id='8cd71274'/>
    <pointer-type-def type-id='8cd71274' size-in-bits='64' id='1491e9fa'/>
    <qualified-type-def type-id='3f9dc617' const='yes' id='c4212cc7'/>
    <pointer-type-def type-id='c4212cc7' size-in-bits='64' id='ad39b917'/>
    <qualified-type-def type-id='a7978d82' const='yes' id='6a4c7972'/>
    <pointer-type-def type-id='6a4c7972' size-in-bits='64' id='ae630588'/>
    <qualified-type-def type-id='c1fd24fb' const='yes' id='1caf78eb'/>
    <pointer-type-def type-id='1caf78eb' size-in-bits='64' id='e93b17d3'/>
    <qualified-type-def type-id='1f8f6921' const='yes' id='38e97a31'/>
    <pointer-type-def type-id='38e97a31' size-in-bits='64' id='b28b3881'/>
    <qualified-type-def type-id='ba9603fc' const='yes' id='9a141f8c'/>
    <pointer-type-def type-id='9a141f8c' size-in-bits='64' id='33add252'/>
    <qualified-type-def type-id='3087a2b5' const='yes' id='925c2a05'/>
    <pointer-type-def type-id='925c2a05' size-in-bits='64' id='961667fd'/>
    <qualified-type-def type-id='316607c7' const='yes' id='b075f697'/>
    <pointer-type-def type-id='b075f697' size-in-bits='64' id='86b36b87'/>
    <qualified-type-def type-id='318a600a' const='yes' id='330c02da'/>
    <pointer-type-def type-id='330c02da' size-in-bits='64' id='4be89fd0'/>
    <qualified-type-def type-id='8c3d2432' const='yes' id='3abf2f42'/>
    <pointer-type-def type-id='3abf2f42' size-in-bits='64' id='e2f7a0b8'/>
    <qualified-type-def type-id='c50461dd' const='yes' id='9e44edcd'/>
    <pointer-type-def type-id='9e44edcd' size-in-bits='64' id='0d8282a5'/>
    <qualified-type-def type-id='21b0ca44' const='yes' id='786283d4'/>
    <pointer-type-def type-id='786283d4' size-in-bits='64' id='8115c8da'/>
    <qualified-type-def type-id='e02eb865' const='yes' id='f5f709f5'/>
    <pointer-type-def type-id='f5f709f5' size-in-bits='64' id='12e48a0d'/>
    <qualified-type-def type-id='b3560cb4' const='yes' id='3ce2fda4'/>
    <pointer-type-def type-id='3ce2fda4' size-in-bits='64' id='6755268a'/>
    <qualified-type-def type-id='6ba9df9c' const='yes' id='258164f9'/>
    <qualified-type-def type-id='444667e9' const='yes' id='258164fa'/>
    <pointer-type-def type-id='258164f9' size-in-bits='64' id='ddb1b82a'/>
    <pointer-type-def type-id='258164fa' size-in-bits='64' id='ddb1b829'/>
    <qualified-type-def type-id='32265e35' const='yes' id='bcb18725'/>
    <pointer-type-def type-id='bcb18725' size-in-bits='64' id='1a779c9d'/>
    <qualified-type-def type-id='d04e8f95' const='yes' id='c808bfe5'/>
    <pointer-type-def type-id='c808bfe5' size-in-bits='64' id='b4c5f2dd'/>
    <qualified-type-def type-id='e52a9a38' const='yes' id='71030c48'/>
    <pointer-type-def type-id='71030c48' size-in-bits='64' id='49cc7e46'/>
    <qualified-type-def type-id='49cc7e46' const='yes' id='97cdc479'/>
    <pointer-type-def type-id='97cdc479' size-in-bits='64' id='4bec0ea9'/>
    <qualified-type-def type-id='6c24554a' const='yes' id='eaec8a9a'/>
    <pointer-type-def type-id='eaec8a9a' size-in-bits='64' id='825e5310'/>
    <qualified-type-def type-id='825e5310' const='yes' id='eb6b16a3'/>
    <pointer-type-def type-id='eb6b16a3' size-in-bits='64' id='229479ab'/>
    <pointer-type-def type-id='229479ab' size-in-bits='64' id='f0bb4613'/>
    <qualified-type-def type-id='b8e5f0aa' const='yes' id='2f8c15fa'/>
    <pointer-type-def type-id='2f8c15fa' size-in-bits='64' id='a9865670'/>
    <qualified-type-def type-id='abd90eb7' const='yes' id='3fba94a7'/>
    <pointer-type-def type-id='3fba94a7' size-in-bits='64' id='dfb7d9f7'/>
    <qualified-type-def type-id='b86d7423' const='yes' id='4f412bf3'/>
    <pointer-type-def type-id='4f412bf3' size-in-bits='64' id='9c98069b'/>
    <pointer-type-def type-id='9c98069b' size-in-bits='64' id='345288a3'/>
    <qualified-type-def type-id='b62bea45' const='yes' id='33fd1575'/>
    <pointer-type-def type-id='33fd1575' size-in-bits='64' id='3668a48d'/>
    <qualified-type-def type-id='7d55a54f' const='yes' id='3b65355f'/>
    <pointer-type-def type-id='3b65355f' size-in-bits='64' id='f553272f'/>
    <qualified-type-def type-id='f553272f' const='yes' id='5f26a33c'/>
    <pointer-type-def type-id='5f26a33c' size-in-bits='64' id='dfd2bba2'/>
    <qualified-type-def type-id='80cf5776' const='yes' id='79cd5686'/>
    <pointer-type-def type-id='79cd5686' size-in-bits='64' id='6a3f70c4'/>
    <qualified-type-def type-id='6a3f70c4' const='yes' id='1a6a240f'/>
    <pointer-type-def type-id='1a6a240f' size-in-bits='64' id='ba16e63f'/>
    <qualified-type-def type-id='e7ca9381' const='yes' id='743f0cd1'/>
    <pointer-type-def type-id='743f0cd1' size-in-bits='64' id='fa416f21'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <pointer-type-def type-id='ee8f4d5d' size-in-bits='64' id='3b72516a'/>
    <pointer-type-def type-id='316607c7' size-in-bits='64' id='b4b33912'/>
    <pointer-type-def type-id='318a600a' size-in-bits='64' id='7aa8ad17'/>
    <pointer-type-def type-id='444667e9' size-in-bits='64' id='e286a53a'/>
    <pointer-type-def type-id='040faf97' size-in-bits='64' id='cc18a022'/>
    <pointer-type-def type-id='cc18a022' size-in-bits='64' id='52c3ec98'/>
    <pointer-type-def type-id='276ad68a' size-in-bits='64' id='cbe2c599'/>
    <pointer-type-def type-id='93966ca7' size-in-bits='64' id='9fd1cfbe'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='283abeb0' size-in-bits='64' id='4a7eeef2'/>
    <pointer-type-def type-id='fdcc3ef9' size-in-bits='64' id='95dc2fdd'/>
    <pointer-type-def type-id='80dc9c75' size-in-bits='64' id='015df4c9'/>
    <pointer-type-def type-id='a4b53b07' size-in-bits='64' id='452863bb'/>
    <pointer-type-def type-id='fff3392a' size-in-bits='64' id='56cb9c9c'/>
    <pointer-type-def type-id='7c5bb52c' size-in-bits='64' id='15bfbdfe'/>
    <pointer-type-def type-id='ef949b73' size-in-bits='64' id='32593c3f'/>
    <pointer-type-def type-id='bda82f6f' size-in-bits='64' id='1557f2cb'/>
    <pointer-type-def type-id='5dc7b383' size-in-bits='64' id='357e6e67'/>
    <pointer-type-def type-id='05c47fd8' size-in-bits='64' id='83ba6f22'/>
    <pointer-type-def type-id='ebad1c2b' size-in-bits='64' id='ca5fde5f'/>
    <pointer-type-def type-id='3e35650a' size-in-bits='64' id='da753c24'/>
    <pointer-type-def type-id='04e6e4fb' size-in-bits='64' id='478b4fdf'/>
    <pointer-type-def type-id='8bd00ac4' size-in-bits='64' id='e5a788be'/>
    <pointer-type-def type-id='4bfedab9' size-in-bits='64' id='03ddf1e5'/>
    <pointer-type-def type-id='ee344945' size-in-bits='64' id='48598369'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='7cca9422' size-in-bits='64' id='e60a2cfc'/>
    <pointer-type-def type-id='0e2378c6' size-in-bits='64' id='9145e9e0'/>
    <pointer-type-def type-id='ae78b837' size-in-bits='64' id='bdf631a3'/>
    <pointer-type-def type-id='0ca6207c' size-in-bits='64' id='e4493b3e'/>
    <pointer-type-def type-id='1fc566a8' size-in-bits='64' id='6b7da022'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='galvan_device_t' size-in-bits='2368' is-struct='yes' visibility='default' id='b05b5ac4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='driver' type-id='ec625b5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='12e48a0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='info' type-id='825e5310' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='arena_block_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='timeout_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='log' type-id='d24eafe6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='log_user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='queue' type-id='86f98547' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='pool' type-id='1899f6b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='hooks' type-id='79e5fcce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='fork_count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='queues' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='has_stopped' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='free_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='submission_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='failures' type-id='a44ff1ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='failure_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95a'/>
    <class-decl name='galvan_registry_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='59b6c4e1'/>
    <function-decl name='galvan_backend_find' mangled-name='galvan_backend_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_backend_find@@GALVAN_0.1'>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='12e48a0d'/>
    </function-decl>
    <function-decl name='galvan_registry_add_builtins' mangled-name='galvan_registry_add_builtins' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_add_builtins@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_device_open' mangled-name='galvan_device_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_open@@GALVAN_0.1'>
      <parameter type-id='80f4b756' name='uri'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_device_default' mangled-name='galvan_device_default' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_default@@GALVAN_0.1'>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-type size-in-bits='64' id='c009fb1b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='e2bab143'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='33add252'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='4fa02e02'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='86b36b87'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='a55e8f4a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='45825b4b'/>
      <parameter type-id='63e171df'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='c4b36af5'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='ebad1c2b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='21b0ca44'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='3e35650a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c15d929e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='04e6e4fb'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c15d929e'/>
      <parameter type-id='63e171df'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='283abeb0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='099619e5'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='fdcc3ef9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ad39b917'/>
      <parameter type-id='63e171df'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='80dc9c75'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e93b17d3'/>
      <parameter type-id='099619e5'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='a4b53b07'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e93b17d3'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='345288a3'/>
      <parameter type-id='63e171df'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='fff3392a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='961667fd'/>
      <parameter type-id='b4b33912'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='7c5bb52c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0d8282a5'/>
      <parameter type-id='3b72516a'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='ef949b73'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b4c5f2dd'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='bda82f6f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='f0bb4613'/>
      <parameter type-id='78c01427'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='5dc7b383'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7aa8ad17'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='05c47fd8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e286a53a'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='8bd00ac4'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='4bfedab9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='63e171df'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='ee344945'>
      <parameter type-id='ae630588'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7cca9422'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0e2378c6'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='86b36b87'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ae78b837'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4be89fd0'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0ca6207c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ddb1b829'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1fc566a8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b4c5f2dd'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='findings.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='3f56c0ff' size-in-bits='1024' id='a44ff1ad'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <class-decl name='galvan_device_t' size-in-bits='2368' is-struct='yes' visibility='default' id='b05b5ac4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='driver' type-id='ec625b5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='12e48a0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='info' type-id='825e5310' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='arena_block_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='timeout_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='log' type-id='d24eafe6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='log_user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='queue' type-id='86f98547' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='pool' type-id='1899f6b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='hooks' type-id='79e5fcce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='fork_count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='queues' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='has_stopped' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='free_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='submission_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='failures' type-id='a44ff1ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='failure_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_device_hooks_t' size-in-bits='192' is-struct='yes' visibility='default' id='d0d98eab'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='destroy' type-id='6259b6a7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='drain' type-id='843018bf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='observe' type-id='38efbce5' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_driver_t' type-id='e6b88808' id='12f6965f'/>
    <typedef-decl name='galvan_findings_t' type-id='27f6fc08' id='52d5d65b'/>
    <typedef-decl name='galvan_queue_t' type-id='200b101f' id='82910a96'/>
    <typedef-decl name='gv_device_hooks_t' type-id='d0d98eab' id='7df586c0'/>
    <typedef-decl name='gv_link_t' type-id='2a21baa2' id='57fae3bd'/>
    <typedef-decl name='gv_refcount_t' type-id='efd3a1e2' id='bdef5c1d'/>
    <qualified-type-def type-id='7df586c0' const='yes' id='98eec890'/>
    <pointer-type-def type-id='98eec890' size-in-bits='64' id='79e5fcce'/>
    <pointer-type-def type-id='12f6965f' size-in-bits='64' id='ec625b5e'/>
    <pointer-type-def type-id='52d5d65b' size-in-bits='64' id='27e4814e'/>
    <pointer-type-def type-id='27e4814e' size-in-bits='64' id='30b7b06c'/>
    <pointer-type-def type-id='82910a96' size-in-bits='64' id='86f98547'/>
    <pointer-type-def type-id='1ce413c0' size-in-bits='64' id='1899f6b6'/>
    <pointer-type-def type-id='b26fee59' size-in-bits='64' id='38efbce5'/>
    <pointer-type-def type-id='39ac946b' size-in-bits='64' id='843018bf'/>
    <pointer-type-def type-id='21f08853' size-in-bits='64' id='6259b6a7'/>
    <class-decl name='galvan_driver_t' size-in-bits='20032' is-struct='yes' visibility='default' id='e6b88808'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='e02eb865' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='identifier' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='defaults' type-id='129013c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19200'>
        <var-decl name='mutex' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19520'>
        <var-decl name='arena' type-id='1bae0b22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19840'>
        <var-decl name='is_enumerated' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19904'>
        <var-decl name='infos' type-id='42666ec7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19968'>
        <var-decl name='info_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95b'/>
    <class-decl name='galvan_findings_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='27f6fc08'/>
    <class-decl name='galvan_queue_t' size-in-bits='3136' is-struct='yes' visibility='default' id='200b101f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='is_asynchronous' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='track' type-id='ec7e6096' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='in_device' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='first' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='last' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='unissued' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='spares' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='spare_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='offers' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='ticket_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='issued_ticket' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='progress' type-id='4106cf5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='urgent_ticket' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='serial_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='ended_serial' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='busy_since_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='running' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='failure' type-id='3f56c0ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='is_issuing' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2056'>
        <var-decl name='is_awaiting' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2064'>
        <var-decl name='is_retiring' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2072'>
        <var-decl name='is_parked' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2080'>
        <var-decl name='awaits_callback' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='retirer' type-id='4051f5e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='issued' type-id='62fab762' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='worker' type-id='4051f5e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='sleeper' type-id='7fbddc81' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='has_worker' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3080'>
        <var-decl name='is_dormant' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3088'>
        <var-decl name='is_stopping' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_pool_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='1ce413c0'/>
    <class-decl name='gv_link_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='2a21baa2'/>
    <class-decl name='gv_refcount_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='efd3a1e2'/>
    <function-decl name='galvan_device_take_findings' mangled-name='galvan_device_take_findings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_take_findings@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='30b7b06c' name='out_findings'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-type size-in-bits='64' id='b26fee59'>
      <parameter type-id='cc18a022'/>
      <parameter type-id='3f56c0ff'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='39ac946b'>
      <parameter type-id='86f98547'/>
      <return type-id='3f56c0ff'/>
    </function-type>
    <function-type size-in-bits='64' id='21f08853'>
      <parameter type-id='cc18a022'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='os.c' language='LANG_C11'>
    <class-decl name='galvan_os_version_t' size-in-bits='96' is-struct='yes' visibility='default' id='89ea90f3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='major' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='minor' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='patch' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_os_version_t' type-id='89ea90f3' id='34f42198'/>
    <pointer-type-def type-id='34f42198' size-in-bits='64' id='d0d1ce93'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95c'/>
    <function-decl name='galvan_macos_version' mangled-name='galvan_macos_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_macos_version@@GALVAN_0.1'>
      <parameter type-id='d0d1ce93' name='out_version'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_macos_at_least' mangled-name='galvan_macos_at_least' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_macos_at_least@@GALVAN_0.1'>
      <parameter type-id='8f92235e' name='major'/>
      <parameter type-id='8f92235e' name='minor'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='family.c' language='LANG_C11'>
    <class-decl name='galvan_family_t' size-in-bits='256' is-struct='yes' visibility='default' id='5a4ce5ee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='chips' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='limits' type-id='3668a48d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_family_t' type-id='5a4ce5ee' id='3b62aae5'/>
    <qualified-type-def type-id='3b62aae5' const='yes' id='dc321ef5'/>
    <pointer-type-def type-id='dc321ef5' size-in-bits='64' id='81e6990d'/>
    <pointer-type-def type-id='81e6990d' size-in-bits='64' id='a5031865'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95d'/>
    <function-decl name='galvan_feature_name' mangled-name='galvan_feature_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_feature_name@@GALVAN_0.1'>
      <parameter type-id='d2d97126' name='feature'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_family_at' mangled-name='galvan_family_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_family_at@@GALVAN_0.1'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='81e6990d'/>
    </function-decl>
    <function-decl name='galvan_family_find' mangled-name='galvan_family_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_family_find@@GALVAN_0.1'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a5031865' name='out_family'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='format.c' language='LANG_C11'>
    <enum-decl name='galvan_number_kind_t' id='30946765'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_NUMBER_NONE' value='0'/>
      <enumerator name='GALVAN_NUMBER_BOOL' value='1'/>
      <enumerator name='GALVAN_NUMBER_SIGNED' value='2'/>
      <enumerator name='GALVAN_NUMBER_UNSIGNED' value='3'/>
      <enumerator name='GALVAN_NUMBER_FLOAT' value='4'/>
    </enum-decl>
    <class-decl name='galvan_format_info_t' size-in-bits='384' is-struct='yes' visibility='default' id='60dc14cc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='format' type-id='a263d7c2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='channels' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='stored' type-id='35bbf031' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='stored_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='kind' type-id='d6595041' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_depth' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_format_info_t' type-id='60dc14cc' id='8b061491'/>
    <typedef-decl name='galvan_number_kind_t' type-id='30946765' id='d6595041'/>
    <qualified-type-def type-id='8b061491' const='yes' id='8d88dd81'/>
    <pointer-type-def type-id='8d88dd81' size-in-bits='64' id='7974f431'/>
    <pointer-type-def type-id='a263d7c2' size-in-bits='64' id='c215cc6d'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95e'/>
    <function-decl name='galvan_format_at' mangled-name='galvan_format_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_format_at@@GALVAN_0.2'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='7974f431'/>
    </function-decl>
    <function-decl name='galvan_format_info' mangled-name='galvan_format_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_format_info@@GALVAN_0.2'>
      <parameter type-id='a263d7c2' name='format'/>
      <return type-id='7974f431'/>
    </function-decl>
    <function-decl name='galvan_format_find' mangled-name='galvan_format_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_format_find@@GALVAN_0.2'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='c215cc6d' name='out_format'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_format_choose' mangled-name='galvan_format_choose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_format_choose@@GALVAN_0.2'>
      <parameter type-id='35bbf031' name='stored'/>
      <parameter type-id='8f92235e' name='count'/>
      <parameter type-id='d6595041' name='kind'/>
      <return type-id='a263d7c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='parameters.c' language='LANG_C11'>
    <function-decl name='galvan_space_attribute' mangled-name='galvan_space_attribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_space_attribute@@GALVAN_0.2'>
      <parameter type-id='c7022def' name='space'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_texture_type_name' mangled-name='galvan_texture_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_type_name@@GALVAN_0.2'>
      <parameter type-id='335fc22d' name='type'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='scalar.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <class-decl name='galvan_scalar_info_t' size-in-bits='256' is-struct='yes' visibility='default' id='9df88e91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='array_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kind' type-id='d6595041' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='digits' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_scalar_info_t' type-id='9df88e91' id='6f83be58'/>
    <qualified-type-def type-id='6f83be58' const='yes' id='38ba1148'/>
    <pointer-type-def type-id='38ba1148' size-in-bits='64' id='aee95d46'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d95f'/>
    <function-decl name='galvan_scalar_info' mangled-name='galvan_scalar_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_scalar_info@@GALVAN_0.2'>
      <parameter type-id='35bbf031' name='scalar'/>
      <return type-id='aee95d46'/>
    </function-decl>
    <function-decl name='galvan_scalar_name' mangled-name='galvan_scalar_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_scalar_name@@GALVAN_0.1'>
      <parameter type-id='35bbf031' name='scalar'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_scalar_size' mangled-name='galvan_scalar_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_scalar_size@@GALVAN_0.1'>
      <parameter type-id='35bbf031' name='scalar'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='galvan_scalar_load' mangled-name='galvan_scalar_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_scalar_load@@GALVAN_0.1'>
      <parameter type-id='35bbf031' name='scalar'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='galvan_scalar_store' mangled-name='galvan_scalar_store' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_scalar_store@@GALVAN_0.1'>
      <parameter type-id='35bbf031' name='scalar'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='versions.c' language='LANG_C11'>
    <pointer-type-def type-id='7b456288' size-in-bits='64' id='700a02e5'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d960'/>
    <function-decl name='galvan_std_find' mangled-name='galvan_std_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_std_find@@GALVAN_0.2'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='700a02e5' name='out_std'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='findings.c' language='LANG_C11'>
    <enum-decl name='galvan_finding_kind_t' id='d960ca51'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_FINDING_OUT_OF_BOUNDS_WRITE' value='0'/>
      <enumerator name='GALVAN_FINDING_OUT_OF_BOUNDS_READ' value='1'/>
      <enumerator name='GALVAN_FINDING_DATA_RACE' value='2'/>
      <enumerator name='GALVAN_FINDING_UNINITIALIZED' value='3'/>
      <enumerator name='GALVAN_FINDING_DIVERGENT' value='4'/>
      <enumerator name='GALVAN_FINDING_MISALIGNED' value='5'/>
      <enumerator name='GALVAN_FINDING_READ_ONLY' value='6'/>
      <enumerator name='GALVAN_FINDING_CONST_WRITE' value='7'/>
      <enumerator name='GALVAN_FINDING_NON_PORTABLE' value='8'/>
      <enumerator name='GALVAN_FINDING_OVERFLOW' value='9'/>
      <enumerator name='GALVAN_FINDING_WRAP' value='10'/>
      <enumerator name='GALVAN_FINDING_PROFILE' value='11'/>
      <enumerator name='GALVAN_FINDING_TEXTURE_TYPE' value='12'/>
    </enum-decl>
    <enum-decl name='galvan_finding_level_t' id='71181d65'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_LEVEL_OFF' value='0'/>
      <enumerator name='GALVAN_LEVEL_WARNING' value='1'/>
      <enumerator name='GALVAN_LEVEL_ERROR' value='2'/>
    </enum-decl>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='galvan_finding_site_t' size-in-bits='448' is-struct='yes' visibility='default' id='44050c4f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='action' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='line' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='column' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='source' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='thread' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='threadgroup' type-id='12c63f10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_finding_t' size-in-bits='576' is-struct='yes' visibility='default' id='f503eb61'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='ee063b4d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='level' type-id='5e76b051' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='parameter' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='offset' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='site' type-id='97d7b2b2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='other' type-id='97d7b2b2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='galvan_finding_kind_t' type-id='d960ca51' id='ee063b4d'/>
    <typedef-decl name='galvan_finding_level_t' type-id='71181d65' id='5e76b051'/>
    <typedef-decl name='galvan_finding_site_t' type-id='44050c4f' id='4fadaf5c'/>
    <typedef-decl name='galvan_finding_t' type-id='f503eb61' id='3fab14f0'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <qualified-type-def type-id='4fadaf5c' const='yes' id='f98879ec'/>
    <pointer-type-def type-id='f98879ec' size-in-bits='64' id='97d7b2b2'/>
    <qualified-type-def type-id='3fab14f0' const='yes' id='1e0e9400'/>
    <pointer-type-def type-id='1e0e9400' size-in-bits='64' id='7af33e1e'/>
    <qualified-type-def type-id='52d5d65b' const='yes' id='2107d56b'/>
    <pointer-type-def type-id='2107d56b' size-in-bits='64' id='4054b553'/>
    <function-decl name='galvan_finding_kind_name' mangled-name='galvan_finding_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_finding_kind_name@@GALVAN_0.1'>
      <parameter type-id='ee063b4d' name='kind'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_findings_retain' mangled-name='galvan_findings_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_findings_retain@@GALVAN_0.1'>
      <parameter type-id='27e4814e' name='findings'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_findings_release' mangled-name='galvan_findings_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_findings_release@@GALVAN_0.1'>
      <parameter type-id='27e4814e' name='findings'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_findings_count' mangled-name='galvan_findings_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_findings_count@@GALVAN_0.1'>
      <parameter type-id='4054b553' name='findings'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='galvan_findings_at' mangled-name='galvan_findings_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_findings_at@@GALVAN_0.1'>
      <parameter type-id='4054b553' name='findings'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='7af33e1e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sarif.c' language='LANG_C11'>
    <qualified-type-def type-id='27e4814e' const='yes' id='29574541'/>
    <pointer-type-def type-id='29574541' size-in-bits='64' id='7f624771'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d961'/>
    <class-decl name='galvan_findings_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='27f6fc09'/>
    <function-decl name='galvan_findings_write_sarif' mangled-name='galvan_findings_write_sarif' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_findings_write_sarif@@GALVAN_0.1'>
      <parameter type-id='7f624771' name='lists'/>
      <parameter type-id='b59d7dce' name='list_count'/>
      <parameter type-id='099619e5' name='out_json'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='command_buffer.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='320' id='36c46961'>
      <subrange length='40' type-id='f0981eeb' id='8f80b239'/>
    </array-type-def>
    <type-decl name='int' size-in-bits='32' id='95e97e5f'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <class-decl name='__pthread_internal_list' size-in-bits='128' is-struct='yes' visibility='default' id='0e01899c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__prev' type-id='4d98cd5a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__next' type-id='4d98cd5a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__pthread_mutex_s' size-in-bits='320' is-struct='yes' visibility='default' id='4c734837'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__lock' type-id='95e97e5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='__count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__owner' type-id='95e97e5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='__nusers' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='__kind' type-id='95e97e5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='__spins' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='176'>
        <var-decl name='__elision' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='__list' type-id='518fb49c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_argument_t' size-in-bits='576' is-struct='yes' visibility='default' id='e5141c21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='bd88603b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='index' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='range' type-id='c66052e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='bytes' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='access' type-id='6cafb467' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='scalar' type-id='35bbf031' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_buffer_t' size-in-bits='768' is-struct='yes' visibility='default' id='9c05d9ac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='memory' type-id='316607c7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='origin' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='is_read_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='is_foreign' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='block' type-id='649ae321' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='is_being_freed' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_command_buffer_t' size-in-bits='51520' is-struct='yes' visibility='default' id='eb59a9ea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arena' type-id='1bae0b22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='list' type-id='b9e88753' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='last' type-id='2d955181' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='has_slots' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='has_resource_slots' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='rules' type-id='67f120db' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='checks' type-id='f5a86e84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='overlap' type-id='45d4f24a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='50944'>
        <var-decl name='mutex' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='51328'>
        <var-decl name='serial_list' type-id='b9e88753' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='51456'>
        <var-decl name='checked_free_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_dispatch_t' size-in-bits='1088' is-struct='yes' visibility='default' id='4261a3cc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel' type-id='bd73c1cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arguments' type-id='66820b5c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='argument_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='grid' type-id='24ade0d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='group_size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='uses' type-id='91c0a3f4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='use_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='texture_uses' type-id='d9245fa0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='texture_use_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='is_concurrent' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_grid_t' size-in-bits='384' is-struct='yes' visibility='default' id='49a3784e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='33ddfa16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='counts' type-id='c66052e4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_range_t' size-in-bits='256' is-struct='yes' visibility='default' id='592fe85d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='buffer' type-id='eee530da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='slot' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_texture_t' size-in-bits='2944' is-struct='yes' visibility='default' id='00e41633'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='base' type-id='444667e9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='format' type-id='7974f431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='parent' type-id='a5e2e263' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='has_state' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='range' type-id='c66052e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='layout' type-id='dc36503f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_texture_use_t' size-in-bits='128' is-struct='yes' visibility='default' id='5bebbdcf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='texture' type-id='a5e2e263' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='access' type-id='6cafb467' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_use_t' size-in-bits='320' is-struct='yes' visibility='default' id='dd93d80b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='range' type-id='c66052e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='access' type-id='6cafb467' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_command_list_t' size-in-bits='128' is-struct='yes' visibility='default' id='75b6ef7c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='first' type-id='2d955181' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lowered' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_rule_t' size-in-bits='256' is-struct='yes' visibility='default' id='1ccd7c90'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='67f120dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='check' type-id='7cd9a813' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='index' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__pthread_list_t' type-id='0e01899c' id='518fb49c'/>
    <typedef-decl name='galvan_argument_t' type-id='e5141c21' id='9348640e'/>
    <typedef-decl name='galvan_buffer_t' type-id='9c05d9ac' id='334216ff'/>
    <typedef-decl name='galvan_command_buffer_t' type-id='eb59a9ea' id='2a6da03d'/>
    <typedef-decl name='galvan_dispatch_t' type-id='4261a3cc' id='a34a82bf'/>
    <typedef-decl name='galvan_grid_t' type-id='49a3784e' id='24ade0d9'/>
    <typedef-decl name='galvan_kernel_t' type-id='e4228407' id='0ec49290'/>
    <typedef-decl name='galvan_range_t' type-id='592fe85d' id='c66052e4'/>
    <typedef-decl name='galvan_texture_t' type-id='00e41633' id='b0eb2e36'/>
    <typedef-decl name='galvan_texture_use_t' type-id='5bebbdcf' id='ae61eafa'/>
    <typedef-decl name='galvan_use_t' type-id='dd93d80b' id='fe267b46'/>
    <typedef-decl name='gv_arena_t' type-id='d86b7613' id='1bae0b22'/>
    <typedef-decl name='gv_block_t' type-id='0da06069' id='53348418'/>
    <typedef-decl name='gv_checks_t' type-id='f7c0f997' id='f5a86e84'/>
    <typedef-decl name='gv_command_list_t' type-id='75b6ef7c' id='b9e88753'/>
    <typedef-decl name='gv_command_t' type-id='e64c6839' id='2a11079c'/>
    <typedef-decl name='gv_overlap_t' type-id='f074b5f3' id='45d4f24a'/>
    <typedef-decl name='gv_rule_fn_t' type-id='8add1c9c' id='8e4cff9e'/>
    <typedef-decl name='gv_rule_t' type-id='1ccd7c90' id='47e6f083'/>
    <typedef-decl name='gv_texture_layout_t' type-id='40fac418' id='dc36503f'/>
    <typedef-decl name='pthread_mutex_t' type-id='70681f9b' id='7a6844eb'/>
    <union-decl name='pthread_mutex_t' size-in-bits='320' naming-typedef-id='7a6844eb' visibility='default' id='70681f9b'>
      <data-member access='public'>
        <var-decl name='__data' type-id='4c734837' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__size' type-id='36c46961' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__align' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </union-decl>
    <pointer-type-def type-id='0e01899c' size-in-bits='64' id='4d98cd5a'/>
    <qualified-type-def type-id='9348640e' const='yes' id='93d1509e'/>
    <pointer-type-def type-id='93d1509e' size-in-bits='64' id='66820b5c'/>
    <qualified-type-def type-id='2a6da03d' const='yes' id='8df1b9cd'/>
    <pointer-type-def type-id='8df1b9cd' size-in-bits='64' id='5a87a6a5'/>
    <qualified-type-def type-id='a34a82bf' const='yes' id='c339234f'/>
    <pointer-type-def type-id='c339234f' size-in-bits='64' id='b7f2b7ff'/>
    <qualified-type-def type-id='c66052e4' const='yes' id='9c7334d4'/>
    <pointer-type-def type-id='9c7334d4' size-in-bits='64' id='475c6bda'/>
    <qualified-type-def type-id='ae61eafa' const='yes' id='87ec65ca'/>
    <pointer-type-def type-id='87ec65ca' size-in-bits='64' id='d9245fa0'/>
    <qualified-type-def type-id='fe267b46' const='yes' id='d7e01496'/>
    <pointer-type-def type-id='d7e01496' size-in-bits='64' id='91c0a3f4'/>
    <qualified-type-def type-id='1ccd7c90' const='yes' id='582d10b3'/>
    <qualified-type-def type-id='47e6f083' const='yes' id='582d10b4'/>
    <pointer-type-def type-id='582d10b3' size-in-bits='64' id='67f120dc'/>
    <pointer-type-def type-id='582d10b4' size-in-bits='64' id='67f120db'/>
    <pointer-type-def type-id='334216ff' size-in-bits='64' id='eee530da'/>
    <pointer-type-def type-id='2a6da03d' size-in-bits='64' id='061e6bb8'/>
    <pointer-type-def type-id='061e6bb8' size-in-bits='64' id='33e356d6'/>
    <pointer-type-def type-id='0ec49290' size-in-bits='64' id='bd73c1cf'/>
    <pointer-type-def type-id='b0eb2e36' size-in-bits='64' id='a5e2e263'/>
    <pointer-type-def type-id='53348418' size-in-bits='64' id='649ae321'/>
    <pointer-type-def type-id='2a11079c' size-in-bits='64' id='2d955181'/>
    <pointer-type-def type-id='8e4cff9e' size-in-bits='64' id='7cd9a813'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d962'/>
    <class-decl name='galvan_kernel_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='e4228407'/>
    <class-decl name='gv_arena_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='d86b7613'/>
    <class-decl name='gv_checks_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7c0f997'/>
    <class-decl name='gv_command_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='e64c6839'/>
    <class-decl name='gv_overlap_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='f074b5f3'/>
    <class-decl name='gv_block_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='0da06069'/>
    <function-decl name='galvan_command_buffer_create' mangled-name='galvan_command_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_create@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='33e356d6' name='out_commands'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_retain' mangled-name='galvan_command_buffer_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_retain@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_release' mangled-name='galvan_command_buffer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_release@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_device' mangled-name='galvan_command_buffer_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_device@@GALVAN_0.1'>
      <parameter type-id='5a87a6a5' name='commands'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_count' mangled-name='galvan_command_buffer_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_count@@GALVAN_0.1'>
      <parameter type-id='5a87a6a5' name='commands'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_dispatch' mangled-name='galvan_command_buffer_dispatch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_dispatch@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='b7f2b7ff' name='dispatch'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_fill' mangled-name='galvan_command_buffer_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_fill@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='c66052e4' name='target'/>
      <parameter type-id='eaa32e2f' name='pattern'/>
      <parameter type-id='b59d7dce' name='pattern_size'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_copy' mangled-name='galvan_command_buffer_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_copy@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='c66052e4' name='source'/>
      <parameter type-id='c66052e4' name='target'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_update' mangled-name='galvan_command_buffer_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_update@@GALVAN_0.1'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='c66052e4' name='target'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <class-decl name='gv_texture_layout_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='40fac418'/>
    <function-type size-in-bits='64' id='8add1c9c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='475c6bda'/>
      <return type-id='3f56c0ff'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='texels.c' language='LANG_C11'>
    <class-decl name='galvan_region_t' size-in-bits='320' is-struct='yes' visibility='default' id='55a5618a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='texture' type-id='a5e2e263' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='level' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='origin' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='12c63f10' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_region_t' type-id='55a5618a' id='9063f86d'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d963'/>
    <function-decl name='galvan_command_buffer_copy_to_texture' mangled-name='galvan_command_buffer_copy_to_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_copy_to_texture@@GALVAN_0.2'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='c66052e4' name='source'/>
      <parameter type-id='9c313c2d' name='row_pitch'/>
      <parameter type-id='9063f86d' name='target'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_copy_from_texture' mangled-name='galvan_command_buffer_copy_from_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_copy_from_texture@@GALVAN_0.2'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='9063f86d' name='source'/>
      <parameter type-id='c66052e4' name='target'/>
      <parameter type-id='9c313c2d' name='row_pitch'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_copy_texture' mangled-name='galvan_command_buffer_copy_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_copy_texture@@GALVAN_0.2'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='9063f86d' name='source'/>
      <parameter type-id='9063f86d' name='target'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_command_buffer_generate_mipmaps' mangled-name='galvan_command_buffer_generate_mipmaps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_command_buffer_generate_mipmaps@@GALVAN_0.2'>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='a5e2e263' name='texture'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='describe.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d964'/>
    <function-decl name='galvan_device_info_describe' mangled-name='galvan_device_info_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_info_describe@@GALVAN_0.1'>
      <parameter type-id='825e5310' name='info'/>
      <parameter type-id='099619e5' name='out_text'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='device.c' language='LANG_C11'>
    <qualified-type-def type-id='040faf97' const='yes' id='9652d1a7'/>
    <pointer-type-def type-id='9652d1a7' size-in-bits='64' id='315fe0f7'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d965'/>
    <function-decl name='galvan_device_retain' mangled-name='galvan_device_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_retain@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_device_release' mangled-name='galvan_device_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_release@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_device_info' mangled-name='galvan_device_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_info@@GALVAN_0.1'>
      <parameter type-id='315fe0f7' name='device'/>
      <return type-id='825e5310'/>
    </function-decl>
    <function-decl name='galvan_device_driver' mangled-name='galvan_device_driver' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_driver@@GALVAN_0.1'>
      <parameter type-id='315fe0f7' name='device'/>
      <return type-id='ec625b5e'/>
    </function-decl>
    <function-decl name='galvan_device_queue' mangled-name='galvan_device_queue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_queue@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <return type-id='86f98547'/>
    </function-decl>
    <function-decl name='galvan_device_native' mangled-name='galvan_device_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_native@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='driver.c' language='LANG_C11'>
    <class-decl name='galvan_driver_options_t' size-in-bits='320' is-struct='yes' visibility='default' id='2a291e99'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='identifier' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameters' type-id='dfb7d9f7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_driver_t' size-in-bits='20032' is-struct='yes' visibility='default' id='e6b88808'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='e02eb865' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='identifier' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='defaults' type-id='129013c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19200'>
        <var-decl name='mutex' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19520'>
        <var-decl name='arena' type-id='1bae0b22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19840'>
        <var-decl name='is_enumerated' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19904'>
        <var-decl name='infos' type-id='42666ec7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='19968'>
        <var-decl name='info_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_driver_options_t' type-id='2a291e99' id='4864cba2'/>
    <typedef-decl name='gv_settings_t' type-id='fef67d73' id='129013c8'/>
    <pointer-type-def type-id='825e5310' size-in-bits='64' id='747d044e'/>
    <qualified-type-def type-id='4864cba2' const='yes' id='40becb72'/>
    <pointer-type-def type-id='40becb72' size-in-bits='64' id='445a1b88'/>
    <qualified-type-def type-id='12f6965f' const='yes' id='31eb42ef'/>
    <pointer-type-def type-id='31eb42ef' size-in-bits='64' id='5a5a1c1f'/>
    <pointer-type-def type-id='6c24554a' size-in-bits='64' id='42666ec7'/>
    <pointer-type-def type-id='ec625b5e' size-in-bits='64' id='92d5f79c'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d966'/>
    <class-decl name='gv_settings_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='fef67d73'/>
    <function-decl name='galvan_driver_create' mangled-name='galvan_driver_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_create@@GALVAN_0.1'>
      <parameter type-id='12e48a0d' name='backend'/>
      <parameter type-id='445a1b88' name='options'/>
      <parameter type-id='92d5f79c' name='out_driver'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_driver_retain' mangled-name='galvan_driver_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_retain@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_driver_release' mangled-name='galvan_driver_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_release@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_driver_identifier' mangled-name='galvan_driver_identifier' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_identifier@@GALVAN_0.1'>
      <parameter type-id='5a5a1c1f' name='driver'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_driver_device_count' mangled-name='galvan_driver_device_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_device_count@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='78c01427' name='out_count'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_driver_device_info' mangled-name='galvan_driver_device_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_device_info@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='b59d7dce' name='ordinal'/>
      <parameter type-id='747d044e' name='out_info'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='ahead_of_time.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='384' id='36d7f119'>
      <subrange length='48' type-id='f0981eeb' id='8f6d2a81'/>
    </array-type-def>
    <type-decl name='long long int' size-in-bits='64' id='95e97e61'/>
    <class-decl name='__pthread_cond_s' size-in-bits='384' is-struct='yes' visibility='default' id='c987b47c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__wseq' type-id='f3b40860' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__g1_start' type-id='f3b40860' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='__g_refs' type-id='0d532ec1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='__g_size' type-id='0d532ec1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='__g1_orig_size' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='__wrefs' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='__g_signals' type-id='0d532ec1' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_compile_options_t' size-in-bits='384' is-struct='yes' visibility='default' id='e9ac49c8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='driver' type-id='ec625b5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arch' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='constants' type-id='bfa68111' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='placeholders' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_constant_t' size-in-bits='128' is-struct='yes' visibility='default' id='4ae426ea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_library_t' size-in-bits='2688' is-struct='yes' visibility='default' id='c60d3eef'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='profile' type-id='81e6990d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='arena' type-id='1bae0b22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='warnings' type-id='b5359966' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='bundle' type-id='b3c1b435' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='units' type-id='030225a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='unit_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='entries' type-id='b3bb6e86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='entry_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='entries_by_name' type-id='4a2df033' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='constants' type-id='98eb0404' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='mutex' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='kernel_built' type-id='62fab762' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='kernels' type-id='4a2df033' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='specializations' type-id='4a2df033' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_entry_t' size-in-bits='192' is-struct='yes' visibility='default' id='26f7afd0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='info' type-id='9c98069b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='unit' type-id='46ef763b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_parsed' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__low' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='__high' type-id='f0981eec' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__atomic_wide_counter' type-id='613ce450' id='f3b40860'/>
    <typedef-decl name='galvan_binary_t' type-id='41d3e963' id='f0df9318'/>
    <typedef-decl name='galvan_compile_options_t' type-id='e9ac49c8' id='4a68b021'/>
    <typedef-decl name='galvan_constant_t' type-id='4ae426ea' id='fef5e7d1'/>
    <typedef-decl name='galvan_library_t' type-id='c60d3eef' id='e4ff7da6'/>
    <typedef-decl name='gv_bundle_t' type-id='d77f178e' id='b3c1b435'/>
    <typedef-decl name='gv_entry_t' type-id='26f7afd0' id='d0ea112d'/>
    <typedef-decl name='gv_map_t' type-id='e81a10da' id='4a2df033'/>
    <typedef-decl name='gv_text_t' type-id='4f036525' id='b5359966'/>
    <typedef-decl name='gv_unit_t' type-id='277fb114' id='a911e863'/>
    <typedef-decl name='pthread_cond_t' type-id='cbb12c12' id='62fab762'/>
    <union-decl name='__atomic_wide_counter' size-in-bits='64' naming-typedef-id='f3b40860' visibility='default' id='613ce450'>
      <data-member access='public'>
        <var-decl name='__value64' type-id='f0981eed' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__value32' type-id='e7f43f72' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='pthread_cond_t' size-in-bits='384' naming-typedef-id='62fab762' visibility='default' id='cbb12c12'>
      <data-member access='public'>
        <var-decl name='__data' type-id='c987b47c' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__size' type-id='36d7f119' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__align' type-id='95e97e61' visibility='default'/>
      </data-member>
    </union-decl>
    <array-type-def dimensions='1' type-id='f0981eec' size-in-bits='64' id='0d532ec1'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <type-decl name='unsigned long long int' size-in-bits='64' id='f0981eed'/>
    <qualified-type-def type-id='f0df9318' const='yes' id='93888648'/>
    <pointer-type-def type-id='93888648' size-in-bits='64' id='a1eb8c46'/>
    <qualified-type-def type-id='4a68b021' const='yes' id='ea1b6591'/>
    <pointer-type-def type-id='ea1b6591' size-in-bits='64' id='44212561'/>
    <pointer-type-def type-id='49cc7e46' size-in-bits='64' id='98eb0404'/>
    <qualified-type-def type-id='fef5e7d1' const='yes' id='6f74a961'/>
    <pointer-type-def type-id='6f74a961' size-in-bits='64' id='bfa68111'/>
    <qualified-type-def type-id='a911e863' const='yes' id='d1584193'/>
    <pointer-type-def type-id='d1584193' size-in-bits='64' id='46ef763b'/>
    <pointer-type-def type-id='f0df9318' size-in-bits='64' id='08377843'/>
    <qualified-type-def type-id='08377843' const='yes' id='e2e132d8'/>
    <pointer-type-def type-id='e2e132d8' size-in-bits='64' id='1a8332f6'/>
    <pointer-type-def type-id='08377843' size-in-bits='64' id='58528d4b'/>
    <pointer-type-def type-id='e4ff7da6' size-in-bits='64' id='3b3cca27'/>
    <qualified-type-def type-id='3b3cca27' const='yes' id='09457314'/>
    <pointer-type-def type-id='09457314' size-in-bits='64' id='d6546a9a'/>
    <pointer-type-def type-id='d0ea112d' size-in-bits='64' id='b3bb6e86'/>
    <pointer-type-def type-id='a911e863' size-in-bits='64' id='030225a2'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d967'/>
    <class-decl name='gv_map_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='e81a10da'/>
    <class-decl name='gv_text_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4f036525'/>
    <class-decl name='gv_unit_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='277fb114'/>
    <class-decl name='gv_bundle_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='d77f178e'/>
    <class-decl name='galvan_binary_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='41d3e963'/>
    <function-decl name='galvan_library_translate' mangled-name='galvan_library_translate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_translate@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='44212561' name='options'/>
      <parameter type-id='099619e5' name='out_text'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_compile' mangled-name='galvan_library_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_compile@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='44212561' name='options'/>
      <parameter type-id='58528d4b' name='out_binary'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_binary_retain' mangled-name='galvan_binary_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_binary_retain@@GALVAN_0.1'>
      <parameter type-id='08377843' name='binary'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_binary_release' mangled-name='galvan_binary_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_binary_release@@GALVAN_0.1'>
      <parameter type-id='08377843' name='binary'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_binary_info' mangled-name='galvan_binary_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_binary_info@@GALVAN_0.1'>
      <parameter type-id='a1eb8c46' name='binary'/>
      <return type-id='9c98069b'/>
    </function-decl>
    <function-decl name='galvan_bundle_write' mangled-name='galvan_bundle_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_bundle_write@@GALVAN_0.1'>
      <parameter type-id='d6546a9a' name='libraries'/>
      <parameter type-id='b59d7dce' name='library_count'/>
      <parameter type-id='1a8332f6' name='binaries'/>
      <parameter type-id='b59d7dce' name='binary_count'/>
      <parameter type-id='099619e5' name='out_bundle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='check.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d968'/>
    <class-decl name='galvan_findings_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='27f6fc0a'/>
    <function-decl name='galvan_library_check' mangled-name='galvan_library_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_check@@GALVAN_0.2'>
      <parameter type-id='3b3cca27' name='library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_find_faults' mangled-name='galvan_library_find_faults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_find_faults@@GALVAN_0.2'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='30b7b06c' name='out_findings'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='index.c' language='LANG_C11'>
    <qualified-type-def type-id='e4ff7da6' const='yes' id='946b9816'/>
    <pointer-type-def type-id='946b9816' size-in-bits='64' id='e160a674'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d969'/>
    <function-decl name='galvan_library_warnings' mangled-name='galvan_library_warnings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_warnings@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='galvan_library_entry_count' mangled-name='galvan_library_entry_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_entry_count@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='galvan_library_entry_at' mangled-name='galvan_library_entry_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_entry_at@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='9c98069b'/>
    </function-decl>
    <function-decl name='galvan_library_constant_at' mangled-name='galvan_library_constant_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_constant_at@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='49cc7e46'/>
    </function-decl>
    <function-decl name='galvan_library_find_entry' mangled-name='galvan_library_find_entry' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_find_entry@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='78c01427' name='out_index'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='kernel.c' language='LANG_C11'>
    <class-decl name='galvan_kernel_options_t' size-in-bits='192' is-struct='yes' visibility='default' id='1ca6e39a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='constants' type-id='bfa68111' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_kernel_options_t' type-id='1ca6e39a' id='6d76ae91'/>
    <qualified-type-def type-id='6d76ae91' const='yes' id='174ea1e1'/>
    <pointer-type-def type-id='174ea1e1' size-in-bits='64' id='7bc8b291'/>
    <qualified-type-def type-id='0ec49290' const='yes' id='7f4a3de0'/>
    <pointer-type-def type-id='7f4a3de0' size-in-bits='64' id='2bdf44fe'/>
    <pointer-type-def type-id='bd73c1cf' size-in-bits='64' id='223a3b7f'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96a'/>
    <class-decl name='gv_pool_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='1ce413c1'/>
    <function-decl name='galvan_kernel_create_at' mangled-name='galvan_kernel_create_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_create_at@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7bc8b291' name='options'/>
      <parameter type-id='223a3b7f' name='out_kernel'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_kernel_create' mangled-name='galvan_kernel_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_create@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='7bc8b291' name='options'/>
      <parameter type-id='223a3b7f' name='out_kernel'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_kernel_import' mangled-name='galvan_kernel_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_import@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='c15d929e' name='native'/>
      <parameter type-id='223a3b7f' name='out_kernel'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_kernel_retain' mangled-name='galvan_kernel_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_retain@@GALVAN_0.1'>
      <parameter type-id='bd73c1cf' name='kernel'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_kernel_release' mangled-name='galvan_kernel_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_release@@GALVAN_0.1'>
      <parameter type-id='bd73c1cf' name='kernel'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_kernel_device' mangled-name='galvan_kernel_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_device@@GALVAN_0.1'>
      <parameter type-id='2bdf44fe' name='kernel'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_kernel_info' mangled-name='galvan_kernel_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_info@@GALVAN_0.1'>
      <parameter type-id='2bdf44fe' name='kernel'/>
      <return type-id='9c98069b'/>
    </function-decl>
    <function-decl name='galvan_kernel_native' mangled-name='galvan_kernel_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_kernel_native@@GALVAN_0.1'>
      <parameter type-id='bd73c1cf' name='kernel'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='library.c' language='LANG_C11'>
    <class-decl name='galvan_executable_entry_t' size-in-bits='512' is-struct='yes' visibility='default' id='d1d16f29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='source' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='group_size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='binding_counts' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='set_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='push_constant_slot' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_header_t' size-in-bits='128' is-struct='yes' visibility='default' id='c6343d47'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_library_options_t' size-in-bits='896' is-struct='yes' visibility='default' id='71a44772'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='include_directories' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='include_directory_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='defines' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='define_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='headers' type-id='2237783e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='header_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='math' type-id='08f3b97b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='profile' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='debug' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='on_include' type-id='8102f025' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='on_include_user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='std' type-id='7b456288' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_executable_entry_t' type-id='d1d16f29' id='ff66d0a2'/>
    <typedef-decl name='galvan_header_t' type-id='c6343d47' id='77dfc050'/>
    <typedef-decl name='galvan_library_options_t' type-id='71a44772' id='f7a697e3'/>
    <qualified-type-def type-id='ff66d0a2' const='yes' id='7f85d5b2'/>
    <pointer-type-def type-id='7f85d5b2' size-in-bits='64' id='57af3e48'/>
    <qualified-type-def type-id='57af3e48' const='yes' id='5abcca9b'/>
    <pointer-type-def type-id='5abcca9b' size-in-bits='64' id='883314a3'/>
    <qualified-type-def type-id='77dfc050' const='yes' id='8f4e45a0'/>
    <pointer-type-def type-id='8f4e45a0' size-in-bits='64' id='2237783e'/>
    <qualified-type-def type-id='f7a697e3' const='yes' id='793a2493'/>
    <pointer-type-def type-id='793a2493' size-in-bits='64' id='8f87cf3b'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <pointer-type-def type-id='3b3cca27' size-in-bits='64' id='4db21277'/>
    <pointer-type-def type-id='fda39aa9' size-in-bits='64' id='8102f025'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96b'/>
    <function-decl name='galvan_library_create' mangled-name='galvan_library_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_create@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='eaa32e2f' name='source'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='8f87cf3b' name='options'/>
      <parameter type-id='4db21277' name='out_library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_load' mangled-name='galvan_library_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_load@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='8f87cf3b' name='options'/>
      <parameter type-id='4db21277' name='out_library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_create_executable' mangled-name='galvan_library_create_executable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_create_executable@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='883314a3' name='entries'/>
      <parameter type-id='b59d7dce' name='entry_count'/>
      <parameter type-id='8f87cf3b' name='options'/>
      <parameter type-id='4db21277' name='out_library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_import' mangled-name='galvan_library_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_import@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='c15d929e' name='native'/>
      <parameter type-id='4db21277' name='out_library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_library_retain' mangled-name='galvan_library_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_retain@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_library_release' mangled-name='galvan_library_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_release@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_library_device' mangled-name='galvan_library_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_device@@GALVAN_0.1'>
      <parameter type-id='e160a674' name='library'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_library_native' mangled-name='galvan_library_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_native@@GALVAN_0.1'>
      <parameter type-id='3b3cca27' name='library'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-type size-in-bits='64' id='fda39aa9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='link.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96c'/>
    <function-decl name='galvan_library_link' mangled-name='galvan_library_link' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_library_link@@GALVAN_0.2'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='d6546a9a' name='libraries'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='4db21277' name='out_library'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='buffer.c' language='LANG_C11'>
    <class-decl name='galvan_buffer_options_t' size-in-bits='384' is-struct='yes' visibility='default' id='cf8047b5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='storage' type-id='08ba3b2c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='contents' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='read_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_memory_statistics_t' size-in-bits='448' is-struct='yes' visibility='default' id='933929bf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='used_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cached_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peak_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='budget_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='allocation_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reuse_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_buffer_options_t' type-id='cf8047b5' id='caa46702'/>
    <typedef-decl name='galvan_memory_statistics_t' type-id='933929bf' id='0ae0bb02'/>
    <qualified-type-def type-id='caa46702' const='yes' id='b21a1472'/>
    <pointer-type-def type-id='b21a1472' size-in-bits='64' id='b70e0688'/>
    <qualified-type-def type-id='334216ff' const='yes' id='a22a6bef'/>
    <pointer-type-def type-id='a22a6bef' size-in-bits='64' id='0dc7a71f'/>
    <pointer-type-def type-id='eee530da' size-in-bits='64' id='02cc09d0'/>
    <pointer-type-def type-id='0ae0bb02' size-in-bits='64' id='fe9d3997'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96d'/>
    <function-decl name='galvan_buffer_create' mangled-name='galvan_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_create@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='9c313c2d' name='size'/>
      <parameter type-id='b70e0688' name='options'/>
      <parameter type-id='02cc09d0' name='out_buffer'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_wrap' mangled-name='galvan_buffer_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_wrap@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9c313c2d' name='size'/>
      <parameter type-id='b70e0688' name='options'/>
      <parameter type-id='02cc09d0' name='out_buffer'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_import' mangled-name='galvan_buffer_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_import@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='c15d929e' name='native'/>
      <parameter type-id='9c313c2d' name='size'/>
      <parameter type-id='b70e0688' name='options'/>
      <parameter type-id='02cc09d0' name='out_buffer'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_retain' mangled-name='galvan_buffer_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_retain@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_buffer_release' mangled-name='galvan_buffer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_release@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_buffer_device' mangled-name='galvan_buffer_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_device@@GALVAN_0.1'>
      <parameter type-id='0dc7a71f' name='buffer'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_buffer_size' mangled-name='galvan_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_size@@GALVAN_0.1'>
      <parameter type-id='0dc7a71f' name='buffer'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='galvan_buffer_contents' mangled-name='galvan_buffer_contents' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_contents@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='galvan_buffer_address' mangled-name='galvan_buffer_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_address@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='5d6479ae' name='out_address'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_native' mangled-name='galvan_buffer_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_native@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_device_memory_statistics' mangled-name='galvan_device_memory_statistics' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_memory_statistics@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='fe9d3997' name='statistics'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_device_trim' mangled-name='galvan_device_trim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_trim@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='open.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96e'/>
    <function-decl name='galvan_driver_open_path' mangled-name='galvan_driver_open_path' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_open_path@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_driver_open_ordinal' mangled-name='galvan_driver_open_ordinal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_open_ordinal@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='b59d7dce' name='ordinal'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_driver_open_id' mangled-name='galvan_driver_open_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_open_id@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='9c313c2d' name='id'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_driver_open_native' mangled-name='galvan_driver_open_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_driver_open_native@@GALVAN_0.1'>
      <parameter type-id='ec625b5e' name='driver'/>
      <parameter type-id='c15d929e' name='native'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='registry.c' language='LANG_C11'>
    <pointer-type-def type-id='cbe2c599' size-in-bits='64' id='a8fd38c9'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d96f'/>
    <function-decl name='galvan_registry_create' mangled-name='galvan_registry_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_create@@GALVAN_0.1'>
      <parameter type-id='a8fd38c9' name='out_registry'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_registry_retain' mangled-name='galvan_registry_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_retain@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_registry_release' mangled-name='galvan_registry_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_release@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_registry_add' mangled-name='galvan_registry_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_add@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <parameter type-id='ec625b5e' name='driver'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_registry_driver_at' mangled-name='galvan_registry_driver_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_driver_at@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='ec625b5e'/>
    </function-decl>
    <function-decl name='galvan_registry_open' mangled-name='galvan_registry_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_registry_open@@GALVAN_0.1'>
      <parameter type-id='cbe2c599' name='registry'/>
      <parameter type-id='80f4b756' name='uri'/>
      <parameter type-id='a9865670' name='options'/>
      <parameter type-id='52c3ec98' name='out_device'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='queue.c' language='LANG_C11'>
    <class-decl name='galvan_callback_t' size-in-bits='192' is-struct='yes' visibility='default' id='d6355a21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='call' type-id='203d4707' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_order_t' size-in-bits='320' is-struct='yes' visibility='default' id='b6e566b8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='waits' type-id='1e0468be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wait_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='signals' type-id='1e0468be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='signal_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_queue_options_t' size-in-bits='192' is-struct='yes' visibility='default' id='37270762'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='native' type-id='c15d929e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_queue_t' size-in-bits='3136' is-struct='yes' visibility='default' id='200b101f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='is_asynchronous' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='track' type-id='ec7e6096' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='in_device' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='first' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='last' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='unissued' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='spares' type-id='627317f0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='spare_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='offers' type-id='57fae3bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='ticket_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='issued_ticket' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='progress' type-id='4106cf5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='urgent_ticket' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='serial_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='ended_serial' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='busy_since_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='running' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='failure' type-id='3f56c0ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='is_issuing' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2056'>
        <var-decl name='is_awaiting' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2064'>
        <var-decl name='is_retiring' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2072'>
        <var-decl name='is_parked' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2080'>
        <var-decl name='awaits_callback' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='retirer' type-id='4051f5e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='issued' type-id='62fab762' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='worker' type-id='4051f5e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='sleeper' type-id='7fbddc81' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='has_worker' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3080'>
        <var-decl name='is_dormant' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3088'>
        <var-decl name='is_stopping' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_sampler_t' size-in-bits='768' is-struct='yes' visibility='default' id='c13ac880'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='base' type-id='318a600a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_submission_t' size-in-bits='1088' is-struct='yes' visibility='default' id='f4e176d6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='waits' type-id='1e0468be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wait_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='commands' type-id='061e6bb8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dispatch' type-id='b7f2b7ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bindings' type-id='475c6bda' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='binding_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='timings' type-id='9fd1cfbe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='callback' type-id='e308bd86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='signals' type-id='1e0468be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='signal_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='textures' type-id='da940d96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='texture_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='samplers' type-id='53f5a7f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='sampler_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_timepoint_t' size-in-bits='128' is-struct='yes' visibility='default' id='458f059d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='semaphore' type-id='68d08ae0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gv_track_t' size-in-bits='128' is-struct='yes' visibility='default' id='76ea94b7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='trace' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_callback_t' type-id='d6355a21' id='e308bd86'/>
    <typedef-decl name='galvan_order_t' type-id='b6e566b8' id='2b3bcbc9'/>
    <typedef-decl name='galvan_queue_options_t' type-id='37270762' id='f40b6713'/>
    <typedef-decl name='galvan_sampler_t' type-id='c13ac880' id='ded494cd'/>
    <typedef-decl name='galvan_semaphore_t' type-id='7bc68d22' id='4106cf5f'/>
    <typedef-decl name='galvan_submission_t' type-id='f4e176d6' id='33e784dd'/>
    <typedef-decl name='galvan_timepoint_t' type-id='458f059d' id='b8fe5b30'/>
    <typedef-decl name='gv_sleeper_t' type-id='a62b2fdc' id='7fbddc81'/>
    <typedef-decl name='gv_submission_t' type-id='cbf2f8a2' id='129a2291'/>
    <typedef-decl name='gv_track_t' type-id='76ea94b7' id='ec7e6096'/>
    <typedef-decl name='pthread_t' type-id='f0981eeb' id='4051f5e7'/>
    <qualified-type-def type-id='2b3bcbc9' const='yes' id='97e902d9'/>
    <pointer-type-def type-id='97e902d9' size-in-bits='64' id='16cfa489'/>
    <qualified-type-def type-id='f40b6713' const='yes' id='ade5d3c3'/>
    <pointer-type-def type-id='ade5d3c3' size-in-bits='64' id='a9cc97cb'/>
    <qualified-type-def type-id='82910a96' const='yes' id='bdcc30c6'/>
    <pointer-type-def type-id='bdcc30c6' size-in-bits='64' id='b4710384'/>
    <qualified-type-def type-id='33e784dd' const='yes' id='985f908d'/>
    <pointer-type-def type-id='985f908d' size-in-bits='64' id='8570b6e5'/>
    <qualified-type-def type-id='b8fe5b30' const='yes' id='8245e320'/>
    <pointer-type-def type-id='8245e320' size-in-bits='64' id='1e0468be'/>
    <pointer-type-def type-id='86f98547' size-in-bits='64' id='e7cd0a97'/>
    <pointer-type-def type-id='ded494cd' size-in-bits='64' id='8b2a6376'/>
    <qualified-type-def type-id='8b2a6376' const='yes' id='ff16d7e9'/>
    <pointer-type-def type-id='ff16d7e9' size-in-bits='64' id='53f5a7f9'/>
    <pointer-type-def type-id='4106cf5f' size-in-bits='64' id='68d08ae0'/>
    <qualified-type-def type-id='a5e2e263' const='yes' id='00a811f8'/>
    <pointer-type-def type-id='00a811f8' size-in-bits='64' id='da940d96'/>
    <pointer-type-def type-id='129a2291' size-in-bits='64' id='627317f0'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d970'/>
    <class-decl name='galvan_kernel_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='e4228408'/>
    <class-decl name='gv_submission_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='cbf2f8a2'/>
    <class-decl name='gv_sleeper_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='a62b2fdc'/>
    <class-decl name='galvan_semaphore_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='7bc68d22'/>
    <function-decl name='galvan_queue_create' mangled-name='galvan_queue_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_create@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='a9cc97cb' name='options'/>
      <parameter type-id='e7cd0a97' name='out_queue'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_queue_retain' mangled-name='galvan_queue_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_retain@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_queue_release' mangled-name='galvan_queue_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_release@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_queue_device' mangled-name='galvan_queue_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_device@@GALVAN_0.1'>
      <parameter type-id='b4710384' name='queue'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_queue_native' mangled-name='galvan_queue_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_native@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_queue_submit' mangled-name='galvan_queue_submit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_submit@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='8570b6e5' name='submission'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_queue_dispatch' mangled-name='galvan_queue_dispatch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_dispatch@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='b7f2b7ff' name='dispatch'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_queue_allocate' mangled-name='galvan_queue_allocate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_allocate@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='9c313c2d' name='size'/>
      <parameter type-id='16cfa489' name='order'/>
      <parameter type-id='02cc09d0' name='out_buffer'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_queue_free' mangled-name='galvan_queue_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_free@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='16cfa489' name='order'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='semaphore.c' language='LANG_C11'>
    <pointer-type-def type-id='68d08ae0' size-in-bits='64' id='ca4a7bfe'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d971'/>
    <function-decl name='galvan_semaphore_create' mangled-name='galvan_semaphore_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_create@@GALVAN_0.1'>
      <parameter type-id='9c313c2d' name='initial_value'/>
      <parameter type-id='ca4a7bfe' name='out_semaphore'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_semaphore_retain' mangled-name='galvan_semaphore_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_retain@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_semaphore_release' mangled-name='galvan_semaphore_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_release@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_semaphore_query' mangled-name='galvan_semaphore_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_query@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <parameter type-id='5d6479ae' name='out_value'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_semaphore_signal' mangled-name='galvan_semaphore_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_signal@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <parameter type-id='9c313c2d' name='value'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_semaphore_fail' mangled-name='galvan_semaphore_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_fail@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <parameter type-id='3f56c0ff' name='error'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_semaphore_wait' mangled-name='galvan_semaphore_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_wait@@GALVAN_0.1'>
      <parameter type-id='68d08ae0' name='semaphore'/>
      <parameter type-id='9c313c2d' name='value'/>
      <parameter type-id='9c313c2d' name='timeout_ns'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_semaphore_wait_all' mangled-name='galvan_semaphore_wait_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_wait_all@@GALVAN_0.1'>
      <parameter type-id='1e0468be' name='points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='9c313c2d' name='timeout_ns'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_semaphore_wait_any' mangled-name='galvan_semaphore_wait_any' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_semaphore_wait_any@@GALVAN_0.1'>
      <parameter type-id='1e0468be' name='points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='9c313c2d' name='timeout_ns'/>
      <parameter type-id='78c01427' name='out_index'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='settle.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d972'/>
    <function-decl name='galvan_queue_finish' mangled-name='galvan_queue_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_queue_finish@@GALVAN_0.1'>
      <parameter type-id='86f98547' name='queue'/>
      <parameter type-id='9c313c2d' name='timeout_ns'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_device_finish' mangled-name='galvan_device_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_device_finish@@GALVAN_0.2'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='9c313c2d' name='timeout_ns'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='texture_transfer.c' language='LANG_C11'>
    <class-decl name='galvan_texture_options_t' size-in-bits='704' is-struct='yes' visibility='default' id='189d891e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='335fc22d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='format' type-id='a263d7c2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='level_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='contents' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='range' type-id='c66052e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='row_pitch' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='read_only' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_texture_options_t' type-id='189d891e' id='dc656873'/>
    <qualified-type-def type-id='dc656873' const='yes' id='c746cba3'/>
    <pointer-type-def type-id='c746cba3' size-in-bits='64' id='3d7268ab'/>
    <pointer-type-def type-id='a5e2e263' size-in-bits='64' id='6d2a38eb'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d973'/>
    <function-decl name='galvan_texture_read' mangled-name='galvan_texture_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_read@@GALVAN_0.2'>
      <parameter type-id='9063f86d' name='region'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9c313c2d' name='row_pitch'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_texture_write' mangled-name='galvan_texture_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_write@@GALVAN_0.2'>
      <parameter type-id='9063f86d' name='region'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9c313c2d' name='row_pitch'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_texture_create' mangled-name='galvan_texture_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_create@@GALVAN_0.2'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='3d7268ab' name='options'/>
      <parameter type-id='6d2a38eb' name='out_texture'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='transfer.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d974'/>
    <function-decl name='galvan_buffer_wait' mangled-name='galvan_buffer_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_wait@@GALVAN_0.2'>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='9c313c2d' name='offset'/>
      <parameter type-id='9c313c2d' name='size'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_read' mangled-name='galvan_buffer_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_read@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='9c313c2d' name='offset'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9c313c2d' name='size'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_buffer_write' mangled-name='galvan_buffer_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_buffer_write@@GALVAN_0.1'>
      <parameter type-id='eee530da' name='buffer'/>
      <parameter type-id='9c313c2d' name='offset'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9c313c2d' name='size'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sampler.c' language='LANG_C11'>
    <qualified-type-def type-id='5b11b5cc' const='yes' id='bd69dc7c'/>
    <pointer-type-def type-id='bd69dc7c' size-in-bits='64' id='83a5db62'/>
    <pointer-type-def type-id='5b11b5cc' size-in-bits='64' id='38b745f9'/>
    <pointer-type-def type-id='8b2a6376' size-in-bits='64' id='6fba69d4'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d975'/>
    <function-decl name='galvan_sampler_options_set' mangled-name='galvan_sampler_options_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sampler_options_set@@GALVAN_0.2'>
      <parameter type-id='38b745f9' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='value'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_sampler_create' mangled-name='galvan_sampler_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sampler_create@@GALVAN_0.2'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='83a5db62' name='options'/>
      <parameter type-id='6fba69d4' name='out_sampler'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_sampler_retain' mangled-name='galvan_sampler_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sampler_retain@@GALVAN_0.2'>
      <parameter type-id='8b2a6376' name='sampler'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_sampler_release' mangled-name='galvan_sampler_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sampler_release@@GALVAN_0.2'>
      <parameter type-id='8b2a6376' name='sampler'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_sampler_id' mangled-name='galvan_sampler_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_sampler_id@@GALVAN_0.2'>
      <parameter type-id='8b2a6376' name='sampler'/>
      <parameter type-id='5d6479ae' name='out_id'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='shape.c' language='LANG_C11'>
    <qualified-type-def type-id='b0eb2e36' const='yes' id='3b837366'/>
    <pointer-type-def type-id='3b837366' size-in-bits='64' id='fbee80a4'/>
    <function-decl name='galvan_texture_level_size' mangled-name='galvan_texture_level_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_level_size@@GALVAN_0.2'>
      <parameter type-id='fbee80a4' name='texture'/>
      <parameter type-id='8f92235e' name='level'/>
      <return type-id='12c63f10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='texture.c' language='LANG_C11'>
    <class-decl name='galvan_view_options_t' size-in-bits='320' is-struct='yes' visibility='default' id='ba5ec172'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='335fc22d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='format' type-id='a263d7c2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_level' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='level_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first_slice' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='slice_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='swizzle' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_view_options_t' type-id='ba5ec172' id='a9520f61'/>
    <qualified-type-def type-id='6836cf6d' const='yes' id='b19a4bdd'/>
    <pointer-type-def type-id='b19a4bdd' size-in-bits='64' id='8ce595d5'/>
    <qualified-type-def type-id='a9520f61' const='yes' id='fb84e591'/>
    <pointer-type-def type-id='fb84e591' size-in-bits='64' id='ad35a561'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d976'/>
    <function-decl name='galvan_texture_create_view' mangled-name='galvan_texture_create_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_create_view@@GALVAN_0.2'>
      <parameter type-id='a5e2e263' name='texture'/>
      <parameter type-id='ad35a561' name='options'/>
      <parameter type-id='6d2a38eb' name='out_view'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_texture_import' mangled-name='galvan_texture_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_import@@GALVAN_0.2'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='c15d929e' name='native'/>
      <parameter type-id='6d2a38eb' name='out_texture'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_texture_retain' mangled-name='galvan_texture_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_retain@@GALVAN_0.2'>
      <parameter type-id='a5e2e263' name='texture'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_texture_release' mangled-name='galvan_texture_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_release@@GALVAN_0.2'>
      <parameter type-id='a5e2e263' name='texture'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_texture_device' mangled-name='galvan_texture_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_device@@GALVAN_0.2'>
      <parameter type-id='fbee80a4' name='texture'/>
      <return type-id='cc18a022'/>
    </function-decl>
    <function-decl name='galvan_texture_info' mangled-name='galvan_texture_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_info@@GALVAN_0.2'>
      <parameter type-id='fbee80a4' name='texture'/>
      <return type-id='8ce595d5'/>
    </function-decl>
    <function-decl name='galvan_texture_native' mangled-name='galvan_texture_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_native@@GALVAN_0.2'>
      <parameter type-id='a5e2e263' name='texture'/>
      <parameter type-id='45825b4b' name='kind'/>
      <parameter type-id='63e171df' name='out_handle'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_texture_id' mangled-name='galvan_texture_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_texture_id@@GALVAN_0.2'>
      <parameter type-id='a5e2e263' name='texture'/>
      <parameter type-id='5d6479ae' name='out_id'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='folder.c' language='LANG_C11'>
    <class-decl name='galvan_cache_statistics_t' size-in-bits='256' is-struct='yes' visibility='default' id='6be273ae'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entry_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_cache_statistics_t' type-id='6be273ae' id='dac47151'/>
    <pointer-type-def type-id='dac47151' size-in-bits='64' id='f253d0d4'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d977'/>
    <function-decl name='galvan_cache_directory' mangled-name='galvan_cache_directory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_cache_directory@@GALVAN_0.1'>
      <parameter type-id='099619e5' name='out_path'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_cache_statistics' mangled-name='galvan_cache_statistics' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_cache_statistics@@GALVAN_0.1'>
      <parameter type-id='f253d0d4' name='statistics'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_cache_clear' mangled-name='galvan_cache_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_cache_clear@@GALVAN_0.1'>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='indexing.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='3b3cca27' size-in-bits='192' id='745d0488'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <class-decl name='galvan_ops_t' size-in-bits='1024' is-struct='yes' visibility='default' id='140ab1dc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='references' type-id='bdef5c1d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='cc18a022' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='uses_vendor_library' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dispatch_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='empty' type-id='eee530da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='mutex' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='libraries' type-id='745d0488' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='kernels' type-id='4a2df033' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='galvan_tensor_t' size-in-bits='1408' is-struct='yes' visibility='default' id='b2219033'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='range' type-id='c66052e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scalar' type-id='35bbf031' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='rank' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='shape' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='strides' type-id='e9d3a943' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='start' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_ops_t' type-id='140ab1dc' id='0f2a8d41'/>
    <typedef-decl name='galvan_tensor_t' type-id='b2219033' id='ce8f3980'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <qualified-type-def type-id='ce8f3980' const='yes' id='97794590'/>
    <pointer-type-def type-id='97794590' size-in-bits='64' id='2de8c3ce'/>
    <qualified-type-def type-id='2de8c3ce' const='yes' id='342573c1'/>
    <pointer-type-def type-id='342573c1' size-in-bits='64' id='01f57af1'/>
    <pointer-type-def type-id='0f2a8d41' size-in-bits='64' id='9a77d8ea'/>
    <pointer-type-def type-id='ce8f3980' size-in-bits='64' id='a248ef23'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d978'/>
    <function-decl name='galvan_ops_copy' mangled-name='galvan_ops_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_copy@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='2de8c3ce' name='source'/>
      <parameter type-id='2de8c3ce' name='target'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_ops_gather_result' mangled-name='galvan_ops_gather_result' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_gather_result@@GALVAN_0.1'>
      <parameter type-id='2de8c3ce' name='source'/>
      <parameter type-id='01f57af1' name='indices'/>
      <parameter type-id='b59d7dce' name='index_count'/>
      <parameter type-id='a248ef23' name='out_result'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_ops_gather' mangled-name='galvan_ops_gather' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_gather@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='2de8c3ce' name='source'/>
      <parameter type-id='01f57af1' name='indices'/>
      <parameter type-id='b59d7dce' name='index_count'/>
      <parameter type-id='2de8c3ce' name='result'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_ops_index_put' mangled-name='galvan_ops_index_put' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_index_put@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='2de8c3ce' name='target'/>
      <parameter type-id='01f57af1' name='indices'/>
      <parameter type-id='b59d7dce' name='index_count'/>
      <parameter type-id='2de8c3ce' name='values'/>
      <parameter type-id='c894953d' name='accumulate'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='matmul.c' language='LANG_C11'>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d979'/>
    <function-decl name='galvan_ops_matmul' mangled-name='galvan_ops_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_matmul@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <parameter type-id='061e6bb8' name='commands'/>
      <parameter type-id='a6c45d85' name='alpha'/>
      <parameter type-id='2de8c3ce' name='a'/>
      <parameter type-id='2de8c3ce' name='b'/>
      <parameter type-id='a6c45d85' name='beta'/>
      <parameter type-id='2de8c3ce' name='c'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='ops.c' language='LANG_C11'>
    <class-decl name='galvan_ops_options_t' size-in-bits='128' is-struct='yes' visibility='default' id='3bac0d25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='no_vendor_library' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_ops_options_t' type-id='3bac0d25' id='810b5bd8'/>
    <qualified-type-def type-id='810b5bd8' const='yes' id='a6e5f7e8'/>
    <pointer-type-def type-id='a6e5f7e8' size-in-bits='64' id='7e050666'/>
    <pointer-type-def type-id='9a77d8ea' size-in-bits='64' id='eaaa3640'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d97a'/>
    <function-decl name='galvan_ops_create' mangled-name='galvan_ops_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_create@@GALVAN_0.1'>
      <parameter type-id='cc18a022' name='device'/>
      <parameter type-id='7e050666' name='options'/>
      <parameter type-id='eaaa3640' name='out_ops'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_ops_retain' mangled-name='galvan_ops_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_retain@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='galvan_ops_release' mangled-name='galvan_ops_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_ops_release@@GALVAN_0.1'>
      <parameter type-id='9a77d8ea' name='ops'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='target_env.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='80f4b756' size-in-bits='2048' id='610ed245'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='80f4b756' size-in-bits='4096' id='56109be8'>
      <subrange length='64' type-id='f0981eeb' id='b10be967'/>
    </array-type-def>
    <enum-decl name='galvan_target_env_format_t' id='bf1856e0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GALVAN_TARGET_ENV_MLIR' value='0'/>
      <enumerator name='GALVAN_TARGET_ENV_JSON' value='1'/>
    </enum-decl>
    <class-decl name='galvan_target_env_t' size-in-bits='6720' is-struct='yes' visibility='default' id='91b08803'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='version_major' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='version_minor' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capabilities' type-id='56109be8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='extensions' type-id='610ed245' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6272'>
        <var-decl name='client_api' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6336'>
        <var-decl name='vendor' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6400'>
        <var-decl name='device_type' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6464'>
        <var-decl name='max_shared_memory' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6496'>
        <var-decl name='max_invocations' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6528'>
        <var-decl name='max_workgroup_size' type-id='12c63f10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6624'>
        <var-decl name='subgroup_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6656'>
        <var-decl name='min_subgroup_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6688'>
        <var-decl name='max_subgroup_size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='galvan_target_env_format_t' type-id='bf1856e0' id='a640d49c'/>
    <typedef-decl name='galvan_target_env_t' type-id='91b08803' id='37af5bc8'/>
    <qualified-type-def type-id='37af5bc8' const='yes' id='5a8d9318'/>
    <pointer-type-def type-id='5a8d9318' size-in-bits='64' id='bedeb7b6'/>
    <pointer-type-def type-id='37af5bc8' size-in-bits='64' id='45e94fd3'/>
    <class-decl name='galvan_error_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='4107d97b'/>
    <function-decl name='galvan_target_env_of_device' mangled-name='galvan_target_env_of_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_target_env_of_device@@GALVAN_0.1'>
      <parameter type-id='825e5310' name='info'/>
      <parameter type-id='45e94fd3' name='env'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_target_env_of_family' mangled-name='galvan_target_env_of_family' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_target_env_of_family@@GALVAN_0.1'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='45e94fd3' name='env'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
    <function-decl name='galvan_target_env_describe' mangled-name='galvan_target_env_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='galvan_target_env_describe@@GALVAN_0.1'>
      <parameter type-id='bedeb7b6' name='env'/>
      <parameter type-id='a640d49c' name='format'/>
      <parameter type-id='099619e5' name='out_text'/>
      <return type-id='3f56c0ff'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
