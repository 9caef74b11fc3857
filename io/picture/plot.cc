#include "weft/io/picture/plot.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/types/message.h"

namespace weft::detail::picture {
namespace {

constexpr std::string_view kFonts = "DejaVu Sans, Liberation Sans, Noto Sans, Arial, sans-serif";
constexpr int kCurvePoints = 100;
constexpr Real kHeadroom = 1.365L;

// In pixels.
constexpr double kFontSize = 12;
constexpr double kCharacterWidth = 0.58 * kFontSize;  // On average, in the widest of kFonts.
constexpr double kMargin = 22;
constexpr double kGap = 4;

struct Point {
  Real x;
  Real density;
};

std::vector<Point> normal_curve(const Distribution& distribution) {
  if (!distribution.normal) return {};
  const auto [mean, deviation] = *distribution.normal;
  const Real peak = 1 / (deviation * std::sqrt(2 * std::numbers::pi_v<Real>));
  std::vector<Point> curve;
  for (int i = 0; i < kCurvePoints; ++i) {
    const Real x = distribution.axis.low + distribution.axis.width() * i / (kCurvePoints - 1);
    const Real z = (x - mean) / deviation;
    curve.push_back({x, peak * std::exp(-z * z / 2)});
  }
  return curve;
}

// At most `most` + 1 multiples of 1, 2 or 5 times a power of ten.
std::vector<Mark> ticks_along(const Interval& axis, int most) {
  const Real least_step = axis.width() / most;
  const Real decade = std::pow(Real{10}, std::floor(std::log10(least_step)));
  const Real ratio = least_step / decade;
  const Real step = decade * (ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  const Real magnitude = std::max(-axis.low, axis.high);
  const int digits = std::max(6, static_cast<int>(std::log10(magnitude / decade)) + 1);
  std::vector<Mark> ticks;
  for (int64_t i = std::llround(std::ceil(axis.low / step)); i * step <= axis.high; ++i) {
    ticks.push_back({i * step, message("{:.{}g}", i * step, digits)});
  }
  return ticks;
}

// Later parts cover earlier ones.
class Painter {
 public:
  Painter(const Distribution& distribution, int64_t width, int64_t height)
      : data_(distribution),
        curve_(normal_curve(distribution)),
        right_(static_cast<double>(width) - kMargin),
        bottom_(static_cast<double>(height) - kMargin) {
    for (const Real density : data_.densities) highest_ = std::max(highest_, density);
    for (const Point& point : curve_) highest_ = std::max(highest_, point.density);
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
        R"( font-family="{2}" font-size="{3}">)",
        width, height, kFonts, kFontSize);
    add(R"(<rect width="100%" height="100%" fill="white"/>)");
    add_sigmas();
    add_extremes();
    add_bars();
    add_curve();
    add_axis();
    add_title();
    add("</svg>");
  }

  std::string svg() && { return std::move(svg_); }

 private:
  double x_of(Real value) const {
    const Real fraction = (value - data_.axis.low) / data_.axis.width();
    return static_cast<double>(kMargin + std::clamp<Real>(fraction, 0, 1) * (right_ - kMargin));
  }
  double y_of(Real density) const {
    return static_cast<double>(bottom_ - density / (kHeadroom * highest_) * (bottom_ - kMargin));
  }

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    svg_ += message(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void add_vertical(double x, double from, double to, std::string_view color) {
    add(R"(<path d="M{:.2f} {}V{}" stroke="{}" shape-rendering="crispEdges"/>)", x, from, to,
        color);
  }

  void add_sigmas() {
    for (const auto& [at, label] : data_.sigmas) {
      add_vertical(x_of(at), kMargin, bottom_, "black");
      add(R"(<text x="{:.2f}" y="{}"{}>{}</text>)", x_of(at) + kGap, kMargin + kFontSize + kGap,
          label == kMeanLabel ? R"( font-weight="bold")" : "", label);
    }
  }

  void add_extremes() {
    if (!data_.extremes) return;
    // Letters that run upward stand to the left of their baseline.
    for (const auto& [mark, offset] :
         {std::pair(data_.extremes->min, -kGap), std::pair(data_.extremes->max, kFontSize)}) {
      add_vertical(x_of(mark.at), kMargin, bottom_, "red");
      add(R"svg(<text transform="translate({:.2f} {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
          x_of(mark.at) + offset, (kMargin + bottom_) / 2, mark.label);
    }
  }

  // A bar is at least a pixel wide, so that a narrow distribution still shows.
  void add_bars() {
    add(R"(<g fill="#00bfff" shape-rendering="crispEdges">)");
    for (size_t bin = 0; bin < data_.densities.size(); ++bin) {
      const double left = x_of(data_.first_edge + bin * data_.bin_width);
      const double right = x_of(data_.first_edge + (bin + 1) * data_.bin_width);
      add(R"(<path d="M{:.2f} {}V{:.2f}H{:.2f}V{}z"/>)", left, bottom_, y_of(data_.densities[bin]),
          std::max(right, left + 1), bottom_);
    }
    add("</g>");
  }

  void add_curve() {
    if (curve_.empty()) return;
    std::string points;
    for (const auto& [x, density] : curve_) {
      points += message("{:.2f},{:.2f} ", x_of(x), y_of(density));
    }
    add(R"(<polyline points="{}" fill="none" stroke="#1f77b4" stroke-width="2"/>)", points);
  }

  void add_axis() {
    add(R"(<path d="M{} {}H{}" stroke="black" shape-rendering="crispEdges"/>)", kMargin,
        bottom_ + 0.5, right_);
    const int most_ticks = std::clamp(static_cast<int>(right_ / 80), 3, 20);
    for (const auto& [at, label] : ticks_along(data_.axis, most_ticks)) {
      add_vertical(x_of(at), bottom_, bottom_ + kGap, "black");
      add(R"(<text x="{:.2f}" y="{}" text-anchor="middle">{}</text>)", x_of(at),
          bottom_ + kGap + kFontSize + 1, label);
    }
  }

  // A long title shrinks to fit.
  void add_title() {
    const double length = kCharacterWidth * static_cast<double>(data_.title.size());
    add(R"(<text x="{}" y="{}" font-size="{:.1f}">{}</text>)", kMargin, kMargin - kGap - 2,
        kFontSize * std::min(1.0, right_ / length), data_.title);
  }

  const Distribution& data_;
  const std::vector<Point> curve_;
  const double right_;
  const double bottom_;
  Real highest_ = 0;
  std::string svg_;
};

}  // namespace

std::string draw_plot(const Distribution& distribution, int64_t width, int64_t height) {
  return Painter(distribution, width, height).svg();
}

}  // namespace weft::detail::picture
