// The library libnimbit_cairo of a wheel. It links Cairo, so that auditwheel packs that, and nimbit
// loads it only for a figure. The Fontconfig that is packed too would look for its settings and its
// cache in the environment that built the wheel, so it gets settings of its own.
#include <fontconfig/fontconfig.h>

namespace {

constexpr const char* kSettings = R"(<fontconfig>
  <dir>/usr/share/fonts</dir> <dir>/usr/local/share/fonts</dir> <dir prefix="xdg">fonts</dir>
  <cachedir prefix="xdg">nimbit/fonts</cachedir>
  <config><rescan><int>0</int></rescan></config>
  <alias><family>sans-serif</family><prefer>
    <family>DejaVu Sans</family> <family>Noto Sans</family> <family>Liberation Sans</family>
  </prefer></alias>
</fontconfig>)";

// If this fails, Fontconfig falls back on its defaults, and says so itself.
__attribute__((constructor)) void choose_font_settings() {
  FcConfig* const settings = FcConfigCreate();
  if (settings == nullptr) return;
  const auto* const text = reinterpret_cast<const FcChar8*>(kSettings);
  if (FcConfigParseAndLoadFromMemory(settings, text, FcTrue) == FcTrue)
    FcConfigSetCurrent(settings);
  FcConfigDestroy(settings);
}

}  // namespace
