// Plain records as compact bytes. A schema is a class whose static function
// members(Visit, Record) passes each member of Record to Visit, which serves
// for writing and for reading.

#ifndef CUBLAS_LINT_IR_ARCHIVE_H
#define CUBLAS_LINT_IR_ARCHIVE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cublas_lint::flow {

template <class Schema> class ArchiveWriter {
public:
  explicit ArchiveWriter(std::string &Bytes) : Out(Bytes) { Out.SetBuffered(); }
  ~ArchiveWriter() { Out.flush(); }
  template <class... T> void operator()(const T &...Xs) { (write(Xs), ...); }

private:
  template <class T> void write(const T &X) {
    if constexpr (std::is_scalar_v<T>)
      llvm::encodeSLEB128(static_cast<int64_t>(X), Out);
    else
      Schema::members(*this, X);
  }
  template <class T> void write(const std::vector<T> &Items) {
    write(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  template <class T> void write(const std::optional<T> &Item) {
    write(Item.has_value());
    if (Item)
      write(*Item);
  }
  void write(const std::string &Text) { write(llvm::StringRef(Text)); }
  void write(llvm::StringRef Text) {
    write(Text.size());
    Out << Text;
  }

  llvm::raw_string_ostream Out;
};

template <class Schema> class ArchiveReader {
public:
  explicit ArchiveReader(llvm::StringRef Bytes)
      : At(Bytes.bytes_begin()), End(Bytes.bytes_end()) {}
  template <class... T> void operator()(T &...Xs) { (read(Xs), ...); }
  llvm::Error takeError() {
    return Failure ? llvm::createStringError(Failure) : llvm::Error::success();
  }

private:
  /// This is the hottest code after an edit. DataExtractor is not inlined, and
  /// takes several times as long.
  int64_t number() {
    // Most take one byte, of which six bits and a sign are theirs.
    if (LLVM_LIKELY(At != End && *At < 0x80))
      return llvm::SignExtend64<7>(*At++);
    if (End - At >= 2 && At[1] < 0x80) {
      At += 2;
      return llvm::SignExtend64<14>((At[-2] & 0x7F) | (At[-1] << 7));
    }
    return longNumber();
  }
  LLVM_ATTRIBUTE_NOINLINE int64_t longNumber() {
    return llvm::decodeSLEB128AndInc(At, End, &Failure);
  }
  /// Of items that take a byte or more each.
  size_t count() {
    const int64_t Count = number();
    if (Count >= 0 && Count <= End - At)
      return Count;
    Failure = "a list is longer than its record";
    return 0;
  }

  template <class T> void read(T &X) {
    if constexpr (std::is_scalar_v<T>)
      X = static_cast<T>(number());
    else
      Schema::members(*this, X);
  }
  template <class T> void read(std::vector<T> &Items) {
    Items.resize(count());
    for (T &Item : Items)
      read(Item);
  }
  template <class T> void read(std::optional<T> &Item) {
    if (number())
      read(Item.emplace());
  }
  void read(std::string &Text) {
    llvm::StringRef Bytes;
    read(Bytes);
    if (!Bytes.empty())
      Text = Bytes;
  }
  void read(llvm::StringRef &Text) {
    const size_t Size = count();
    Text = {reinterpret_cast<const char *>(std::exchange(At, At + Size)), Size};
  }

  const uint8_t *At, *End;
  const char *Failure = nullptr;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_IR_ARCHIVE_H
