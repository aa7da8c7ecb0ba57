#include "Checks/Tracer.h"

#include "Checks/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <bit>

namespace cublas_lint::checks {
namespace {

/// " at line 12", " at other.c:12", or nothing.
std::string placeOf(const flow::Program &Code, Site Where,
                    const report::Location &From) {
  if (Where == 0)
    return "";
  // A label has no place, so the next instruction that has one stands for it.
  const flow::LinkedFunction &Owner = Code.functionAt(Where);
  while (Code.instruction(Where).Where.Line == 0 &&
         Where + 1 < Owner.First + Owner.Code->size())
    ++Where;
  const report::Location Found = Code.locate(Where);
  if (Found.Line == 0)
    return "";
  return Found.File == From.File
             ? formatv(" at line {0}", Found.Line).str()
             : formatv(" at {0}:{1}", llvm::sys::path::filename(Found.File),
                       Found.Line)
                   .str();
}

std::string reasonFor(const flow::Program &Code, flow::Loss Lost,
                      const report::Location &From) {
  return describe(Lost.Why).str() + (Lost.Why == flow::LossKind::UnseenCaller
                                         ? ""
                                         : placeOf(Code, Lost.Where, From));
}

/// Puts one path's knowledge into words.
class PathText {
public:
  PathText(const flow::Moment &At, const report::Location &Line,
           llvm::StringRef Callee)
      : At(At), Code(At.Heap.Code), Math(At.Heap.Math), Line(Line) {
    Text = formatv("{0}, on a path from '{1}'{2}\n", Callee,
                   At.Stack.front()->Function->Code->Name,
                   At.IsSpeculative ? ", which no known caller takes" : "");
    for (const auto [Caller, Called] :
         llvm::zip(At.Stack, At.Stack.drop_front()))
      if (!Called->Function->Code->IsSystem)
        say(formatv("through '{0}', called{1}", Called->Function->Code->Name,
                    place(Caller->Current)));
    for (const flow::Conditions::Bound &Each : At.Now.Path.bounds())
      say(formatv("where {0}, by the test{1}{2}", condition(Each),
                  place(Each.Tested), because(Math.lossOf({0, Each.Terms}))));
  }

  void say(const std::string &Sentence) { Text += "    " + Sentence + "\n"; }

  std::string value(Value V) const {
    switch (V.Kind) {
    case flow::ValueKind::Undefined:
      return "never assigned";
    case flow::ValueKind::Pointer:
      return pointer(V);
    case flow::ValueKind::Function:
      return formatv("the function '{0}'",
                     Code.Functions[V.Number.Constant].Code->Name);
    case flow::ValueKind::Integer:
      return number(V.Number) + because(Math.lossOf(V.Number));
    case flow::ValueKind::Real:
      if (V.Number.isConstant())
        return formatv("{0}", std::bit_cast<double>(V.Number.Constant));
      [[fallthrough]];
    default:
      return "?" + because(At.Heap.lossOf(At.Now, V));
    }
  }

  std::string number(Polynomial P) const {
    return Math.print(At.Now.Path.resolve(Math, P));
  }

  std::string Text;

private:
  std::string place(Site Where) const { return placeOf(Code, Where, Line); }

  std::string because(flow::Loss Lost) const {
    return Lost ? " (lost to " + reasonFor(Code, Lost, Line) + ")" : "";
  }

  std::string condition(const flow::Conditions::Bound &Known) const {
    const std::string Subject = Math.print({0, Known.Terms});
    const auto [Low, High] = Known.Values;
    if (Known.Values.isPoint())
      return formatv("{0} == {1}", Subject, Low);
    llvm::SmallVector<std::string> Parts;
    if (Low != INT64_MIN)
      Parts.push_back(formatv("{0} >= {1}", Subject, Low));
    if (High != INT64_MAX)
      Parts.push_back(formatv("{0} <= {1}", Subject, High));
    for (const int64_t Excluded : Known.Excluded)
      if (Known.Values.contains(Excluded))
        Parts.push_back(formatv("{0} != {1}", Subject, Excluded));
    return llvm::join(Parts, " and ");
  }

  std::string pointer(Value V) const {
    const flow::Region &Shape = At.Heap.region(V.Region);
    if (At.Heap.isDead(At.Now, V.Region))
      return "a variable whose lifetime has ended";
    const flow::Object Contents = At.Heap.object(At.Now, V.Region);
    const llvm::StringRef Thing =
        Shape.Kind == flow::RegionKind::Library  ? objectName(Shape.Object)
        : Shape.Kind == flow::RegionKind::Stream ? "stream"
        : Shape.Kind == flow::RegionKind::Event  ? "event"
                                                 : "";
    if (!Thing.empty())
      return formatv("the {0} created{1}{2}", Thing, place(Shape.Allocation),
                     Contents.Freed ? ", destroyed" + place(Contents.Freed)
                                    : "");
    static constexpr std::array Spaces{
        "a pointer to something unknown", "host memory", "device memory",
        "memory of both sides", "the host's stand-in for a device variable"};
    std::string Words = Spaces[llvm::to_underlying(Contents.Where)];
    if (Contents.Where == Space::Unknown &&
        At.Heap.origins(At.Now, V).isWithin({Space::Device, Space::Shared}))
      Words = "memory that the GPU can use";
    else if (Contents.Where == Space::Unknown)
      return Words + because(At.Heap.lossOf(At.Now, V));
    if (Contents.Bytes)
      Words += formatv(" of {0} bytes", number(*Contents.Bytes));
    if (!V.Number.is(0))
      Words += ", from byte " + number(V.Number);
    if (Shape.IsDeclared)
      Words += ", as declared";
    else if (Shape.IsInferred)
      Words += ", as everywhere in the program";
    if (Shape.Allocation)
      Words += ", allocated" + place(Shape.Allocation);
    if (Contents.Freed)
      Words += ", freed" + place(Contents.Freed);
    else if (At.Heap.isUnwritten(At.Now, V, std::nullopt))
      Words += ", never written";
    return Words;
  }

