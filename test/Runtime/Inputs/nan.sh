#!/usr/bin/env bash
# nan.sh PROGRAM: runs each scenario of nan.cpp with --nan, and one without.
for scenario in 0 1 2 3 4 5; do
  cublas-confirm --nan -- "$1" "$scenario"
done
cublas-confirm -- "$1" 1
