// A test double of RMM's header.
#include <rmm/device_uvector.hpp>