  const flow::Moment &At;
  const flow::Program &Code;
  flow::Algebra &Math;
  const report::Location &Line;
};

bool isOnLine(const report::Location &Where, const report::Location &Line) {
  return Where.Line == Line.Line && Where.File == Line.File;
}

std::string demandOn(const CublasCall &Call, const Access &Operand) {
  const llvm::StringRef Side =
      !Operand.Wanted                        ? "a side that is not known"
      : Operand.Wanted == api::Space::Device ? "the GPU"
      : Operand.Wanted == api::Space::Host   ? "the host"
                                             : "either side";
  return formatv("it {0} {2} on {3}, over an extent of {1}", verb(Operand),
                 Operand.Elements ? print(Call, *Operand.Elements) : "?",
                 Operand.Shape->Name, Side);
}

} // namespace

const report::Location *Tracer::lineOf(const flow::Moment &At) const {
  if (Lines.empty() || At.IsRepeat)
    return nullptr;
  report::Location Here = At.Heap.Code.locate(At.site());
  const flow::Call *Written = At.Heap.Code.callAt(At.site());
  const auto *Line = llvm::find_if(Lines, [&](const report::Location &Each) {
    return Each.File == Here.File && Here.Line <= Each.Line &&
           Each.Line <= std::max(Here.Line, Written ? Written->LastLine : 0);
  });
  return Line == Lines.end() ? nullptr : Line;
}

void Tracer::add(const report::Location &Line, std::string Path) {
  std::vector<std::string> &Known = Paths[Line];
  if (Known.size() <= flow::Limit.TracedPaths &&
      !llvm::is_contained(Known, Path))
    Known.push_back(std::move(Path));
}

std::vector<report::Note> Tracer::paths() const {
  std::vector<report::Note> All;
  for (const auto &[Line, Texts] : Paths)
    for (const std::string &Text : Texts)
      All.push_back({Line, Text});
  return All;
}

void Tracer::observe(CublasCall &Call) {
  const report::Location *Line = lineOf(Call.At);
  if (!Line)
    return;
  PathText Path(Call.At, *Line, routineName(Call));
  for (const auto [Wanted, Given] :
       llvm::zip(Call.Routine.Parameters, Call.Arguments))
    Path.say(formatv("{0}: {1}", Wanted.Name,
                     Wanted.Kind == api::Role::Enum && Given.constant()
                         ? enumeratorName(Wanted.Values, *Given.constant())
                         : Path.value(Given)));
  for (const Access &Each : Call.Accesses)
    if (!Each.Entry && Each.Shape->Kind != api::OperandKind::Setting)
      Path.say(demandOn(Call, Each));
  add(*Line, std::move(Path.Text));
}

void Tracer::observe(const flow::Moment &At, const flow::ExternalCall &Call) {
  const report::Location *Line = lineOf(At);
  if (!Line || Call.Written.Spelling.empty())
    return;
  PathText Path(At, *Line, Call.Written.Spelling);
  for (const auto [Index, Passed, Given] :
       llvm::enumerate(Call.Written.Arguments, Call.Arguments))
    Path.say(formatv("{0}: {1}",
                     Passed.Text.empty()
                         ? formatv("argument {0}", Index + 1).str()
                         : Passed.Text,
                     Path.value(Given)));
  add(*Line, std::move(Path.Text));
}

std::vector<report::Note>
Tracer::finish(const flow::Program &Code,
               const flow::Exploration &Explored) const {
  std::vector<report::Note> Texts;
  for (const report::Location &Line : Lines) {
    llvm::SmallVector<std::string> Parts;
    if (const auto Found = Paths.find(Line); Found != Paths.end())
      llvm::append_range(Parts, Found->second);
    if (Parts.size() > flow::Limit.TracedPaths)
      Parts.back() = "and more paths\n";
    const auto AddVerdict = [&](const flow::Suspicion &Made) {
      const report::Finding &About = Made.Finding;
      const std::string Verdict =
          Made.Doubt
              ? formatv("not reported: {0} [{1}]\n    it rests on {2}\n",
                        About.Message, About.Check,
                        reasonFor(Code, Made.Doubt, Line))
                    .str()
              : formatv("reported: {0} [{1}]\n", About.Message, About.Check)
                    .str();
      if ((isOnLine(About.Where, Line) ||
           (About.About && isOnLine(About.About->Where, Line))) &&
          !llvm::is_contained(Parts, Verdict))
        Parts.push_back(Verdict);
    };
    llvm::for_each(Explored.Findings, AddVerdict);
    llvm::for_each(Explored.Withheld, AddVerdict);
    if (!Parts.empty())
      Texts.push_back({Line, "  " + llvm::join(Parts, "  ")});
  }
  return Texts;
}

} // namespace cublas_lint::checks
