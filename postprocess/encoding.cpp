#include "postprocess/encoding.h"

#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "core/error.h"

namespace lamina::post {

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string result(size, '\0');
  const int status = compress2(reinterpret_cast<Bytef*>(result.data()), &size,
                               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED);
  if (status != Z_OK) throw failure("cannot compress a field: {}", zError(status));
  result.resize(size);
  return result;
}

std::string base64(std::string_view bytes) {
  namespace it = boost::archive::iterators;
  using Letters = it::base64_from_binary<it::transform_width<const char*, 6, 8>>;
  return std::string(Letters(bytes.data()), Letters(bytes.data() + bytes.size()))
      .append((3 - bytes.size() % 3) % 3, '=');
}

}  // namespace lamina::post
