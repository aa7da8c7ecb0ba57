"""Checks, with no GPU, that the generated calls break every rule of a routine."""

import sys

from .call import ROUTINES
from .cases import cases
from .memory import lay_out


def unbroken_rules(declaration):
    remaining = list(declaration.routine.constraints)
    for call in cases(declaration):
        broken = [rule for rule in remaining if call.breaks(rule)]
        if broken:
            lay_out(call)
        remaining = [rule for rule in remaining if rule not in broken]
        if not remaining:
            break
    return remaining


def main():
    for symbol in sys.argv[1:]:
        for rule in unbroken_rules(ROUTINES[symbol]):
            print(f"no call of {symbol} breaks: {rule.subject_name} must {rule.demand}")
    print(f"{len(sys.argv) - 1} routines tried")


main()
