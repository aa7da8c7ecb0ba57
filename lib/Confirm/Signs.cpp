#include "Confirm/Signs.h"

#include "Runtime/Protocol.h"

#include "llvm/ADT/STLExtras.h"

#include <iterator>

namespace cublas_lint::confirm {

using namespace runtime::check;

static const Signs All[] = {
    {AliasedOutput},
    {BufferOverrun, {UseAfterFree}},
    {CharArgument,
     {InvalidArgument, BufferOverrun},
     false,
     "at run time a character is a number like any other"},
    {DevicePointer, {HostPointer}},
    {DeviceSymbol,
     {HostPointer, PointerMode},
     false,
     "a device variable's name gives the address of ordinary host memory"},
    {GraphCapture,
     {UseAfterFree, UncheckedStatus},
     false,
     "not every use of a capture or a graph can be followed"},
    {HandleChurn},
    {HandleLifetime},
    {HostPointer, {DevicePointer}},
    {InvalidArgument, {CharArgument, Misaligned}},
    {Misaligned},
    {MissingSync,
     {StreamOrder},
     true,
     "only whole pages of pinned memory are watched"},
    {PitchIgnored, {}, true},
    {PointerMode},
    {SharedHandle, {}, false, "a race need not show in every run"},
    {SizeOverflow,
     {BufferOverrun, InvalidArgument, UseAfterFree},
     false,
     "a size that wrapped may still be a valid one"},
    {StatusType, {UncheckedStatus}},
    {StreamOrder, {}, true, "not every write and every wait can be followed"},
    {TypeMismatch,
     {BufferOverrun, UninitializedRead},
     false,
     "memory has no type at run time"},
    {UncheckedStatus},
    {UninitializedRead, {UseAfterFree}, true},
    {UseAfterFree,
     {AliasedOutput},
     false,
     "the memory may have been given out again"},
    {WorkspaceReset},
    {WrongDevice,
     {},
     false,
     "it shows only where the program uses several GPUs"},
};

bool Signs::showsAs(llvm::StringRef Observed) const {
  return !Observed.empty() &&
         (Observed == Check || llvm::is_contained(Symptoms, Observed));
}

const Signs *signsOf(llvm::StringRef Check) {
  const Signs *Found = std::ranges::find(All, Check, &Signs::Check);
  return Found == std::end(All) ? nullptr : Found;
}

} // namespace cublas_lint::confirm
