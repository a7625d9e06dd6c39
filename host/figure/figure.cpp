#include "host/figure/figure.hpp"

#include <fmt/ranges.h>
#include <iconv.h>

#include <cmath>
#include <cstdint>

#include "host/base/errors.hpp"
#include "host/figure/canvas.hpp"

namespace nimbit::figure {
namespace {

// In points. With its labels, a figure is about as wide as the text of a paper.
constexpr double kWidth = 330;
constexpr double kWidthOfSeveral = 400;
constexpr double kStripHeight = 30;
constexpr double kTitleSize = 10.5;
constexpr double kNameSize = 9.5;
constexpr double kNumberSize = 8;
constexpr double kTickLength = 3;
constexpr double kGap = 3;
constexpr Colour kMarkColour{28, 62, 122};

// Drops bytes that are not UTF-8, which Cairo would refuse, and blanks control characters.
std::string printable(std::string text) {
  iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-8");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::bad_alloc();
  std::string valid(text.size(), ' ');
  char* in = text.data();
  char* out = valid.data();
  std::size_t unread = text.size();
  std::size_t room = valid.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  valid.resize(valid.size() - room);
  std::ranges::replace_if(
      valid, [](unsigned char symbol) { return symbol < ' '; }, ' ');
  return valid;
}

class Layout {
 public:
  explicit Layout(const Figure& figure) : figure_(figure) {
    constexpr u64 kMostPanels = 64;
    const u64 count = figure.panels.size();
    if (count > kMostPanels) throw Refusal("a figure holds at most 64 iterates", "lower `steps`");
    across_ = count <= 3 ? count
                         : static_cast<u64>(std::ceil(std::sqrt(1.5 * static_cast<double>(count))));
    const double whole = count == 1 ? kWidth / std::max(figure.aspect, 1.0) : kWidthOfSeveral;
    width_ = (whole + kSpacing) / static_cast<double>(across_) - kSpacing;
    height_ = figure.y ? width_ * figure.aspect : kStripHeight;
    all_ = {0, 0, whole, area_of(count - 1).bottom()};
  }

  std::string draw(const Style& style) {
    const Ruler x = ruler_that_fits(named(figure_.x, style.x_label));
    const Ruler y = figure_.y ? vertical_ruler(named(*figure_.y, style.y_label))
                              : Ruler{{style.y_label.value_or("")}, {}};
    double left = 0;
    for (u64 i = 0; i < figure_.panels.size(); ++i) {
      draw_panel(figure_.panels[i], area_of(i));
      rule_below(area_of(i), x, i + across_ >= figure_.panels.size());
      left = std::min(left, rule_beside(area_of(i), y, -1, i % across_ == 0));
    }
    canvas_.text(all_.x(0.5), all_.bottom() + kTickLength + 2.9 * kNumberSize, clean(x.title),
                 {kNameSize});
    canvas_.text(left - kNameSize, all_.y(0.5), clean(y.title),
                 {.size = kNameSize, .upright = true});
    if (figure_.bar) draw_bar(*figure_.bar);
    double top = figure_.panels.size() > 1 ? -kHeadingHeight : 0;
    std::vector<std::string> caption = style.remarks;
    if (!style.own_title && !style.caption.empty()) caption.insert(caption.begin(), style.caption);
    draw_line_above(fmt::to_string(fmt::join(caption, "; ")), kNumberSize, top);
    draw_line_above(style.own_title.value_or(style.title), kTitleSize, top);
    return canvas_.file(style.format);
  }

 private:
  static constexpr double kSpacing = 14;
  static constexpr double kHeadingHeight = 12;

  static Label clean(const Label& label) { return {printable(label.text), label.exponent}; }

  static Axis named(Axis axis, const std::optional<std::string>& name) {
    axis.name = name.value_or(axis.name);
    return axis;
  }

  static u32 labels_in(double length) {
    return static_cast<u32>(std::clamp(length / 28, 2.0, 8.0));
  }

