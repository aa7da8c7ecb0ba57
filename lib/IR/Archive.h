// Plain records as compact bytes. A schema is a class whose static function
// members(Visit, Record) passes each member of Record to Visit, which serves
// for writing and for reading.

#ifndef CUBLAS_LINT_IR_ARCHIVE_H
#define CUBLAS_LINT_IR_ARCHIVE_H

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>
#include <type_traits>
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
  explicit ArchiveReader(llvm::StringRef Bytes) : In(Bytes, true, 8) {}
  template <class... T> void operator()(T &...Xs) { (read(Xs), ...); }
  llvm::Error takeError() { return At.takeError(); }

private:
  template <class T> void read(T &X) {
    if constexpr (std::is_scalar_v<T>)
      X = static_cast<T>(In.getSLEB128(At));
    else
      Schema::members(*this, X);
  }
  template <class T> void read(std::vector<T> &Items) {
    int64_t Left = In.getSLEB128(At);
    Items.reserve(std::min<uint64_t>(Left, In.size()));
    for (; Left > 0 && At; --Left)
      read(Items.emplace_back());
  }
  template <class T> void read(std::optional<T> &Item) {
    if (In.getSLEB128(At))
      read(Item.emplace());
  }
  void read(std::string &Text) { Text = In.getBytes(At, In.getSLEB128(At)); }
  void read(llvm::StringRef &Text) {
    Text = In.getBytes(At, In.getSLEB128(At));
  }

  llvm::DataExtractor In;
  llvm::DataExtractor::Cursor At{0};
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_IR_ARCHIVE_H
