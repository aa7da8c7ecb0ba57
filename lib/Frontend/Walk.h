// Searches a statement without recursion: generated code has expressions that
// are thousands deep.

#ifndef CUBLAS_LINT_FRONTEND_WALK_H
#define CUBLAS_LINT_FRONTEND_WALK_H

#include "clang/AST/Stmt.h"

namespace cublas_lint::frontend {

/// Visits Root and all below it, until one Matches.
inline bool anyNode(const clang::Stmt *Root,
                    llvm::function_ref<bool(const clang::Stmt &)> Matches) {
  for (llvm::SmallVector<const clang::Stmt *, 32> Work{Root}; !Work.empty();)
    if (const clang::Stmt *Next = Work.pop_back_val()) {
      if (Matches(*Next))
        return true;
      llvm::append_range(Work, Next->children());
      if (const auto *Region = llvm::dyn_cast<clang::CapturedStmt>(Next))
        Work.push_back(Region->getCapturedStmt());
    }
  return false;
}

inline void forEachNode(const clang::Stmt *Root,
                        llvm::function_ref<void(const clang::Stmt &)> Visit) {
  anyNode(Root, [&](const clang::Stmt &Node) {
    Visit(Node);
    return false;
  });
}

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_WALK_H