  [[nodiscard]] Area area_of(u64 panel) const {
    const u64 row = panel / across_;
    return {static_cast<double>(panel % across_) * (width_ + kSpacing),
            static_cast<double>(row) * (height_ + kSpacing / 2 + kHeadingHeight), width_, height_};
  }

  [[nodiscard]] Ruler ruler_that_fits(const Axis& axis) const {
    for (u32 most = labels_in(width_);; --most) {
      Ruler ruler = ruler_of(axis, most);
      double end = -kWidth;
      const auto fits = [&](const Tick& tick) {
        const double half = canvas_.width_of(tick.label, kNumberSize) / 2;
        return half == 0 || std::exchange(end, tick.place * width_ + half) + 2 * kGap <
                                tick.place * width_ - half;
      };
      if (most == 1 || std::ranges::all_of(ruler.ticks, fits)) return ruler;
    }
  }

  [[nodiscard]] Ruler vertical_ruler(const Axis& axis) const {
    const mpz_class rows = axis.last - axis.first + 1;
    const bool labels_all = figure_.has_grid && rows * kNumberSize <= height_;
    return ruler_of(axis, labels_all ? static_cast<u32>(rows.get_ui()) : labels_in(height_));
  }

  void draw_grid(Area area) {
    constexpr double kLeastCell = 2.5;
    constexpr double kThickness = 0.3;
    constexpr Colour kGridColour{160, 160, 160};
    const auto for_each_edge = [&](const Axis& axis, double length, const auto& draw_edge) {
      const mpz_class cells = axis.last - axis.first + 1;
      for (u64 i = 1; cells <= length / kLeastCell && i < cells; ++i)
        draw_edge(static_cast<double>(i) / cells.get_d());
    };
    for_each_edge(figure_.x, area.width, [&](double place) {
      canvas_.fill({area.x(place) - kThickness / 2, area.top, kThickness, area.height},
                   kGridColour);
    });
    for_each_edge(figure_.y.value(), area.height, [&](double place) {
      canvas_.fill({area.left, area.y(place) - kThickness / 2, area.width, kThickness},
                   kGridColour);
    });
  }

  void draw_panel(const Panel& panel, Area area) {
    const auto inside = [&](Rectangle part) {
      return Area{area.x(part.low.x), area.y(part.high.y), (part.high.x - part.low.x) * area.width,
                  (part.high.y - part.low.y) * area.height};
    };
    if (panel.picture)
      canvas_.picture(*panel.picture, figure_.palette, inside(panel.picture_covers), area);
    if (figure_.has_grid) draw_grid(area);
    for (const Rectangle& bar : panel.bars) canvas_.fill(inside(bar), kMarkColour);
    for (std::size_t i = 1; panel.joins_dots && i < panel.dots.size(); ++i) {
      canvas_.line(area.x(panel.dots[i - 1].x), area.y(panel.dots[i - 1].y),
                   area.x(panel.dots[i].x), area.y(panel.dots[i].y));
    }
    const double radius =
        std::clamp(30 / std::sqrt(static_cast<double>(panel.dots.size() + 1)), 0.7, 2.0);
    for (const Spot& dot : panel.dots)
      canvas_.dot(area.x(dot.x), area.y(dot.y), radius, kMarkColour);
    canvas_.frame(area);
    if (!panel.heading.empty())
      canvas_.text(area.x(0.5), area.top - kHeadingHeight / 2, {panel.heading}, {kNumberSize});
  }

  static double length_of(const Tick& tick) {
    return tick.label.text.empty() ? kTickLength / 2 : kTickLength;
  }

  void rule_below(Area area, const Ruler& ruler, bool labelled) {
    for (const Tick& tick : ruler.ticks) {
      const double x = area.x(tick.place);
      canvas_.line(x, area.bottom(), x, area.bottom() + length_of(tick));
      // The last label of a panel would run into the first of the next.
      const bool crowds = across_ > 1 && tick.place > 0.9 &&
                          area.right() + kSpacing < all_.right() &&
                          canvas_.width_of(tick.label, kNumberSize) > kSpacing + kGap;
      if (labelled && !crowds)
        canvas_.text(x, area.bottom() + kTickLength + kNumberSize, tick.label, {kNumberSize});
    }
  }

