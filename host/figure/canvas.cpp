#include "host/figure/canvas.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "host/base/errors.hpp"

namespace nimbit::figure {
namespace {

constexpr double kLineWidth = 0.6;
constexpr double kExponentSize = 0.72;
constexpr double kPngPixelsInAPoint = 300.0 / 72;

// A Python wheel carries its own Cairo, which the first of these libraries links. The loader's
// message names the library that is missing, which may be one that Cairo needs in turn.
void* library() {
  static void* const handle = [] {
    if (void* own = dlopen("$ORIGIN/libnimbit_cairo.so", RTLD_NOW)) return own;
    const std::string own_problem = dlerror();
    if (void* system = dlopen("libcairo.so.2", RTLD_NOW)) return system;
    const bool has_own = own_problem.find("libnimbit_cairo") == std::string::npos;
    throw MachineFailure(fmt::format("a figure needs Cairo, which cannot be loaded: {}",
                                     has_own ? own_problem : dlerror()),
                         "install the system's package that has this library");
  }();
  return handle;
}

template <class Function>
Function* find(const char* name) {
  void* function = dlsym(library(), name);
  if (function == nullptr)
    throw MachineFailure(fmt::format("this Cairo lacks {}; version 1.16 has it", name));
  return reinterpret_cast<Function*>(function);
}

#define CAIRO(name) find<decltype(cairo_##name)>("cairo_" #name)

using Surface = std::shared_ptr<cairo_surface_t>;

void check(cairo_status_t status) {
  if (status == CAIRO_STATUS_NO_MEMORY) throw std::bad_alloc();
  if (status != CAIRO_STATUS_SUCCESS)
    throw MachineFailure(
        fmt::format("cannot draw the figure: {}", CAIRO(status_to_string)(status)));
}

Surface own(cairo_surface_t* made) {
  Surface surface(made, CAIRO(surface_destroy));
  check(CAIRO(surface_status)(made));
  return surface;
}

Surface image(u64 width, u64 height) {
  return own(CAIRO(image_surface_create)(CAIRO_FORMAT_RGB24, static_cast<int>(width),
                                         static_cast<int>(height)));
}

// Without hinting, text has the same width at any resolution.
std::shared_ptr<cairo_t> context_on(const Surface& surface) {
  std::shared_ptr<cairo_t> context(CAIRO(create)(surface.get()), CAIRO(destroy));
  const std::shared_ptr<cairo_font_options_t> options(CAIRO(font_options_create)(),
                                                      CAIRO(font_options_destroy));
  CAIRO(font_options_set_hint_metrics)(options.get(), CAIRO_HINT_METRICS_OFF);
  CAIRO(font_options_set_hint_style)(options.get(), CAIRO_HINT_STYLE_NONE);
  CAIRO(font_options_set_antialias)(options.get(), CAIRO_ANTIALIAS_GRAY);
  CAIRO(set_font_options)(context.get(), options.get());
  CAIRO(select_font_face)
  (context.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  CAIRO(set_line_width)(context.get(), kLineWidth);
  return context;
}

void set_colour(cairo_t* context, Colour colour) {
  CAIRO(set_source_rgb)(context, colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0);
}

void add_rectangle(cairo_t* context, Area area) {
  CAIRO(rectangle)(context, area.left, area.top, area.width, area.height);
}

// Viewers of SVG smooth an image as they enlarge it, so the cells of a small one become squares of
// several pixels.
Surface surface_of(const Picture& picture, Palette palette, Area area) {
  constexpr double kLeastPixelsInAPoint = 3;
  const auto scale = [](double points, u64 pixels) {
    return std::max(static_cast<u64>(kLeastPixelsInAPoint * points) / pixels, u64{1});
  };
  const u64 across = scale(area.width, picture.width());
  const u64 down = scale(area.height, picture.height());
  const u64 width = picture.width() * across;
  const u64 height = picture.height() * down;
  Surface surface = image(width, height);
  auto* pixel = reinterpret_cast<u32*>(CAIRO(image_surface_get_data)(surface.get()));
  const auto colours = colours_of(palette);
  for (u64 y = height; y-- > 0;) {
    for (u64 x = 0; x < width; ++x) {
      const Colour colour = colours.at(picture.at(x / across, y / down));
      *pixel++ = u32{colour[0]} << 16 | u32{colour[1]} << 8 | colour[2];
    }
  }
  CAIRO(surface_mark_dirty)(surface.get());
  return surface;
}

cairo_status_t append(void* file, const unsigned char* bytes, unsigned count) try {
  static_cast<std::string*>(file)->append(reinterpret_cast<const char*>(bytes), count);
  return CAIRO_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
  return CAIRO_STATUS_NO_MEMORY;
}

}  // namespace

void require_cairo() { library(); }

Canvas::Canvas() : measuring_(context_on(image(1, 1))) {}

void Canvas::add(Area covered, std::function<void(cairo_t*)> step) {
  left_ = std::min(left_, covered.left);
  top_ = std::min(top_, covered.top);
  right_ = std::max(right_, covered.right());
  bottom_ = std::max(bottom_, covered.bottom());
  steps_.push_back(std::move(step));
}

void Canvas::line(double x0, double y0, double x1, double y1) {
  add({std::min(x0, x1), std::min(y0, y1), std::abs(x1 - x0), std::abs(y1 - y0)},
      [=](cairo_t* context) {
        CAIRO(move_to)(context, x0, y0);
        CAIRO(line_to)(context, x1, y1);
        CAIRO(stroke)(context);
      });
}

void Canvas::frame(Area area) {
  add(area, [=](cairo_t* context) {
    add_rectangle(context, area);
    CAIRO(stroke)(context);
  });
}

void Canvas::fill(Area area, Colour colour) {
  add(area, [=](cairo_t* context) {
    set_colour(context, colour);
    add_rectangle(context, area);
    CAIRO(fill)(context);
  });
}

void Canvas::dot(double x, double y, double radius, Colour colour) {
  add({x, y, 0, 0}, [=](cairo_t* context) {
    set_colour(context, colour);
    CAIRO(arc)(context, x, y, radius, 0, 2 * std::numbers::pi);
    CAIRO(fill)(context);
  });
}

void Canvas::picture(const Picture& picture, Palette palette, Area area, Area visible) {
  add(visible, [=, surface = surface_of(picture, palette, area)](cairo_t* context) {
    add_rectangle(context, visible);
    CAIRO(clip)(context);
    const double width = CAIRO(image_surface_get_width)(surface.get());
    const double height = CAIRO(image_surface_get_height)(surface.get());
    CAIRO(translate)(context, area.left, area.top);
    CAIRO(scale)(context, area.width / width, area.height / height);
    CAIRO(set_source_surface)(context, surface.get(), 0, 0);
    const bool is_png =
        CAIRO(surface_get_type)(CAIRO(get_target)(context)) == CAIRO_SURFACE_TYPE_IMAGE;
    CAIRO(pattern_set_filter)
    (CAIRO(get_source)(context), is_png ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    CAIRO(paint)(context);
  });
}

double Canvas::width_of(const Label& label, double size) const {
  const auto advance = [&](const std::string& text, double points) {
    cairo_text_extents_t extents{};
    CAIRO(set_font_size)(measuring_.get(), points);
    CAIRO(text_extents)(measuring_.get(), text.c_str(), &extents);
    return extents.x_advance;
  };
  return advance(label.text, size) + advance(label.exponent, kExponentSize * size);
}

void Canvas::text(double x, double y, const Label& label, TextStyle style) {
  if (label.text.empty()) return;
  const double size = style.size;
  const double width = width_of(label, size);
  const double before = style.anchor * width;
  const Area covered = style.upright ? Area{x - 0.8 * size, y + before - width, 1.5 * size, width}
                                     : Area{x - before, y - 0.8 * size, width, 1.5 * size};
  add(covered, [=](cairo_t* context) {
    CAIRO(translate)(context, x, y);
    if (style.upright) CAIRO(rotate)(context, -std::numbers::pi / 2);
    CAIRO(move_to)(context, -before, 0.36 * size);
    CAIRO(set_font_size)(context, size);
    CAIRO(show_text)(context, label.text.c_str());
    if (label.exponent.empty()) return;
    CAIRO(rel_move_to)(context, 0, -0.42 * size);
    CAIRO(set_font_size)(context, kExponentSize * size);
    CAIRO(show_text)(context, label.exponent.c_str());
  });
}

std::string Canvas::file(Format format) const {
  constexpr double kBorder = 4;
  const double scale = format == Format::kPng ? kPngPixelsInAPoint : 1;
  const double width = std::ceil(scale * (right_ - left_ + 2 * kBorder));
  const double height = std::ceil(scale * (bottom_ - top_ + 2 * kBorder));
  std::string bytes;
  const Surface surface =
      format == Format::kPng ? image(static_cast<u64>(width), static_cast<u64>(height))
      : format == Format::kSvg
          ? own(CAIRO(svg_surface_create_for_stream)(append, &bytes, width, height))
          : own(CAIRO(pdf_surface_create_for_stream)(append, &bytes, width, height));
  // Without a date, the same job gives the same bytes.
  if (format == Format::kPdf)
    CAIRO(pdf_surface_set_metadata)(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
  const auto context = context_on(surface);
  set_colour(context.get(), {255, 255, 255});
  CAIRO(paint)(context.get());
  set_colour(context.get(), {0, 0, 0});
  CAIRO(scale)(context.get(), scale, scale);
  CAIRO(translate)(context.get(), kBorder - left_, kBorder - top_);
  for (const auto& step : steps_) {
    CAIRO(save)(context.get());
    CAIRO(new_path)(context.get());
    step(context.get());
    CAIRO(restore)(context.get());
  }
  check(CAIRO(status)(context.get()));
  if (format == Format::kPng)
    check(CAIRO(surface_write_to_png_stream)(surface.get(), append, &bytes));
  CAIRO(surface_finish)(surface.get());
  check(CAIRO(surface_status)(surface.get()));
  return bytes;
}

}  // namespace nimbit::figure
