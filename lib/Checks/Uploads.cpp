#include "Checks/Uploads.h"

namespace cublas_lint::checks {

constexpr flow::NoteKind UploadedAt{flow::NoteKind::Join::GreatestOfEither};

static void noteCopy(const flow::Moment &At, flow::Value To, flow::Value From) {
  if (At.Heap.space(At.Now, From) == flow::Space::Host &&
      At.Heap.space(At.Now, To) == flow::Space::Device)
    At.Now.Notes.set(UploadedAt, From.Region, At.site());
}

void noteUpload(const CublasCall &Call) {
  if (Call.Routine.IsTransfer && Call.Accesses.size() == 2)
    noteCopy(Call.At, Call.Accesses[1].Pointer, Call.Accesses[0].Pointer);
}

void noteUpload(const flow::Moment &At, const flow::ExternalCall &Call) {
  const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
  if (Does &&
      (Does->Does == flow::Behaviour::Copies ||
       Does->Does == flow::Behaviour::CopiesRows) &&
      static_cast<size_t>(Does->Source) < Call.Arguments.size())
    noteCopy(At, Call.Arguments[Does->Pointer], Call.Arguments[Does->Source]);
}

flow::Site uploadOf(const flow::State &Path, flow::RegionId Memory) {
  return Path.Notes.get(UploadedAt, Memory).value_or(0);
}

} // namespace cublas_lint::checks
