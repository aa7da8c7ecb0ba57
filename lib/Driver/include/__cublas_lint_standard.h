/* The standard headers that a missing header most likely included. */
#define __CUBLAS_LINT_STANDARD_H
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>
#if __cplusplus >= 201103L
#include <array>
#include <functional>
#include <tuple>
#include <unordered_map>
#endif
#endif
