#include "weft/io/codec/sha256.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "weft/array/types/message.h"

namespace weft::detail::io {
namespace {

void check(bool succeeded) {
  if (!succeeded) throw Error("libcrypto could not compute a SHA-256");
}

}  // namespace

struct Sha256::State {
  ~State() { EVP_MD_CTX_free(context); }

  EVP_MD_CTX* context = EVP_MD_CTX_new();
};

Sha256::Sha256() : state_(std::make_unique<State>()) {
  check(state_->context != nullptr && EVP_DigestInit(state_->context, EVP_sha256()) == 1);
}

Sha256::~Sha256() = default;

void Sha256::update(std::span<const std::byte> bytes) {
  check(EVP_DigestUpdate(state_->context, bytes.data(), bytes.size()) == 1);
}

std::string Sha256::finish() {
  unsigned char hash[SHA256_DIGEST_LENGTH];
  check(EVP_DigestFinal(state_->context, hash, nullptr) == 1);
  std::string hex;
  for (const unsigned char byte : hash) hex += message("{:02x}", byte);
  return hex;
}

}  // namespace weft::detail::io
