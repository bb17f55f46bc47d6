// Owners of the Kerberos library's objects.
#pragma once

#include <krb5.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace hbase_fdw::net {

struct Krb5Failure : std::runtime_error {
  Krb5Failure(krb5_error_code error, const std::string& text) : runtime_error(text), code(error) {}

  krb5_error_code code;
};

// It must outlive what it makes. All its failures are Krb5Failures.
class Krb5 {
 public:
  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

  Krb5() { Check(krb5_init_context(&context_)); }
  Krb5(const Krb5&) = delete;
  Krb5& operator=(const Krb5&) = delete;
  ~Krb5() { krb5_free_context(context_); }

  void Run(auto function, auto... arguments) const { Check(function(context_, arguments...)); }

  // For the functions whose last parameter takes the new object.
  template <class Freed, class Handle>
  Owner<Handle> Make(Freed (*free)(krb5_context, Handle), auto make, auto... arguments) const {
    Handle handle = nullptr;
    Run(make, arguments..., &handle);
    return {handle, [context = context_, free](Handle owned) { free(context, owned); }};
  }

  [[nodiscard]] Owner<krb5_creds*> Unmarshal(std::string_view bytes) const {
    krb5_data data{0, static_cast<unsigned>(bytes.size()), const_cast<char*>(bytes.data())};
    return Make(krb5_free_creds, krb5_unmarshal_credentials, &data);
  }

  [[nodiscard]] std::string Marshal(krb5_creds& ticket) const {
    const auto data = Make(krb5_free_data, krb5_marshal_credentials, &ticket);
    return {data->data, data->length};
  }

  // A cache in memory, with this ticket alone.
  [[nodiscard]] Owner<krb5_ccache> CacheOf(krb5_creds& ticket) const {
    auto cache = Make(krb5_cc_destroy, krb5_cc_new_unique, "MEMORY", nullptr);
    Run(krb5_cc_initialize, cache.get(), ticket.client);
    Run(krb5_cc_store_cred, cache.get(), &ticket);
    return cache;
  }

 private:
  void Check(krb5_error_code code) const {
    if (code == 0) return;
    const char* message = krb5_get_error_message(context_, code);
    const std::string text = message;
    krb5_free_error_message(context_, message);
    throw Krb5Failure(code, text);
  }

  krb5_context context_ = nullptr;
};

}  // namespace hbase_fdw::net