  // `side` is -1 for the left and 1 for the right. Returns how far out the labels reach.
  double rule_beside(Area area, const Ruler& ruler, double side, bool labelled) {
    const double edge = side < 0 ? area.left : area.right();
    double widest = 0;
    for (const Tick& tick : ruler.ticks) {
      const double y = area.y(tick.place);
      canvas_.line(edge, y, edge + side * length_of(tick), y);
      if (!labelled) continue;
      canvas_.text(edge + side * (kTickLength + kGap), y, tick.label,
                   {kNumberSize, side < 0 ? 1.0 : 0.0});
      widest = std::max(widest, canvas_.width_of(tick.label, kNumberSize));
    }
    return edge + side * (kTickLength + kGap + widest);
  }

  // A bar of named classes is a short legend.
  void draw_bar(const ColourBar& bar) {
    constexpr double kBarWidth = 9;
    constexpr double kLeastHeight = 70;
    const mpz_class numbers = bar.axis.last - bar.axis.first + 1;
    const bool is_stepped = !bar.axis.log && bar.axis.decimals == 0 && numbers <= kShades;
    const u64 steps = !bar.classes.empty() ? bar.classes.size()
                      : is_stepped         ? numbers.get_ui()
                                           : kShades;
    const double height = bar.classes.empty() ? std::max(all_.height, kLeastHeight)
                                              : 1.5 * kBarWidth * static_cast<double>(steps);
    const Area area{all_.right() + kSpacing, all_.top, kBarWidth, height};
    Picture shades(1, steps);
    for (u64 i = 0; i < steps; ++i) {
      shades.set(0, i,
                 bar.least_shade + (1 - bar.least_shade) * static_cast<double>(i) /
                                       static_cast<double>(std::max<u64>(steps - 1, 1)));
    }
    canvas_.picture(shades, figure_.palette, area, area);
    canvas_.frame(area);
    Ruler ruler = bar.classes.empty() ? ruler_of(bar.axis, labels_in(height)) : Ruler{};
    for (u64 i = 0; i < bar.classes.size(); ++i)
      ruler.ticks.push_back(
          {(static_cast<double>(i) + 0.5) / static_cast<double>(steps), {bar.classes[i]}});
    const double right = rule_beside(area, ruler, 1, true);
    canvas_.text(right + kNameSize, area.y(0.5), clean(ruler.title),
                 {.size = kNameSize, .upright = true});
  }

  // A line that is too long gets smaller, and then loses its middle.
  void draw_line_above(const std::string& text, double size, double& top) {
    constexpr std::size_t kLongest = 400;
    constexpr double kLeastSize = 7;
    if (text.empty()) return;
    const double room = std::max(all_.width, kWidth) + 40;
    Label label{printable(text)};
    for (std::size_t half = std::min(text.size(), kLongest) / 2;
         canvas_.width_of(label, kLeastSize) > room; --half) {
      label.text = printable(text.substr(0, half) + " \u2026 " + text.substr(text.size() - half));
    }
    size *= std::min(room / canvas_.width_of(label, size), 1.0);
    top -= 1.5 * size;
    canvas_.text(all_.x(0.5), top + 0.4 * size, label, {size});
  }

  const Figure& figure_;
  Canvas canvas_;
  u64 across_;
  double width_;  // of a panel
  double height_;
  Area all_{};
};

}  // namespace

void Style::note_left_out(u64 count, const std::string& what) {
  if (count > 0) remarks.push_back(fmt::format("{} below 1 left out: {}", what, count));
}

std::string draw(const Figure& figure, const Style& style) { return Layout(figure).draw(style); }

}  // namespace nimbit::figure
