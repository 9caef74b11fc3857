#include "weft/io/digest.h"

#include "weft/array/base/op_scope.h"
#include "weft/io/codec/sha256.h"
#include "weft/io/format/npz_image.h"

namespace weft {

namespace io = detail::io;

std::string digest(const Members& members) {
  const detail::OpScope scope("digest");
  const io::NpzImage image(detail::named_arrays_of(members), io::ZipMethod::kStored);
  io::Sha256 hash;
  image.write([&](io::Bytes bytes) { hash.update(bytes); });
  return hash.finish();
}

}  // namespace weft
