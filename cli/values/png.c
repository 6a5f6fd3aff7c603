#include "values/png.h"

#include <string.h>

#include "galvan/texture.h"
#include "support/memory.h"
#include "support/messages.h"

#ifdef CLI_HAS_PNG
#include <png.h>

// The file in memory, and how the work on it has ended.
typedef struct png_job_t {
  png_structp png;
  png_infop info;
  unsigned char* bytes;
  size_t size, done;
  galvan_status_t status;
} png_job_t;

static void on_error(png_structp png, const char* message) {
  png_job_t* job = png_get_error_ptr(png);
  job->status = cli_invalid("the PNG image is damaged, or is no PNG image: %s", message);
  png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char* message) { (void)png, (void)message; }

static void take(png_structp png, unsigned char* data, size_t size) {
  png_job_t* job = png_get_io_ptr(png);
  if (size > job->size - job->done) png_error(png, "the file ends too soon");
  memcpy(data, job->bytes + job->done, size);
  job->done += size;
}

static void give(png_structp png, unsigned char* data, size_t size) {
  png_job_t* job = png_get_io_ptr(png);
  if (size > job->size - job->done) png_error(png, "it takes more room than it can");
  memcpy(job->bytes + job->done, data, size);
  job->done += size;
}

static size_t row_size_of(const cli_picture_t* picture) {
  return (size_t)picture->width * picture->channel_count * picture->sample_size;
}

static galvan_status_t read_rows(png_job_t* job, cli_picture_t* picture) {
  png_structp png = job->png;
  if (setjmp(png_jmpbuf(png))) return job->status;
  png_set_read_fn(png, job, take);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info(png, job->info);
  *picture =
      (cli_picture_t){png_get_image_width(png, job->info), png_get_image_height(png, job->info), 4,
                      png_get_bit_depth(png, job->info) == 16 ? 2 : 1};
  if (picture->width > GALVAN_MAX_TEXTURE_SIZE || picture->height > GALVAN_MAX_TEXTURE_SIZE) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "the image is %u x %u, and a texture has at most %d texels on a "
                                "side; scale it down or cut it into tiles",
                                picture->width, picture->height, GALVAN_MAX_TEXTURE_SIZE);
  }
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  png_set_swap(png);
  int pass_count = png_set_interlace_handling(png);
  png_read_update_info(png, job->info);
  GALVAN_TRY(cli_try_allocate(picture->height, row_size_of(picture), &picture->samples));
  for (int pass = 0; pass < pass_count; ++pass) {
    for (size_t y = 0; y < picture->height; ++y) {
      png_read_row(png, picture->samples + y * row_size_of(picture), NULL);
    }
  }
  png_read_end(png, NULL);
  return NULL;
}

static galvan_status_t no_memory(void) {
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "no memory for a PNG image");
}

galvan_status_t cli_png_decode(const void* bytes, size_t size, cli_picture_t* out_picture) {
  png_job_t job = {.bytes = (unsigned char*)bytes, .size = size};
  job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
  job.info = png_create_info_struct(job.png);
  galvan_status_t status = job.info ? read_rows(&job, out_picture) : no_memory();
  png_destroy_read_struct(&job.png, &job.info, NULL);
  return status;
}

static galvan_status_t write_rows(png_job_t* job, const cli_picture_t* picture) {
  static const int kinds[] = {
      [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
  png_structp png = job->png;
  if (setjmp(png_jmpbuf(png))) return job->status;
  png_set_write_fn(png, job, give, NULL);
  png_set_IHDR(png, job->info, picture->width, picture->height, 8 * (int)picture->sample_size,
               kinds[picture->channel_count], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  // The defaults take several times as long, to save a tenth of the size.
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
  png_set_compression_level(png, 2);
  png_write_info(png, job->info);
  png_set_swap(png);
  for (size_t y = 0; y < picture->height; ++y)
    png_write_row(png, picture->samples + y * row_size_of(picture));
  png_write_end(png, NULL);
  return NULL;
}

galvan_status_t cli_png_encode(const cli_picture_t* picture, unsigned char** out_bytes,
                               size_t* out_size) {
  size_t plain_size = (row_size_of(picture) + 1) * picture->height;
  png_job_t job = {.size = plain_size + plain_size / 4 + 1024};
  GALVAN_TRY(cli_try_allocate(job.size, 1, &job.bytes));
  job.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
  job.info = png_create_info_struct(job.png);
  galvan_status_t status = job.info ? write_rows(&job, picture) : no_memory();
  png_destroy_write_struct(&job.png, &job.info);
  *out_bytes = job.bytes;
  *out_size = job.done;
  return status;
}

#else

static galvan_status_t no_library(void) {
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "this build cannot read or write PNG files; use .npy, or install "
                              "libpng (libpng-dev, or libpng in Homebrew) and build Galvan again");
}

galvan_status_t cli_png_decode(const void* bytes, size_t size, cli_picture_t* out_picture) {
  (void)bytes, (void)size, (void)out_picture;
  return no_library();
}

galvan_status_t cli_png_encode(const cli_picture_t* picture, unsigned char** out_bytes,
                               size_t* out_size) {
  (void)picture, (void)out_bytes, (void)out_size;
  return no_library();
}

#endif
